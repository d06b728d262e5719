package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// ruleChanges is what has changed since one version of the rules.
type ruleChanges struct {
	// What that version said can be worked out exactly, in spite of these.
	added     []verdict.Invariant
	restated  map[string]func(trace.Trace) int64           // a metric as it was then measured
	rechecked map[verdict.Invariant]func(trace.Trace) bool // whether a stricter invariant was then violated
	// The other changes concern what no built-in controller does. For an outside one,
	// every invariant but the unchanged may be stricter, and some metrics are redefined.
	unchanged []verdict.Invariant
	redefined []string
}

// An Assessment sets a row against a trace, as this build judges it.
type Assessment struct {
	// Differences are what no change of the rules explains. They go by the bundle's own rules.
	Differences []string `json:"differences"`
	// Revisions are what has changed with the rules since the bundle was judged.
	Revisions []string `json:"revisions,omitempty"`
	// Unconfirmed says that the older rules may have given the row, and that this build cannot tell whether they did.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// Assess judges a trace, and says how the result is not what a row of the bundle says.
func Assess(b *bundle.Bundle, row bundle.Row, events trace.Trace) (Assessment, error) {
	columns, err := locateColumns(b.Metrics, columnsOf(b.Study), false)
	if err := cmp.Or(checkRules(b), err); err != nil {
		return Assessment{}, err
	}
	return assess(b, columns, row, events, events.Digest().String(), false)
}

// Differences is Assess, with its differences and revisions as one list.
func Differences(b *bundle.Bundle, row bundle.Row, events trace.Trace) ([]string, error) {
	a, err := Assess(b, row, events)
	return append(a.Differences, a.Revisions...), err
}

// assess compares samples only if the row was read with them.
func assess(b *bundle.Bundle, columns []int, row bundle.Row, events trace.Trace, digest string, sampled bool) (Assessment, error) {
	v, err := Judge(context.Background(), b.Study, row.Run, events)
	if err != nil {
		return Assessment{}, err
	}
	fresh, err := measure(b.Study, row.Run, events, v)
	if err != nil {
		return Assessment{}, err
	}
	if fresh.Digest = digest; !sampled {
		row.Samples = fresh.Samples
	}
	changes, older := olderRules[b.Rules]
	if !older || digest != row.Digest {
		return Assessment{Differences: compareRows(b.Metrics, columns, row, fresh)}, nil
	}
	outside := !slices.ContainsFunc(b.Study.Scenario.Controllers, func(c world.Controller) bool { return c.Name == row.Coordinates[0] })
	a := Assessment{Differences: []string{}}
	for i, metric := range b.Metrics {
		was, is := row.Values[i], fresh.Values[columns[i]]
		text := func(is study.Value) string { return describeDifference(metric, is, was) }
		switch measure := changes.restated[metric.Name]; {
		case metric.Name == bundle.ViolationsColumn:
			least, most, newer := changes.violationsThen(v, events, outside)
			if then := min(max(was.Number, least), most); then != was.Number {
				a.Differences = append(a.Differences, text(study.Value{Number: then}))
			} else if was != is {
				a.revise(text(is)+" (new or stricter: "+strings.Join(newer, ", ")+")", least == most)
			}
		case measure != nil && measure(events) != was.Number:
			a.Differences = append(a.Differences, text(study.Value{Number: measure(events)}))
		case was == is:
		case measure != nil || outside && slices.Contains(changes.redefined, metric.Name):
			a.revise(text(is), measure != nil)
		default:
			a.Differences = append(a.Differences, text(is))
		}
	}
	return a, nil
}

func (a *Assessment) revise(text string, confirmed bool) {
	a.Revisions, a.Unconfirmed = append(a.Revisions, text), a.Unconfirmed || !confirmed
}

// violationsThen bounds how many of a verdict's violations the older rules found, and names those that they may have missed.
func (c ruleChanges) violationsThen(v verdict.Verdict, events trace.Trace, outside bool) (least, most int64, newer []string) {
	for _, violation := range v.Violations {
		switch violated := c.rechecked[violation.Invariant]; {
		case slices.Contains(c.added, violation.Invariant) || violated != nil && !violated(events):
			newer = append(newer, string(violation.Invariant))
		case outside && violated == nil && !slices.Contains(c.unchanged, violation.Invariant):
			most, newer = most+1, append(newer, string(violation.Invariant))
		default:
			least, most = least+1, most+1
		}
	}
	return least, most, newer
}

func checkRules(b *bundle.Bundle) error {
	if b.Rules > verdict.Rules {
		return &bundle.Refusal{Reason: fmt.Sprintf("%s was judged by version %d of the rules, and this build has version %d; use a later morphsim", b.Dir, b.Rules, verdict.Rules)}
	}
	return nil
}

// compareRows says how a fresh row, with this build's metrics, differs from a recorded one.
func compareRows(metrics []study.Metric, columns []int, recorded, fresh bundle.Row) []string {
	differences := []string{}
	for i, metric := range metrics {
		if was, is := recorded.Values[i], fresh.Values[columns[i]]; was != is {
			differences = append(differences, describeDifference(metric, is, was))
		}
	}
	if !slices.Equal(recorded.Samples, fresh.Samples) {
		differences = append(differences, "its samples are not those of samples.csv")
	}
	if recorded.Digest != fresh.Digest {
		differences = append(differences, fmt.Sprintf("trace_digest is %.19s, and its row says %.19s", fresh.Digest, recorded.Digest))
	}
	return differences
}

func describeDifference(metric study.Metric, is, was study.Value) string {
	return fmt.Sprintf("%s is %s, and its row says %s", metric.Name, metric.Format(is), metric.Format(was))
}
