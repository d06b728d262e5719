package planning

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// bent makes a run of the fixed plan in which the first value at a point is bent.
func bent(t *testing.T, what trace.What, op trace.Op, field string, how sim.Way, with string) trace.Trace {
	t.Helper()
	rule := faults.Rule{Do: faults.Bend, What: what, Op: op, Nth: faults.Some(faults.Exactly(1)), Bending: sim.Bending{Field: field, How: how, With: with}}
	setup := world.Setup{Rules: []faults.Rule{rule}}
	require.NoError(t, Scenario().Check(setup))
	run, err := Scenario().Simulate(setup)
	require.NoError(t, err)
	return run
}

func judged(t *testing.T, run trace.Trace) verdict.Verdict {
	t.Helper()
	v, err := Scenario().Judge(run)
	require.NoError(t, err)
	return v
}

func firstOf[B trace.Body](run trace.Trace, holding string) B {
	at := slices.IndexFunc(run, func(event trace.Event) bool {
		_, is := event.Body.(B)
		return is && strings.Contains(string(trace.Trace{event}.AppendLines(nil)), holding)
	})
	body, _ := run[at].Body.(B)
	return body
}

// Each run is clean and reaches its situation. Its forgery is the same response to the opposite input, or the opposite response.
func TestEachFlawHasOneRightResponse(t *testing.T) {
	for _, c := range []struct {
		run     trace.Trace
		reaches verdict.Situation
		forge   func(trace.Trace)
		detail  string
	}{
		{
			bent(t, "plan", "", "max_hits", sim.Zero, ""), "refused: a plan that allows no hits",
			func(run trace.Trace) { firstOf[*trace.Plan](run, "").MaxHits = 1 }, "the planner halts",
		},
		{
			bent(t, "plan", "", "rows.1.gate", sim.Flip, ""), "a mid-query firing again",
			func(run trace.Trace) { firstOf[*oracle.Terms](run, "").Proposer = "curator" }, "a plan whose proposer decides",
		},
		{
			bent(t, "proposal", "", "scope.tenant", sim.More, ""), "refused: wrong_scope",
			func(run trace.Trace) { firstOf[*trace.Append](run, "wrong_scope").Data = "{}" }, "takes a grant",
		},
		{
			bent(t, "proposal", "", "plan.0.input", sim.Flip, ""), "refused: wrong_plan",
			func(run trace.Trace) { firstOf[*trace.Append](run, "wrong_plan").Data = `{"refusal":"wrong_subject"}` }, "not what the approver answered",
		},
		{
			bent(t, "plan_answer", "approve", "unreadable", sim.Flip, ""), "refused: malformed",
			func(run trace.Trace) { firstOf[*oracle.Terms](run, "").Timeout *= 2 }, "less than a timeout after the last try",
		},
		{
			bent(t, "plan_check", "", "check", sim.More, ""), "refused: check_skipped",
			func(run trace.Trace) { firstOf[*oracle.FalseReport](run, "").Check = "build" }, "do not bear out",
		},
		{
			bent(t, "plan_effect", "freeze", "refusal", sim.Set, "content_changed"), "refused: content_changed",
			func(run trace.Trace) { firstOf[*trace.Fault](run, "").What = "other" }, "do not bear out",
		},
		{
			bent(t, "plan_ruling", "", "choice", sim.Set, "reject"), "a person ruling twice, and differently",
			func(run trace.Trace) { firstOf[*oracle.Brief](run, "hits").Hits = nil }, "never told of all",
		},
	} {
		v := judged(t, c.run)
		require.Empty(t, v.Violations, c.reaches)
		assert.Contains(t, v.Situations, c.reaches)
		c.forge(c.run)
		assert.True(t, slices.ContainsFunc(judged(t, c.run).Violations, func(v verdict.Violation) bool { return strings.Contains(v.Detail, c.detail) }), c.detail)
	}
}
