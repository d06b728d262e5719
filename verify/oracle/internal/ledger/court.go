package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Judge adds one scenario's metrics and invariants to those of the ledger.
type Judge interface {
	// Observe sees each event just after the ledger has entered it.
	Observe(event *trace.Event)
	// Score is called once, after the last event. It returns a value for each of
	// the scenario's own metrics, and may still report violations.
	Score() []verdict.Value
}

// A Court judges the runs of one scenario.
type Court struct {
	Rubric verdict.Rubric
	judge  func(*Ledger) Judge
}

// NewCourt takes a rubric of what is a scenario's own, and adds the invariants and
// metrics that all scenarios share.
func NewCourt(own verdict.Rubric, judge func(*Ledger) Judge) *Court {
	own.Invariants = append(verdict.Common(), own.Invariants...)
	own.Metrics = append(slices.Clip(own.Metrics),
		verdict.Metric{Name: "fault_exposed", Kind: verdict.Flag, Meaning: "a fault really fired"},
		verdict.Metric{Name: "store_ops", Kind: verdict.Count, Meaning: "requests sent to the store of journals and heads"},
	)
	return &Court{Rubric: own, judge: judge}
}

// Try judges a trace whose first event is begin.
func (c *Court) Try(begin *trace.Begin, run trace.Trace) verdict.Verdict {
	l := newLedger(begin, run)
	judge := c.judge(l)
	for i := range run {
		l.at = i
		l.enter(&run[i])
		judge.Observe(&run[i])
	}
	l.close()
	result := verdict.Verdict{
		Metrics:    append(judge.Score(), verdict.Bool(l.Faults > 0), verdict.Number(l.storeOps)),
		Violations: []verdict.Violation{}, Skipped: []verdict.Invariant{}, Situations: []verdict.Situation{},
	}
	for _, rule := range c.Rubric.Invariants {
		if at := l.violation(rule.Name); at >= 0 {
			result.Violations = append(result.Violations, l.violations[at])
		} else if !applies(rule.Name, begin.Keeps) {
			result.Skipped = append(result.Skipped, rule.Name)
		}
	}
	if len(result.Violations) != len(l.violations) {
		panic("oracle: the judge of " + c.Rubric.Scenario + " reported an invariant that its rubric lacks")
	}
	for _, situation := range c.Rubric.Situations {
		if slices.Contains(l.reached, situation) {
			result.Situations = append(result.Situations, situation)
		}
	}
	return result
}

// Skipped lists the invariants that rest on records other than those which a controller keeps.
func (c *Court) Skipped(keeps []trace.Keeping) (skipped []verdict.Invariant) {
	for _, rule := range c.Rubric.Invariants {
		if !applies(rule.Name, keeps) {
			skipped = append(skipped, rule.Name)
		}
	}
	return skipped
}

// applies reports whether a controller keeps the records that an invariant is about.
func applies(invariant verdict.Invariant, keeps []trace.Keeping) bool {
	intents, endings := slices.Contains(keeps, trace.KeepsIntents), slices.Contains(keeps, trace.KeepsEndings)
	switch invariant {
	case soundAdmission:
		return slices.Contains(keeps, trace.KeepsAdmissions)
	case verdict.IntentFirst:
		return intents
	case verdict.LoserStops:
		return intents && endings
	case verdict.LoserSuperseded:
		return endings
	default:
		return true
	}
}
