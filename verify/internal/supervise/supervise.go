// Package supervise makes runs of code that may not come back: code that panics,
// ends its goroutine, or never returns. Each is an error with the line at fault,
// and the caller goes on. Its clock can deny a run its verdict, and never decides one.
package supervise

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	// stepLimit is how long one step of a process may take.
	stepLimit = 10 * time.Second
	// A run is looked at once in each tick. Looks are counted, so a machine that slept finds no hang.
	tick = time.Second
	// stopGrace is how long an interrupted run has to reach the end of its step.
	stopGrace = 250 * time.Millisecond
)

// A Panic is code that panicked, or called runtime.Goexit.
type Panic struct {
	// Cause says what happened and where, in one line.
	Cause string
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %s\n%s", p.Cause, p.Stack) }

// A Hang is a step that did not return. Go cannot end its goroutine, which is left behind.
type Hang struct {
	limit time.Duration
	site  string
}

func (h *Hang) Error() string {
	return fmt.Sprintf("a step has not returned after %s, and is in %s; a step may neither wait nor loop for ever", h.limit, h.site)
}

// Timeout reports that making the run again would cost the same wait.
func (*Hang) Timeout() bool { return true }

// Simulate is Scenario.Simulate, with a *Panic or a *Hang among its errors. It returns
// soon after ctx ends. With another error, the trace is what had happened by then.
func Simulate(ctx context.Context, scenario *world.Scenario, setup world.Setup) (trace.Trace, error) {
	type result struct {
		trace trace.Trace
		err   error
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	done := make(chan result, 1)
	setup.Watch = new(sim.Watch)
	go func() {
		var r result
		returned := false
		defer func() {
			if !returned {
				r.err = describe(recover())
			}
			done <- r
		}()
		r.trace, r.err = scenario.Simulate(setup)
		returned = true
	}()

	looks := time.NewTicker(tick)
	defer looks.Stop()
	limit, still := limitOf(&setup), time.Duration(0)
	for {
		select {
		case r := <-done:
			return r.trace, r.err
		case <-looks.C:
			if still += tick; setup.Watch.Moved() {
				still = 0
			} else if limit > 0 && still >= limit {
				setup.Watch.Stop()
				return nil, &Hang{limit: limit, site: siteOfChild()}
			}
		case <-ctx.Done():
			setup.Watch.Stop()
			select {
			case <-done:
			case <-time.After(stopGrace):
			}
			return nil, ctx.Err()
		}
	}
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

// describe is for a deferred function whose goroutine is unwinding. With no cause, that is runtime.Goexit.
func describe(cause any) *Panic {
	if cause == nil {
		cause = "the goroutine was ended by runtime.Goexit, as t.Fatal and t.Skip do"
	}
	stack := debug.Stack()
	return &Panic{Cause: fmt.Sprintf("%v, in %s", cause, siteIn(string(stack))), Stack: stack}
}
