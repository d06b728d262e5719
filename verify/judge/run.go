package judge

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Run is one trace, and what a judge has found in it so far.
type Run struct {
	// Begin is the first event of Trace. Neither may be changed.
	Begin *trace.Begin
	Trace trace.Trace

	judge      *Judge
	at         int // the index of the event being read
	violations []verdict.Violation
	reached    []verdict.Situation
	reachedAt  []int
	values     []verdict.Value
	measured   []bool
	mistake    error
}

func newRun(j *Judge, begin *trace.Begin, events trace.Trace) *Run {
	return &Run{
		Begin: begin, Trace: events, judge: j, at: len(events) - 1,
		values: make([]verdict.Value, len(j.Metrics)), measured: make([]bool, len(j.Metrics)),
	}
}

// Events yields each event with its index. A violation is marked at the event
// being read, and outside such a loop at the last one.
func (r *Run) Events() iter.Seq2[int, *trace.Event] {
	return func(yield func(int, *trace.Event) bool) {
		for r.at = 0; r.at < len(r.Trace) && yield(r.at, &r.Trace[r.at]); {
			r.at++
		}
		r.at = len(r.Trace) - 1
	}
}

// Ended reports whether the run is over. An exhaustive search also has runs judged
// that are not, in which nothing can yet be said to have never happened.
func (r *Run) Ended() bool {
	_, ended := r.Trace[len(r.Trace)-1].Body.(*trace.End)
	return ended
}

// Violate reports a violation. Only the first of each invariant is kept.
func (r *Run) Violate(invariant verdict.Invariant, format string, args ...any) {
	if !slices.ContainsFunc(r.violations, func(v verdict.Violation) bool { return v.Invariant == invariant }) {
		r.violations = append(r.violations, verdict.Violation{Invariant: invariant, Event: r.at + 1, Detail: fmt.Sprintf(format, args...)})
	}
}

// Reach notes that the run has come to a rare situation.
func (r *Run) Reach(situation verdict.Situation) {
	if !slices.Contains(r.reached, situation) {
		r.reached, r.reachedAt = append(r.reached, situation), append(r.reachedAt, r.at)
	}
}

// Measure gives a metric its value, in place of any before.
func (r *Run) Measure(name verdict.MetricName, value verdict.Value) {
	at := slices.IndexFunc(r.judge.Metrics, func(m verdict.Metric) bool { return m.Name == name })
	if at < 0 {
		r.mistake = cmp.Or(r.mistake, fmt.Errorf("measured %q, which is not among its metrics", name))
		return
	}
	switch kind := r.judge.Metrics[at].Kind; {
	case kind == verdict.Text && value.Number != 0, kind != verdict.Text && value.Text != "", kind == verdict.Flag && value.Number&^1 != 0:
		r.mistake = cmp.Or(r.mistake, fmt.Errorf("measured %q as %+v, which is no %s", name, value, kind))
	default:
		r.values[at], r.measured[at] = value, true
	}
}

// report adds what was found to a verdict, in the order of the judge's declarations.
func (r *Run) report(v *verdict.Verdict) error {
	j := r.judge
	for _, found := range r.violations {
		if !slices.ContainsFunc(j.Invariants, func(rule verdict.Rule) bool { return rule.Name == found.Invariant }) {
			return fmt.Errorf("reported %q, which is not among its invariants: %s", found.Invariant, found.Detail)
		}
	}
	if r.mistake != nil {
		return r.mistake
	}
	if at := slices.Index(r.measured, false); at >= 0 {
		return fmt.Errorf("did not measure %q", j.Metrics[at].Name)
	}
	v.Metrics = append(v.Metrics, r.values...)
	skipped := Panel{*j}.Skipped(r.Begin.Keeps)
	for _, rule := range j.Invariants {
		if at := slices.IndexFunc(r.violations, func(found verdict.Violation) bool { return found.Invariant == rule.Name }); at >= 0 {
			v.Violations = append(v.Violations, r.violations[at])
		} else if slices.Contains(skipped, rule.Name) {
			v.Skipped = append(v.Skipped, rule.Name)
		}
	}
	for _, situation := range j.Situations {
		if at := slices.Index(r.reached, situation); at >= 0 {
			v.Situations, v.ReachedAt = append(v.Situations, situation), append(v.ReachedAt, r.reachedAt[at])
		}
	}
	return nil
}
