package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var events = trace.Trace{{Body: &trace.Begin{Format: trace.Format}}, {Body: &trace.Fault{}}, {Body: &trace.End{}}}

func reading(read func(*judge.Run)) judge.Panel {
	return judge.Panel{{
		Invariants: []verdict.Rule{{Name: "grave"}, {Name: "slight"}, {Name: "unseen"}},
		Metrics:    []verdict.Metric{{Name: "done", Kind: verdict.Flag}},
		Skips:      func([]trace.Keeping) []verdict.Invariant { return []verdict.Invariant{"slight", "unseen"} },
		Read:       read,
	}}
}

func TestAVerdictHasTheFirstViolationOfEachInvariantGravestFirst(t *testing.T) {
	v, err := reading(func(run *judge.Run) {
		for i := range run.Events() {
			run.Violate("slight", "at %d", i)
		}
		run.Violate("grave", "in the end")
		run.Measure("done", verdict.Bool(false))
	}).Judge(events)
	require.NoError(t, err)
	assert.Equal(t, []verdict.Violation{{Invariant: "grave", Event: 3, Detail: "in the end"}, {Invariant: "slight", Event: 1, Detail: "at 0"}}, v.Violations)
	assert.Equal(t, []verdict.Invariant{"unseen"}, v.Skipped)
	assert.Equal(t, []verdict.Value{{}, {Number: 1}}, v.Metrics, "the panel adds fault_exposed")
}

func TestWhatIsUndeclaredOrUnmeasuredIsNoVerdict(t *testing.T) {
	for cause, read := range map[string]func(*judge.Run){
		`did not measure "done"`:   func(*judge.Run) {},
		"not among its invariants": func(run *judge.Run) { run.Measure("done", verdict.Bool(true)); run.Violate("other", "") },
		"not among its metrics":    func(run *judge.Run) { run.Measure("done", verdict.Bool(true)); run.Measure("other", verdict.Value{}) },
		"{Number:2 Text:}":         func(run *judge.Run) { run.Measure("done", verdict.Number(2)) },
		"{Number:0 Text:yes}":      func(run *judge.Run) { run.Measure("done", verdict.Value{Text: "yes"}) },
	} {
		_, err := reading(read).Judge(events)
		require.ErrorContains(t, err, cause)
	}
	_, err := judge.Panel{}.Judge(events)
	require.ErrorContains(t, err, "no judge")
	_, err = reading(nil).Judge(events[1:])
	require.ErrorContains(t, err, "not with begin")
}
