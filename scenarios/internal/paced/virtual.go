package paced

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/morphsim/morphsim/internal/stacks"
	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Function plays one saga.
type Function func(ctx context.Context, url string, client *http.Client) error

// Doubt is the error with which a function ends in doubt of some keys.
type Doubt []string

func (d Doubt) Error() string { return "in doubt of " + strings.Join(d, ", ") }

const (
	// leftoverTime is how long, after the last function has returned, its timers have to run out.
	leftoverTime = 25 * time.Hour
	// deadCalls is how many calls of a crashed attempt fail, so that it can unwind, before each ends its goroutine.
	deadCalls = 20
)

// Virtual returns the Controller.Host that makes each run in a synctest bubble, with a function for its sagas.
func Virtual(t *testing.T, f Function) func(world.Setup, func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	return func(setup world.Setup, simulate func(world.Setup) (trace.Trace, error)) (run trace.Trace, err error) {
		b := &bubble{function: f}
		defer func() {
			// synctest panics if its bubble ends with goroutines that are blocked.
			if cause := recover(); cause != nil && !strings.Contains(fmt.Sprint(cause), "deadlock") {
				panic(cause)
			} else if cause != nil && err == nil && !b.killed.Load() {
				err = leak(leakSite())
			}
		}()
		synctest.Test(t, func(*testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					err = stacks.Describe(cause)
				}
			}()
			b.driver, b.lives, b.returned = newDriver(synctest.Wait), map[*saga.Attempt]*life{}, make(chan struct{}, 1)
			defer func() {
				if b.drain(); err == nil && b.straggler.Load() != nil {
					err = *b.straggler.Load()
				}
			}()
			setup.Pacer = b
			run, err = simulate(setup)
		})
		return run, err
	}
}

// A leak is the line at which a goroutine was left behind.
type leak string

func (l leak) Error() string {
	return "the function leaks a goroutine, which is still in " + string(l) + " a day after its saga; end each goroutine before the function returns, or when its context does"
}

// Timeout reports that making the run again would leak again.
func (leak) Timeout() bool { return true }

// A straggler is a call that came too long after its saga's ending to be judged.
type straggler struct{ call, site string }

func (s straggler) Error() string {
	return fmt.Sprintf("the function calls %s, in %s, after its saga has ended and the world's patience has run out; "+
		"make the call before the function returns, or raise patience to have it judged", s.call, s.site)
}

// leakSite looks among the bubbles that have ended, for the youngest goroutine.
func leakSite() string {
	all := stacks.All()
	for _, g := range all[1:] {
		inUse := func(other stacks.Goroutine) bool { return other.Bubble == g.Bubble && other.Calls("synctest.Run") }
		if g.Bubble != 0 && !slices.ContainsFunc(all[1:], inUse) {
			return g.Site()
		}
	}
	return stacks.Goroutine{}.Site()
}

// A bubble is one run's saga.Outside.
type bubble struct {
	*driver
	function Function
	lives    map[*saga.Attempt]*life
	// running counts the functions that have not returned, and working those of them that have not crashed.
	running, working atomic.Int64
	returned         chan struct{}
	// killed says that a goroutine was ended, which may have left others waiting for it.
	killed atomic.Bool
	// over says that the run has ended, and straggler holds the first call since of a life that no crash has cut off.
	over      atomic.Bool
	straggler atomic.Pointer[straggler]
}

// A life is one call of the function. It is the transport of that call's client.
type life struct {
	bubble  *bubble
	attempt *saga.Attempt
	url     string
	cancel  context.CancelFunc
	// cut is closed when it crashes, or the run is over.
	cut chan struct{}
	// ended says that it has posted an ending, or returned.
	finished, ended atomic.Bool
	deadCalls       atomic.Int64
}

// Busy implements sim.Pacer.
func (b *bubble) Busy() bool { return b.working.Load() > 0 }

// Lingers implements sim.Pacer. A goroutine or a timer may act after its function has returned.
func (b *bubble) Lingers() bool { return true }

