// Package supervise makes runs of code that may not come back: code that panics,
// ends its goroutine, or never returns. Each is an error with the line at fault,
// and the caller goes on. Its clock can deny a run its verdict, and never decides one.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/morphsim/morphsim/internal/stacks"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const (
	// stepLimit is how long one step of a process may take.
	stepLimit = 10 * time.Second
	// eventLimit is how much longer a judge may take for each event.
	eventLimit = 100 * time.Microsecond
	// A run is looked at once in each tick. Looks are counted, so a machine that slept finds no hang.
	tick = time.Second
	// stopGrace is how long an interrupted run has to reach the end of its step.
	stopGrace = 250 * time.Millisecond
)

// A Panic is code that panicked, or called runtime.Goexit.
type Panic = stacks.Panic

// A Hang is a step that did not return. Go cannot end its goroutine, which is left behind.
type Hang struct {
	what, site string
	after      time.Duration
}

func (h *Hang) Error() string {
	return fmt.Sprintf("%s has not returned after %s: %s", h.what, h.after, h.site)
}

// Timeout reports that making the run again would cost the same wait.
func (*Hang) Timeout() bool { return true }

// Simulate is Scenario.Simulate, with a *Panic or a *Hang among its errors. It returns
// soon after ctx ends. With another error, the trace is what had happened by then.
func Simulate(ctx context.Context, scenario *world.Scenario, setup world.Setup) (trace.Trace, error) {
	setup.Watch = new(sim.Watch)
	return call(ctx, setup.Watch, "a step", limitOf(&setup), func() (trace.Trace, error) { return scenario.Simulate(setup) })
}

// Judge calls a function that judges a trace. A judge that does not come back is an error, and never a *Panic:
// that would be a finding about the run.
func Judge(ctx context.Context, run trace.Trace, judge func() (verdict.Verdict, error)) (verdict.Verdict, error) {
	v, err := call(ctx, new(sim.Watch), "a judge", stepLimit+time.Duration(len(run))*eventLimit, judge)
	if panicked, ok := errors.AsType[*Panic](err); ok {
		err = fmt.Errorf("a judge panicked: %s", panicked.Cause)
	}
	return v, err
}

// call runs f on a goroutine of its own, and gives up once watch has stood still for limit, unless that is 0.
func call[T any](ctx context.Context, watch *sim.Watch, what string, limit time.Duration, f func() (T, error)) (none T, _ error) {
	type result struct {
		value T
		err   error
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan result, 1)
	go func() {
		var r result
		returned := false
		defer func() {
			if !returned {
				r.err = stacks.Describe(recover())
			}
			done <- r
		}()
		growStack()
		r.value, r.err = f()
		returned = true
	}()

	looks := time.NewTicker(tick)
	defer looks.Stop()
	for still := time.Duration(0); ; {
		select {
		case r := <-done:
			return r.value, r.err
		case <-looks.C:
			if still += tick; watch.Moved() {
				still = 0
			} else if limit > 0 && still >= limit {
				watch.Stop()
				return none, &Hang{what: what, after: still, site: stacks.Stuck()}
			}
		case <-ctx.Done():
			watch.Stop()
			select {
			case r := <-done:
				if !errors.Is(r.err, sim.ErrStopped) {
					return r.value, r.err
				}
			case <-time.After(stopGrace):
			}
			return none, ctx.Err()
		}
	}
}

// growStack has a new goroutine's stack grow once, while there is nothing on it to move.
// Growing by steps, in the depths of a run, takes a thirtieth of a short one.
//
//go:noinline
func growStack() {
	var frame [24 << 10]byte
	runtime.KeepAlive(&frame)
}

// limitOf returns how long a step may take, or 0 if what it waits for has a limit of its own.
func limitOf(setup *world.Setup) time.Duration {
	switch {
	case setup.Controller.TimesOut || setup.Policy.TimesOut:
		return 0
	case setup.Store != nil:
		return stepLimit + host.DefaultCallLimit
	}
	return stepLimit
}
