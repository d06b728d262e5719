package search

import (
	"context"
	"time"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file has what differs for ordinary code, whose random keys and jitter are no bug.
// Its faults are tied to calls, so a schedule still means the same when a run differs.

const (
	// tries is how often a failure of such code is made, to see how well it comes back.
	tries = 20
	// confirmations is how many more times a smaller run must fail, so that shrinking does not drift to a fluke.
	confirmations = 2
)

func inexact(controller world.Controller) bool { return controller.Host != nil }

// Repeats says how a failure of ordinary code came back, when it was made several times.
type Repeats struct {
	Tries    int `json:"tries"`
	CameBack int `json:"came_back"`
	// Exact says that every try had the same trace.
	Exact bool `json:"exact"`
}

// passed reports whether a deadline is set, and is over.
func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// repeat makes a run several times, or at least once before a deadline, and counts those that violate an invariant.
func repeat(ctx context.Context, scenario *world.Scenario, setup world.Setup, invariant verdict.Invariant, deadline time.Time) *Repeats {
	r := &Repeats{Exact: !setup.Controller.TimesOut} // one try in real time shows no difference, and proves nothing
	var first trace.Trace
	for ; r.Tries < tries && ctx.Err() == nil && (r.Tries == 0 || !passed(deadline)); r.Tries++ {
		run, err := judge(ctx, scenario, setup)
		if timedOut(err) || ctx.Err() != nil {
			break
		}
		if _, violated := run.Violated(invariant); violated {
			r.CameBack++
		}
		if first == nil {
			first = run.trace
		} else if _, differ := trace.FirstDifference(first, run.trace); differ {
			r.Exact = false
		}
	}
	return r
}
