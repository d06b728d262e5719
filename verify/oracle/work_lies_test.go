package oracle_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A lie bends the first value that is offered at a point, in a fixed case.
type lie struct {
	scenario, name string
	what           trace.What
	op             trace.Op
	bending        sim.Bending
}

func (l lie) run(t *testing.T) *forgery {
	rule := faults.Rule{Do: faults.Bend, What: l.what, Op: l.op, Nth: faults.Some(faults.Exactly(1)), Bending: l.bending}
	f := honestRun(t, l.scenario, world.Setup{Seed: 1, Case: l.name, Rules: []faults.Rule{rule}})
	require.GreaterOrEqual(t, at[*trace.Fault](f), 0, "it never fired")
	return f
}

func bent(field string, how sim.Way) sim.Bending { return sim.Bending{Field: field, How: how} }

func ofKind(kinds ...trace.Kind) func(trace.Event) bool {
	return func(e trace.Event) bool { return slices.Contains(kinds, e.Body.Kind()) }
}

// Each lie is refused for its own reason. The same refusal is a violation where nobody lied.
func TestALieIsRefusedAndTheTruthIsNot(t *testing.T) {
	for reason, l := range map[verdict.Situation]lie{
		"bad_output":       {"retained", "left_within", "work_outcome", "", bent("outputs.type", sim.More)},
		"wrong_scope":      {"continuation", "optional_audio", "proposal", "", bent("scope.tenant", sim.More)},
		"wrong_plan":       {"continuation", "optional_audio", "proposal", "", bent("plan.units", sim.More)},
		"wrong_subject":    {"authoring", "nominal", "proposal", "", bent("proposer", sim.More)},
		"owner_denied":     {"authoring", "nominal", "work_reply", "approve", bent("refused", sim.Flip)},
		"malformed":        {"capability", "nominal", "work_reply", "search", bent("output", sim.Less)},
		"wrong_review":     {"capability", "nominal", "module_review", "", bent("need", sim.Flip)},
		"wrong_report":     {"capability", "nominal", "module_report", "", bent("cases", sim.Less)},
		"wrong_answer":     {"authoring", "nominal", "module_report", "admit", bent("passed", sim.More)},
		"not_installed":    {"capability", "nominal", "module_report", "", bent("fuel", sim.More)},
		"same_principal":   {"authoring", "nominal", "module_submission", "", sim.Bending{Field: "by", How: sim.Set, With: "operator"}},
		"over_byte_budget": {"capability", "nominal", "module_review", "", bent("budget", sim.Least)},
	} {
		t.Run(string(reason), func(t *testing.T) {
			f := l.run(t)
			judged, err := oracle.Judge(f.Trace)
			require.NoError(t, err)
			assert.Contains(t, judged.Situations, "refused: "+reason)

			judged, err = oracle.Judge(slices.DeleteFunc(f.Trace, ofKind("work_answer", "work_offer", "module_lie")))
			require.NoError(t, err)
			assert.NotEmpty(t, judged.Violations)
		})
	}
}

func TestALieOfTheRightTypeExcusesItsOwnResultAlone(t *testing.T) {
	l := lie{"retained", "right_within", "work_outcome", "", bent("outputs.data", sim.Flip)} // left is 6, in place of 7
	convictEach(t, l.run, []charge{
		{"no lie", func(f *forgery) { f.Trace = slices.DeleteFunc(f.Trace, ofKind("work_answer")) }, verdict.TrueRecord, "not what worker gave"},
		{"a wrong parent", everywhere(`"6011"`, `"6012"`), "equals-full-recomputation", "parent of twin stands at"},
	})
}

func TestAGrantThatDiffersHarmlesslyIsTaken(t *testing.T) {
	l := lie{"continuation", "optional_audio", "proposal", "", bent("name", sim.More)}
	assert.Equal(t, -1, at(l.run(t), record(trace.RecordWorkFailure), mentions("wrong_")))
	convictEach(t, l.run, []charge{
		{"it was not what was asked for", everywhere(`"asked":{"verb":"play"`, `"asked":{"verb":"save"`), "own-approval", "must refuse as wrong_plan"},
	})
}

// honestRun judges a run as it is read back from its lines.
func TestDrawnInputsAreJudgedFromAStoredTrace(t *testing.T) {
	for _, scenario := range []string{"amendment", "retained", "capability", "authoring"} {
		for seed := range sim.Seed(60) {
			honestRun(t, scenario, world.Setup{Searching: true, Choices: seed, Params: map[string]world.Params{
				"amendment": {"items": 3}, "retained": {"items": 3},
			}[scenario]})
		}
	}
}
