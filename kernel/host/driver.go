package host

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/morphsim/morphsim/kernel"
)

// A driver is the one goroutine that steps a machine.
type driver struct {
	host    *Host
	process *Process
	calls   sync.WaitGroup
	timers  []deadline // soonest first
}

type deadline struct {
	timer kernel.TimerID
	at    time.Time
}

func (d *driver) run(ctx context.Context, machine kernel.Machine) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer d.calls.Wait()
	defer stop(nil)
	var out kernel.Commands
	for in := (kernel.Input{Kind: kernel.Start}); ctx.Err() == nil; in = d.next(ctx) {
		out.Reset()
		in.Now = Now()
		machine.Step(in, &out)
		if out.Err != nil {
			return out.Err
		}
		if out.Status.Stage != "" {
			d.process.report(out.Status)
		}
		if out.Status.Stage == kernel.Ended {
			return nil
		}
		for _, request := range out.Requests {
			d.calls.Go(func() { d.send(ctx, request, stop) })
		}
		for _, timer := range out.Timers {
			d.set(timer)
		}
	}
	return context.Cause(ctx)
}

// next waits for an input. What it returns once ctx has ended means nothing.
func (d *driver) next(ctx context.Context) kernel.Input {
	var due <-chan time.Time
	if len(d.timers) > 0 {
		due = time.After(time.Until(d.timers[0].at))
	}
	select {
	case in := <-d.process.inputs:
		return in
	case <-due:
		fired := d.timers[0].timer
		d.timers = slices.Delete(d.timers, 0, 1)
		return kernel.Input{Kind: kernel.TimedOut, Timer: fired}
	case <-ctx.Done():
		return kernel.Input{}
	}
}

func (d *driver) set(timer kernel.Timer) {
	d.timers = slices.DeleteFunc(d.timers, func(pending deadline) bool { return pending.timer == timer.ID })
	if !timer.Stop {
		d.timers = append(d.timers, deadline{timer.ID, time.Now().Add(duration(timer.After))})
		slices.SortStableFunc(d.timers, func(a, b deadline) int { return a.at.Compare(b.at) })
	}
}

func (d *driver) send(ctx context.Context, request *kernel.Request, stop context.CancelCauseFunc) {
	reply, err := d.host.call(ctx, request)
	switch {
	case err == nil:
		select {
		case d.process.inputs <- kernel.Input{Kind: kernel.Replied, Reply: reply}:
		case <-ctx.Done():
		}
	case IsPermanent(err):
		stop(fmt.Errorf("%s to %q: %w", request.Op, request.To, err))
	case ctx.Err() == nil:
		cmp.Or(d.host.Logger, slog.Default()).WarnContext(ctx, "a call failed, and counts as unanswered",
			"to", request.To, "op", request.Op, "operation", request.Operation, "error", err)
	}
}
