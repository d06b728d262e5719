package saga_test

import (
	"context"
	crand "crypto/rand"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

type function = func(context.Context, string, *http.Client) error

// A shop is a correct saga for testdata/shop.yaml, but for the fields that are set.
type shop struct {
	url    string
	client *http.Client
	// fresh gives each step a random key, which a crash forgets. jitter is added to each wait.
	fresh  bool
	jitter time.Duration
}

// call repeats a call until it has a final answer.
func (s shop) call(ctx context.Context, method, path, key, body string) (int, string, error) {
	for {
		try, cancel := context.WithTimeout(ctx, 5*time.Second)
		request, _ := http.NewRequestWithContext(try, method, s.url+path, strings.NewReader(body))
		request.Header.Set("Idempotency-Key", key)
		response, err := s.client.Do(request)
		wait := time.Second + rand.N(s.jitter+1)
		if cancel(); err == nil {
			text, _ := io.ReadAll(response.Body)
			if code := response.StatusCode; code < 500 && code != 409 && code != 429 || code == 501 {
				return code, string(text), response.Body.Close()
			}
			seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
			wait += time.Duration(seconds) * time.Second
		}
		select {
		case <-ctx.Done():
			return 0, "", ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (s shop) play(ctx context.Context, url string, client *http.Client) error {
	s.url, s.client = url, client
	key := url
	if s.fresh {
		key = crand.Text()
	}
	for _, path := range []string{"/stock/hold", "/payments/charge", "/courier/book"} {
		if code, _, _ := s.call(ctx, "POST", path, key, ""); code != 200 {
			return errors.Join(errors.New("no order"), s.undo(context.WithoutCancel(ctx), key))
		}
	}
	return nil
}

func (s shop) undo(ctx context.Context, key string) error {
	var all errgroup.Group
	for _, path := range []string{"/stock/release", "/payments/refund", "/courier/void"} {
		all.Go(func() error {
			_, _, err := s.call(ctx, "POST", path, "", fmt.Sprintf(`{"key": %q}`, key))
			return err
		})
	}
	return all.Wait()
}

func searching(t *testing.T, f function) search.Options {
	scenario, err := saga.Load("testdata/shop.yaml")
	require.NoError(t, err)
	return search.Options{Scenario: scenario, Controller: saga.Func(t, "mine", f), Seed: 1, Runs: 500}
}

func replay(t *testing.T, o search.Options, failure *search.Replay) *search.Replay {
	require.NoError(t, failure.Save(t.TempDir()))
	again, err := search.ReplayFile(failure.File, search.Plugins{Controllers: []world.Controller{o.Controller}})
	require.NoError(t, err)
	return again
}

func TestCorrectCodeIsCleanAndRepeatsExactly(t *testing.T) {
	o := searching(t, shop{}.play)
	o.Runs = 3000
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	assert.Empty(t, result.Violated)
	assert.Zero(t, result.Inexact)
	assert.Greater(t, result.Faults, result.Runs)
}

func TestRandomKeysAndJitterStopNeitherShrinkingNorReplay(t *testing.T) {
	o := searching(t, shop{fresh: true, jitter: time.Second}.play)
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	assert.Positive(t, result.Inexact)
	assert.NotContains(t, result.Violated, search.Deterministic)
	require.Equal(t, verdict.StableEffect, result.Violated[0])
	found := result.Counterexample()
	require.Len(t, found.Failure.Faults, 1)
	assert.Equal(t, trace.Crash, found.Failure.Faults[0].Do)
	assert.Equal(t, &search.Repeats{Tries: 20, CameBack: 20}, found.Repeats)
	assert.Equal(t, search.Reproduced, replay(t, o, found).Status)
	assert.Equal(t, search.Fixed, replay(t, searching(t, shop{}.play), found).Status)
}

func TestAPanicIsShrunkWithItsOwnLine(t *testing.T) {
	o := searching(t, func(_ context.Context, url string, client *http.Client) error {
		response, _ := client.Post(url+"/stock/hold", "", nil) //nolint:noctx // it is the bug that the error is dropped
		return errors.Join(response.Body.Close(), errors.New("no order"))
	})
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	require.Equal(t, search.NoPanic, result.Violated[0])
	found := result.Counterexample()
	assert.Regexp(t, `nil pointer dereference, in .*\(function_test.go:\d+\)`, found.Failure.Detail)
	assert.Len(t, found.Failure.Faults, 1)
	assert.NotEmpty(t, found.Trace)
}

func TestCodeThatDoesNotEndItsSagaNeverPasses(t *testing.T) {
	for want, f := range map[verdict.Invariant]function{
		"true-ending":     func(context.Context, string, *http.Client) error { return nil },
		"valid-completes": func(context.Context, string, *http.Client) error { return io.EOF },
		"eventually-closed": func(ctx context.Context, _ string, _ *http.Client) error {
			<-ctx.Done()
			return ctx.Err()
		},
	} {
		o := searching(t, f)
		run, err := o.Scenario.Simulate(world.Setup{Controller: o.Controller})
		require.NoError(t, err)
		judged, err := o.Scenario.Judge(run)
		require.NoError(t, err)
		require.NotEmpty(t, judged.Violations, want)
		assert.Equal(t, want, judged.Violations[0].Invariant)
	}
}

func TestMistakesGetAMessageAndNoVerdict(t *testing.T) {
	calling := func(method, path, body string) function {
		return func(ctx context.Context, url string, client *http.Client) error {
			_, _, err := shop{url: url, client: client}.call(ctx, method, path, "", body)
			return err
		}
	}
	for message, f := range map[string]function{
		`POST "/stock/hlod", which is no call .* valid calls: POST /stock/hold, `: calling("POST", "/stock/hlod", ""),
		`needs \?key=KEY`:  calling("GET", "/stock/hold", ""),
		`takes \{"ending"`: calling("POST", "/ending", `{"ending": "fine"}`),
		`limit of 1 MiB`:   calling("PUT", "/journal/a", strings.Repeat("x", 1<<20+1)),
		`leaks a goroutine, which is still in .*function_test.go:\d+`: func(ctx context.Context, url string, client *http.Client) error {
			never := make(chan int)
			go func() { <-never }()
			return shop{}.play(ctx, url, client)
		},
	} {
		_, err := search.Run(t.Context(), searching(t, f))
		require.Error(t, err, message)
		assert.Regexp(t, message, err.Error())
	}
}

func TestOwnersAnswerAsTheManualSays(t *testing.T) {
	scenario, err := saga.Parse("routes.yaml", []byte(`
owners:
  pay:
    effects: {charge: {route: POST /v1/charges, reply: {paid: true}, undo: {name: refund, route: 'POST /v1/charges/{id}/refund'}}}
    deduplication: 1h
    lookup: exact
  plain: {effects: {make: {undo: drop}}}
plan: [pay.charge]
longest: {delay: 1s, outage: 1s}`))
	require.NoError(t, err)
	var got []string
	controller := saga.Func(t, "mine", func(ctx context.Context, url string, client *http.Client) error {
		assert.Equal(t, "http://saga-1.morphsim.test", url, "a route is the whole path")
		say := func(method, path, key, body string) {
			code, text, _ := shop{url: url, client: client}.call(ctx, method, path, key, body)
			if code != 200 {
				text = ""
			}
			got = append(got, fmt.Sprint(code, " ", text))
		}
		say("GET", "/v1/charges?key=k", "", "")
		say("POST", "/v1/charges", "k", "amount=5")
		say("GET", "/v1/charges?key=k", "", "")
		say("POST", "/v1/charges/charge_1/refund", "", "")
		say("GET", "/plain/make?key=k", "", "")
		say("POST", "/plain/make", "", "")
		say("POST", "/plain/drop", "", `{"key": "k"}`)
		say("POST", "/plain/drop", "", `{"id": "nonsense"}`)
		say("POST", "/plain/drop", "", "thing=make_1")
		say("GET", "/journal/a", "", "")
		say("PUT", "/journal/a", "", "kept")
		say("GET", "/journal/a", "", "")
		say("POST", "/ending", "", `{"ending": "undone"}`)
		return nil
	})
	run, err := scenario.Simulate(world.Setup{Controller: controller})
	require.NoError(t, err)
	const charge = `200 {"paid":true,"id":"charge_1"}`
	assert.Equal(t, []string{"404 ", charge, charge, "200 {}", "501 ", `200 {"id":"make_1"}`, "501 ", "404 ", "200 {}", "404 ", "200 {}", "200 kept", "200 {}"}, got)
	judged, err := scenario.Judge(run)
	require.NoError(t, err)
	require.Len(t, judged.Violations, 1, "all is undone, and the ending that was posted stands")
	assert.Equal(t, verdict.ValidCompletes, judged.Violations[0].Invariant)
}

// inChild runs the test again in a process of its own, for code that ends the process or is left running in it.
func inChild(t *testing.T, f func(dir string)) (printed, dir string) {
	if dir := os.Getenv("MORPHSIM_TEST_CHILD"); dir != "" {
		f(dir)
		os.Exit(0)
	}
	dir = t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.paniconexit0=false")
	child.Env = append(os.Environ(), "MORPHSIM_TEST_CHILD="+dir)
	output, _ := child.CombinedOutput() // what it printed says how it ended
	return string(output), dir
}

func TestAPanicInAGoroutineLeavesItsSchedule(t *testing.T) {
	fragile := func(ctx context.Context, url string, client *http.Client) error {
		if ctx.Err() != nil {
			go panic("cancelled and restarted")
			time.Sleep(time.Second)
		}
		return shop{}.play(ctx, url, client)
	}
	printed, dir := inChild(t, func(dir string) {
		o := searching(t, fragile)
		o.Notes, o.Jobs, o.Runs = dir, 1, 5000
		fmt.Println(search.Run(t.Context(), o))
	})
	require.Contains(t, printed, "panic: cancelled and restarted")
	var met bool
	watching := searching(t, func(ctx context.Context, url string, client *http.Client) error {
		met = met || ctx.Err() != nil
		return shop{}.play(ctx, url, client)
	})
	again, err := search.ReplayFile(filepath.Join(dir, "shop-ended-the-process-1.yaml"), search.Plugins{Controllers: []world.Controller{watching.Controller}})
	require.NoError(t, err)
	assert.Equal(t, search.Fixed, again.Status, again.Causes)
	assert.True(t, met, "the schedule leads to the same place")
}

func TestCodeThatHoldsUpVirtualTimeIsNamed(t *testing.T) {
	for name, message := range map[string]string{"spins": "the code spins in ", "reads": "the code blocks on real I/O"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			printed, _ := inChild(t, func(string) {
				idle, writer, _ := os.Pipe()
				defer writer.Close() //nolint:errcheck // nothing is written
				o := searching(t, func(context.Context, string, *http.Client) (err error) {
					for err == nil {
						if name == "reads" {
							_, err = idle.Read(make([]byte, 1))
						}
					}
					return err
				})
				o.Jobs = 1
				_, err := search.Run(t.Context(), o)
				fmt.Println(err)
			})
			assert.Regexp(t, message+`.*function_test.go:\d+`, printed)
		})
	}
}

func TestACleanSearchLeavesNoNote(t *testing.T) {
	o := searching(t, shop{}.play)
	o.Runs, o.Notes = 100, t.TempDir()
	_, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	assert.Empty(t, must(filepath.Glob(filepath.Join(o.Notes, "*"))))
}

func TestACallAfterTheFunctionHasReturnedNeverPasses(t *testing.T) {
	const patience = time.Hour
	chargingAfter := func(wait time.Duration) (*search.Result, error) {
		o := searching(t, func(ctx context.Context, url string, client *http.Client) error {
			err := shop{}.play(ctx, url, client)
			time.AfterFunc(wait, func() {
				_, _, _ = shop{url: url, client: client}.call(context.WithoutCancel(ctx), "POST", "/payments/charge", "another", "")
			})
			return err
		})
		o.Scenario, o.Runs = parse(t, string(must(os.ReadFile("testdata/shop.yaml")))+"patience: 1h"), 20
		return search.Run(t.Context(), o)
	}
	result, err := chargingAfter(patience - time.Minute)
	require.NoError(t, err)
	assert.Contains(t, result.Violated, verdict.StableEffect)
	_, err = chargingAfter(10 * patience)
	require.Error(t, err)
	assert.Regexp(t, `calls POST /payments/charge, in .*function_test.go:\d+\), after its saga has ended`, err.Error())
}

func TestSilenceEndsWithTheOutageThoughAnotherCallIsAnswered(t *testing.T) {
	o := searching(t, func(ctx context.Context, url string, client *http.Client) error {
		for {
			request, _ := http.NewRequestWithContext(ctx, "POST", url+"/pay/charge", nil)
			request.Header.Set("Idempotency-Key", url)
			if response, err := client.Do(request); err == nil && response.StatusCode == http.StatusOK {
				return response.Body.Close()
			}
			time.Sleep(time.Second)
		}
	})
	o.Runs, o.Scenario = 1000, parse(t, `
owners: {pay: {effects: {charge: {}}, deduplication: 3m}}
plan: [pay.charge]
longest: {delay: 30s, outage: 2m}
faults: [hold, drop, crash]`)
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	assert.Empty(t, result.Violated)
}

func TestTheContextEndsWhenTheFunctionReturns(t *testing.T) {
	o := searching(t, func(ctx context.Context, url string, client *http.Client) error {
		go func() {
			for beat := time.Tick(time.Second); ctx.Err() == nil; <-beat {
				_, _, _ = shop{url: url, client: client}.call(ctx, "PUT", "/journal/alive", "", "")
			}
		}()
		return shop{}.play(ctx, url, client)
	})
	o.Runs = 100
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	assert.Empty(t, result.Violated)
}

func TestCodeThatAlwaysGivesUpHasNoVerdictUnlessNothingIsToBeHad(t *testing.T) {
	o := searching(t, func(ctx context.Context, url string, client *http.Client) error {
		hasty, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		return shop{}.play(hasty, url, client)
	})
	o.Runs = 100
	result, err := search.Run(t.Context(), o)
	require.ErrorContains(t, err, "no run has a saga that ends done")
	assert.Empty(t, result.Violated)

	o.Scenario = parse(t, strings.Replace(string(must(os.ReadFile("testdata/shop.yaml"))), "undo: void", "undo: void, capacity: 0", 1))
	_, err = search.Run(t.Context(), o)
	assert.NoError(t, err)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
