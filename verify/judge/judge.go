// Package judge is how a scenario says what must hold in its runs, and what is
// measured. A Judge sees a trace and nothing else, so a stored run can be judged
// again without the code that made it. It should import none of that code.
package judge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Judge declares some invariants, metrics and situations, and reads a run for them.
type Judge struct {
	// Invariants are in order of gravity.
	Invariants []verdict.Rule
	Metrics    []verdict.Metric
	// Situations are the rare turns of events that a search should reach.
	Situations []verdict.Situation
	// RestsOn gives, for each assumption that can be broken, the invariant that must then be violated.
	RestsOn map[string]verdict.Invariant
	// Skips, if set, lists the invariants that cannot be judged for a controller which keeps only some records.
	Skips func(keeps []trace.Keeping) []verdict.Invariant
	// Read judges one run, and measures each of Metrics. It is called from several
	// goroutines at once, so it keeps its state in its own variables.
	Read func(*Run)
}

// A Panel is the judges of one scenario. Their invariants and metrics are listed in its order.
type Panel []Judge

// Exposed is the metric that every scenario has. A panel measures it, if none of its judges does.
var Exposed = verdict.Metric{Name: "fault_exposed", Kind: verdict.Flag, Meaning: "a fault really fired"}

var exposure = Judge{Metrics: []verdict.Metric{Exposed}, Read: func(run *Run) {
	run.Measure(Exposed.Name, verdict.Bool(slices.ContainsFunc(run.Trace, func(event trace.Event) bool {
		_, fired := event.Body.(*trace.Fault)
		return fired
	})))
}}

func (p Panel) whole() Panel {
	for i := range p {
		if slices.Contains(p[i].Metrics, Exposed) {
			return p
		}
	}
	return append(slices.Clip(p), exposure)
}

// Rubric returns all that the panel measures and checks.
func (p Panel) Rubric() (all verdict.Rubric) {
	for _, j := range p.whole() {
		all.Invariants = append(all.Invariants, j.Invariants...)
		all.Metrics = append(all.Metrics, j.Metrics...)
		all.Situations = append(all.Situations, j.Situations...)
	}
	return all
}

// Skipped lists the invariants that are not judged for a controller which keeps only some records.
func (p Panel) Skipped(keeps []trace.Keeping) (skipped []verdict.Invariant) {
	for _, j := range p {
		if j.Skips != nil {
			skipped = append(skipped, j.Skips(keeps)...)
		}
	}
	return skipped
}

// RestingOn returns the invariant that must be violated when an assumption is broken.
func (p Panel) RestingOn(assumption string) (verdict.Invariant, bool) {
	for _, j := range p {
		if invariant, known := j.RestsOn[assumption]; known {
			return invariant, true
		}
	}
	return "", false
}

// Judge returns the verdict on a run. An error means that the trace does not say how to
// judge it, or that a judge reported what it does not declare, or left a metric unmeasured.
func (p Panel) Judge(events trace.Trace) (verdict.Verdict, error) {
	begin, err := events.Begin()
	if err != nil {
		return verdict.Verdict{}, err
	}
	if len(p) == 0 {
		return verdict.Verdict{}, errors.New("the scenario has no judge")
	}
	if at := slices.IndexFunc(events, trace.Event.IsOpaque); at >= 0 {
		return verdict.Verdict{}, fmt.Errorf("event %d, a %s, was read without its type: read the trace with the scenario's Events", at+1, events[at].Body.Kind())
	}
	v := verdict.Verdict{Violations: []verdict.Violation{}, Skipped: []verdict.Invariant{}, Situations: []verdict.Situation{}}
	p = p.whole()
	for i := range p {
		run := newRun(&p[i], begin, events)
		p[i].Read(run)
		if err := run.report(&v); err != nil {
			return verdict.Verdict{}, fmt.Errorf("a judge of %s %w", begin.Scenario, err)
		}
	}
	return v, nil
}
