package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// A Bug is one that the saga can be given. With none it is correct.
type Bug string

const (
	// undoAfterStep registers an undo only once its step has succeeded.
	undoAfterStep Bug = "undo-after-step"
	// undoAtOnce undoes a step while its request may still be on the way.
	undoAtOnce Bug = "undo-at-once"
	// keysInMemory makes keys that last across retries, and not across a crash.
	keysInMemory Bug = "keys-in-memory"
)

// A Step is the paths of an effect and of its undo.
type Step struct{ Effect, Undo string }

var steps = []Step{{"/hotel/book", "/hotel/cancel"}, {"/payments/charge", "/payments/refund"}}

const (
	// attemptTime bounds an activity, which sends nothing after it.
	attemptTime = time.Second
	// callTime bounds one request.
	callTime = 300 * time.Millisecond
	// longestDelay is the world's.
	longestDelay = 2 * time.Second
	// margin allows for a worker that stalls between looking at its deadline and sending.
	margin = time.Second
)

// Trips has the workflow and its activities.
type Trips struct {
	bug  Bug
	keys sync.Map
}

// Book is the workflow. It makes each step at the owners under url, or undoes all that it began.
func (t *Trips) Book(ctx workflow.Context, url string) error {
	var begun []Step
	for _, step := range steps {
		if t.bug != undoAfterStep {
			begun = append(begun, step)
		}
		if err := workflow.ExecuteActivity(withAttempts(ctx, 2), t.Make, url, step).Get(ctx, nil); err != nil {
			return errors.Join(err, t.unwind(ctx, url, begun))
		}
		if t.bug == undoAfterStep {
			begun = append(begun, step)
		}
	}
	return nil
}

func (t *Trips) unwind(ctx workflow.Context, url string, begun []Step) error {
	const unlimited = 0
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if t.bug != undoAtOnce {
		// The last attempt may still be running, and its request may take the longest delay to land.
		if err := workflow.Sleep(ctx, attemptTime+longestDelay+margin); err != nil {
			return err
		}
	}
	for _, step := range slices.Backward(begun) {
		if err := workflow.ExecuteActivity(withAttempts(ctx, unlimited), t.Undo, url, step).Get(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func withAttempts(ctx workflow.Context, attempts int32) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: attemptTime,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 50 * time.Millisecond, MaximumInterval: time.Second, MaximumAttempts: attempts},
	})
}

// Make is the activity that asks for a step's effect.
func (t *Trips) Make(ctx context.Context, url string, step Step) error {
	status, err := post(ctx, url+step.Effect, t.key(url), "")
	if err == nil && status != http.StatusOK {
		return temporal.NewNonRetryableApplicationError(http.StatusText(status), "refused", nil)
	}
	return err
}

// Undo is the activity that removes it. A 404 says that there is nothing to remove.
func (t *Trips) Undo(ctx context.Context, url string, step Step) error {
	_, err := post(ctx, url+step.Undo, "", fmt.Sprintf(`{"key": %q}`, t.key(url)))
	return err
}

func (t *Trips) key(url string) string {
	if t.bug == keysInMemory {
		key, _ := t.keys.LoadOrStore(url, rand.Text())
		return key.(string)
	}
	return "trip-" + url[strings.LastIndex(url, "/")+1:]
}

// post returns the status of a final answer, or an error for Temporal to retry.
func post(ctx context.Context, url, key, body string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close() //nolint:errcheck // it is not read
	if status := reply.StatusCode; status < http.StatusInternalServerError && status != http.StatusConflict && status != http.StatusTooManyRequests {
		return status, nil
	}
	seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After")) // with none, the retry policy decides
	return 0, temporal.NewApplicationErrorWithOptions(reply.Status, "unsettled", temporal.ApplicationErrorOptions{NextRetryDelay: time.Duration(seconds) * time.Second})
}