// Begin implements saga.Outside.
func (b *bubble) Begin(attempt *saga.Attempt) {
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), attemptKey{}, attempt))
	l := &life{bubble: b, attempt: attempt, url: urlOf(attempt.Saga), cancel: cancel, cut: make(chan struct{})}
	if b.lives[attempt] = l; attempt.Cancelled {
		cancel()
	}
	b.running.Add(1)
	b.working.Add(1)
	go l.live(ctx)
	b.settle()
}

// urlOf has no path, since a provider's client may expect its own routes at the root.
func urlOf(saga event.Saga) string {
	return "http://saga-" + strconv.Itoa(int(saga)) + ".morphsim.test"
}

type attemptKey struct{}

// AttemptOf returns the attempt that a function's context is for, or nil.
func AttemptOf(ctx context.Context) *saga.Attempt {
	attempt, _ := ctx.Value(attemptKey{}).(*saga.Attempt)
	return attempt
}

// Cancel implements saga.Outside.
func (b *bubble) Cancel(attempt *saga.Attempt) {
	b.lives[attempt].cancel()
	b.settle()
}

// Crash implements saga.Outside.
func (b *bubble) Crash(attempt *saga.Attempt) {
	l := b.lives[attempt]
	delete(b.lives, attempt)
	close(l.cut)
	l.cancel()
	l.finish()
	b.settle()
}

// drain cuts off the sagas that have no ending, and listens for stragglers of the others.
// It then cuts off whatever still runs, and gives it time to end.
func (b *bubble) drain() {
	b.over.Store(true)
	for attempt, l := range b.lives {
		if !l.ended.Load() {
			b.Crash(attempt)
		}
	}
	time.Sleep(leftoverTime)
	for attempt := range b.lives {
		b.Crash(attempt)
	}
	const patience = 400 * leftoverTime
	for giveUp := time.After(patience); b.running.Load() > 0; {
		select {
		case <-b.returned:
		case <-giveUp:
			return
		}
	}
	time.Sleep(leftoverTime)
}

func (l *life) finish() {
	if l.finished.CompareAndSwap(false, true) {
		l.bubble.working.Add(-1)
	}
}

// live calls the function, and reports the ending that its result stands for, unless it has posted one.
func (l *life) live(ctx context.Context) {
	b, returned := l.bubble, false
	defer func() {
		if !returned {
			b.post(l.attempt, endOrder, saga.Failed{By: l.attempt, Err: stacks.Describe(recover())})
		}
		l.cancel()
		l.finish()
		b.running.Add(-1)
		select {
		case b.returned <- struct{}{}:
		default:
		}
	}()
	err := b.function(ctx, l.url, &http.Client{Transport: l})
	if returned = true; l.ended.Swap(true) {
		return
	}
	ending := &saga.Exchange{By: l.attempt, Ending: event.Done, Reply: func(saga.Outcome) {}}
	if keys, doubts := errors.AsType[Doubt](err); doubts {
		ending.Ending = event.InDoubt
		for _, key := range keys {
			ending.Keys = append(ending.Keys, event.Key(key))
		}
	} else if err != nil {
		ending.Ending = event.Undone
	}
	b.post(l.attempt, endOrder, ending)
}

// RoundTrip implements http.RoundTripper.
func (l *life) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close() //nolint:errcheck // it is the caller's own reader
	}
	select {
	case <-l.cut:
		if l.deadCalls.Add(1) > deadCalls {
			l.bubble.killed.Store(true)
			runtime.Goexit()
		}
		return nil, errClosed
	default:
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	if l.bubble.over.Load() {
		l.bubble.straggler.CompareAndSwap(nil, &straggler{request.Method + " " + request.URL.Path, stacks.Here()})
		<-l.cut
		return nil, errClosed
	}
	address := request.URL.Scheme + "://" + request.URL.Host + request.URL.Path
	path, ours := strings.CutPrefix(address, l.url+"/")
	if path = "/" + path; !ours {
		path = address // which is no call of the world, and is reported as such
	}
	r, err := l.bubble.serve(l.attempt, path, request, l.cut, func(event.Ending) { l.ended.Store(true) })
	if err != nil {
		return nil, err
	}
	return &http.Response{
		Status: strconv.Itoa(r.status) + " " + http.StatusText(r.status), StatusCode: r.status, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: r.header, Body: io.NopCloser(bytes.NewReader(r.body)), ContentLength: int64(len(r.body)), Request: request,
	}, nil
}
