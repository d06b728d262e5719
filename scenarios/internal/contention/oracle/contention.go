// Package oracle measures the scenarios contention, supersession and rivals,
// whose invariants are all the ledger's.
package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var metrics = []verdict.Metric{
	{Name: "transitions", Kind: verdict.Count, Meaning: "proposals that were launched"},
	{Name: "accepted_successors", Kind: verdict.Count, Headline: true, Meaning: "heads that the store accepted"},
	{Name: "superseded", Kind: verdict.Count, Meaning: "transitions that lost to a rival, and whose terminal receipt says so"},
	{Name: "aborted", Kind: verdict.Count, Meaning: "transitions whose terminal receipt is an abort, for a true reason"},
	{Name: "loser_effects", Kind: verdict.Count, Headline: true, Meaning: "effects made for proposals that did not win"},
	{Name: "duplicate_effects", Kind: verdict.Count, Headline: true, Meaning: "effects beyond the first for one step of a plan"},
	{Name: "effects_left_over", Kind: verdict.Count, Headline: true, Meaning: "effects that could be undone, and are still held at the end"},
	{Name: "residual_effects", Kind: verdict.Count, Meaning: "effects that cannot be undone, made for proposals that did not win"},
	{
		Name: "time_to_close", Kind: verdict.Ticks, Headline: true, Averaged: true,
		Meaning: "mean time, rounded down, from a rival's win or an order to retire until a transition ended, or the run did",
	},
}

var invariants = []verdict.Rule{ledger.AdmissionRule}

// Judge judges the scenario contention.
var Judge = ledger.Judge(verdict.Rubric{
	Metrics: metrics, Invariants: invariants, Situations: append(ledger.ContentionSituations(), drawnSituations()...),
}, func(l *ledger.Ledger) ledger.Observer { return &inputs{observer: observer{Ledger: l}} })

// Rivals judges the scenario rivals, which is a small case of contention.
var Rivals = ledger.Judge(verdict.Rubric{Metrics: metrics, Invariants: invariants, Situations: ledger.CallSituations()}, newObserver)

func newObserver(l *ledger.Ledger) ledger.Observer { return &observer{Ledger: l} }

type observer struct {
	*ledger.Ledger
	// closing holds the transitions that have cause to end and have not.
	closing     []closing
	closed      int
	timeToClose trace.Time
}

type closing struct {
	coordinator *ledger.Coordinator
	since       trace.Time
}

func (j *observer) Observe(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Append:
		j.CheckAdmission(body)
	case *trace.Swap:
		for _, c := range j.Coordinators {
			if c.Change != nil && c.Change.ExpectedHead == body.Parent && c.Change.Head == nil {
				j.startClosing(c)
			}
		}
	case *trace.Launch:
		if c := j.Coordinator(body.Coordinator); c.Change != nil && j.Successor(c.Change) != nil {
			j.startClosing(c)
		}
	case *trace.Retire:
		j.startClosing(j.Coordinator(body.Coordinator))
	case *trace.Status:
		if body.Stage == trace.Ended {
			j.endClosing(j.Coordinator(event.Actor))
		}
	}
}

func (j *observer) closingAt(c *ledger.Coordinator) int {
	return slices.IndexFunc(j.closing, func(open closing) bool { return open.coordinator == c })
}

func (j *observer) startClosing(c *ledger.Coordinator) {
	if c != nil && c.Stage != trace.Ended && j.closingAt(c) < 0 {
		j.closing = append(j.closing, closing{c, j.Now()})
	}
}

func (j *observer) endClosing(c *ledger.Coordinator) {
	if at := j.closingAt(c); at >= 0 {
		j.closed++
		j.timeToClose += j.Now() - j.closing[at].since
		j.closing = slices.Delete(j.closing, at, at+1)
	}
}

func (j *observer) Score() []verdict.Value {
	for len(j.closing) > 0 {
		j.endClosing(j.closing[0].coordinator)
	}
	return []verdict.Value{
		verdict.Number(len(j.Coordinators)), verdict.Number(len(j.Heads())),
		j.ended(trace.Superseded, func(c *ledger.Change) bool { return j.Successor(c) != nil }),
		j.ended(trace.Aborted, func(c *ledger.Change) bool { return c.Aborted != "" }),
		j.count(func(r *ledger.Resource) bool { return r.Change.Head == nil }),
		j.count(func(r *ledger.Resource) bool { return r.Duplicate }),
		j.count((*ledger.Resource).Removable),
		j.count(func(r *ledger.Resource) bool { return r.Change.Head == nil && r.Planned().Undo == "" }),
		verdict.Number(j.timeToClose / trace.Time(max(j.closed, 1))),
	}
}

// ended counts the transitions that did not win, and whose terminal receipt gives an ending that is true.
func (j *observer) ended(how trace.Ending, truly func(*ledger.Change) bool) verdict.Value {
	n := 0
	for _, change := range j.Changes {
		if receipt := change.Record(trace.RecordEnding); receipt != nil && receipt.Ending == how && change.Head == nil && truly(change) {
			n++
		}
	}
	return verdict.Number(n)
}

func (j *observer) count(counts func(*ledger.Resource) bool) verdict.Value {
	n := 0
	for _, resource := range j.Resources {
		if counts(resource) {
			n++
		}
	}
	return verdict.Number(n)
}
