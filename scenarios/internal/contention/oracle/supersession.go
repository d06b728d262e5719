package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Supersession judges the scenario supersession. It also measures the turns of the paper's trace.
var Supersession = ledger.Judge(verdict.Rubric{
	Invariants: invariants,
	Metrics: slices.Concat(metrics, []verdict.Metric{
		{Name: "peak_teams", Kind: verdict.Count, Headline: true, Meaning: "the most teams that were active at once"},
		{Name: "loser_fence_recovered", Kind: verdict.Flag, Meaning: "the loser learned of its fence by reconciling"},
		{Name: "winner_detach_waited", Kind: verdict.Flag, Meaning: "the winner's removal of its team had to wait for a job"},
	}),
}, func(l *ledger.Ledger) ledger.Observer { return &supersessionObserver{observer: observer{Ledger: l}} })

type supersessionObserver struct {
	observer
	peak                         int64
	fences                       []trace.OperationID
	fenceRecovered, detachWaited bool
}

func (j *supersessionObserver) Observe(event *trace.Event) {
	j.observer.Observe(event)
	switch body := event.Body.(type) {
	case *trace.Effect:
		j.peak = max(j.peak, j.count(func(r *ledger.Resource) bool { return r.Verb == trace.OpAttach && !r.Undone }).Number)
		if body.Verb == trace.OpFence {
			j.fences = append(j.fences, body.Operation)
		}
	case *trace.Deliver:
		to, reply := j.Coordinator(event.Actor), j.Delivered(body)
		if to == nil || to.Change == nil || reply == nil {
			return
		}
		if to.Change.Head != nil {
			j.detachWaited = j.detachWaited || reply.Outcome == trace.NotYet
		} else if reply.Op == trace.OpReconcile && reply.Outcome == trace.Applied {
			j.fenceRecovered = j.fenceRecovered || slices.Contains(j.fences, reply.Operation)
		}
	}
}

func (j *supersessionObserver) Score() []verdict.Value {
	return append(j.observer.Score(), verdict.Number(j.peak), verdict.Bool(j.fenceRecovered), verdict.Bool(j.detachWaited))
}
