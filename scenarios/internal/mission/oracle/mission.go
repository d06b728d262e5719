// Package oracle judges the scenarios mission and authority. It makes the
// mission's inputs again from the seed, and does every sum again.
package oracle

import (
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// CorrectWork is the invariant that a mission adds.
const CorrectWork verdict.Invariant = "correct-work"

var rules = []verdict.Rule{{
	Name:      CorrectWork,
	HoldsWhen: "each artifact has the right value and digests and was made by a worker fit for it, and the report cites every final version",
}}

// Judge judges the scenario mission.
var Judge = ledger.Judge(verdict.Rubric{
	Metrics: []verdict.Metric{
		{Name: "report_correct", Kind: verdict.Flag, Headline: true, Meaning: "the report was written, and cites the right value of every final version"},
		{Name: "useful_tasks", Kind: verdict.Count, Headline: true, Meaning: "final versions done with the right value"},
		{Name: "role_phase_units", Kind: verdict.Count, Headline: true, Meaning: "units that the meter charged: one for each worker in each phase"},
		{Name: "duplicate_reservations", Kind: verdict.Count, Headline: true, Meaning: "specialists created beyond the first for one recruitment"},
		{Name: "blocked_phases", Kind: verdict.Count, Headline: true, Meaning: "phases that ended with the controller blocked on an unknown outcome"},
		{Name: "budget_exhausted", Kind: verdict.Flag, Meaning: "the meter stopped the mission"},
		{Name: "artifacts", Kind: verdict.Count, Meaning: "versions that were done, replaced ones included, and the report"},
		{Name: "recruitments", Kind: verdict.Count, Meaning: "recruitments begun"},
		{Name: "time_to_recruit", Kind: verdict.Ticks, Meaning: "time from the start of each recruitment until its specialist was held, or it or the mission ended, summed"},
		{Name: "task_wait", Kind: verdict.Ticks, Meaning: "time that each task waited beyond the phase in which it arrived, summed"},
	},
	Invariants: rules,
	Situations: ledger.TransitionSituations(),
}, func(l *ledger.Ledger) ledger.Observer { return newObserver(l) })

type observer struct {
	*ledger.Ledger
	terms  *trace.Mission
	inputs xorshift
	phase  int
	tasks  []task

	metered, blockedPhases int
	units                  int64
	stopped, reportCorrect bool
	artifacts              int
	waited                 trace.Time

	// recruiting holds the coordinators that have neither held nor ended, and
	// receipts the specialists that a coordinator has said it holds.
	recruiting    []*ledger.Coordinator
	receipts      []trace.OperationID
	timeToRecruit trace.Time
}

func newObserver(l *ledger.Ledger) *observer { return &observer{Ledger: l, phase: -1} }

func (j *observer) Observe(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Send, *trace.Deliver:
	case *trace.Mission:
		j.begin(body)
	case *trace.Launch:
		j.recruiting = append(j.recruiting, j.Coordinator(body.Coordinator))
	case *trace.Status:
		j.status(j.Coordinator(event.Actor), body)
	case *trace.Phase:
		j.openPhase(body)
	case *trace.Task:
		j.arrive(body)
	case *trace.Meter:
		j.meter(body)
	case *trace.Artifact:
		j.artifact(body)
	case *trace.Report:
		j.report(body)
	}
}

func (j *observer) Score() []verdict.Value {
	j.checkWhole()
	duplicates := 0
	for _, resource := range j.Resources {
		if resource.Verb == trace.OpActivate && resource.Duplicate {
			duplicates++
		}
	}
	return []verdict.Value{
		verdict.Bool(j.reportCorrect), verdict.Number(j.usefulTasks()), verdict.Number(j.units), verdict.Number(duplicates),
		verdict.Number(j.blockedPhases), verdict.Bool(j.stopped), verdict.Number(j.artifacts),
		verdict.Number(len(j.Coordinators)), verdict.Number(j.timeToRecruit), verdict.Number(j.waited),
	}
}
