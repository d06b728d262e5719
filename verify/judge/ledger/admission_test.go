package ledger

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// No scenario proposes a flawed plan, and a trace's proposals are signed, so these rules are tried directly.

func twoUnits(l *Ledger) *Change {
	return &Change{Proposal: &trace.Proposal{Budget: 2, ExpectedHead: l.Genesis(trace.Scope{}), Plan: []trace.Step{
		{Verb: trace.OpReserve, Owner: "budget", Undo: "release", Units: 2}, {Verb: trace.OpAttach, Owner: "team", Undo: "detach", Units: 2},
	}}}
}

func TestEachFlawOfAProposalHasItsReason(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Change)
		want   []trace.Reason
	}{
		"none":                 {func(*Change) {}, nil},
		"no effect":            {func(c *Change) { c.Plan = nil }, []trace.Reason{"malformed_plan"}},
		"an unknown verb":      {func(c *Change) { c.Plan[1].Verb = "launch" }, []trace.Reason{"malformed_plan"}},
		"the wrong undo":       {func(c *Change) { c.Plan[1].Undo = "" }, []trace.Reason{"malformed_plan"}},
		"a late reservation":   {func(c *Change) { slices.Reverse(c.Plan) }, []trace.Reason{"malformed_plan"}},
		"a short reservation":  {func(c *Change) { c.Budget++ }, []trace.Reason{"malformed_plan"}},
		"more than its budget": {func(c *Change) { c.Plan[1].Units++ }, []trace.Reason{"over_budget"}},
		"a head that never is": {func(c *Change) { c.ExpectedHead[0]++ }, []trace.Reason{"unknown_head"}},
		"65 effects": {func(c *Change) {
			c.Plan = append(c.Plan, slices.Repeat([]trace.Step{{Verb: "announce", Owner: "team"}}, 63)...)
		}, []trace.Reason{"malformed_plan"}},
	} {
		l := newLedger(&judge.Run{Begin: &trace.Begin{}})
		change := twoUnits(l)
		test.change(change)
		var got []trace.Reason
		for _, o := range l.objectionsToProposal(change, &trace.Launch{}, 0) {
			got = append(got, o.reason)
		}
		assert.Equal(t, test.want, got, name)
	}
}

func TestAReservationMustCoverTheUnitsOfAnEffect(t *testing.T) {
	for units, covered := range map[int64]bool{2: true, 3: false} {
		judged, err := judge.Panel{{Invariants: verdict.Common(), Read: func(run *judge.Run) {
			l := newLedger(run)
			change := twoUnits(l)
			change.Plan[1].Units = units
			for i, step := range change.Plan {
				change.Resources = append(change.Resources, &Resource{Effect: &trace.Effect{Step: i, Verb: step.Verb}, Change: change})
			}
			l.checkSpending(change.Resources[1])
		}}}.Judge(trace.Trace{{Body: &trace.Begin{Format: trace.Format}}})
		assert.NoError(t, err)
		_, violated := judged.Violated(verdict.BudgetConserved)
		assert.Equal(t, covered, !violated, units)
	}
}
