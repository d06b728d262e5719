package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// held maps a run of two events onto a spec whose x starts as a formula, and whose n counts to 1.
func held[T any](x T, formula string, step int) (v verdict.Verdict, err error) {
	type state struct {
		X     T
		Count int `tla:"n"`
	}
	mapping := conformance.Mapping[state]{
		Source: tla.Source{Name: "S.tla", Text: "---- MODULE S ----\nEXTENDS Integers\nCONSTANT m\nVARIABLES x, n\nInit == n = 0 /\\ x = " + formula +
			"\nNext == n = 0 /\\ n' = 1 /\\ UNCHANGED x\n====\n"},
		Config: func(*world.Setup) string { return "INIT Init NEXT Next CONSTANT m = m" },
		Start:  func(*world.Setup) state { return state{X: x} },
		Apply: func(s *state, event trace.Event) {
			if _, ends := event.Body.(*trace.End); ends {
				s.Count += step
			}
		},
	}
	scenario := world.Scenario{Controllers: []world.Controller{{}}, Specs: []world.Spec{mapping.Spec()}}
	err = scenario.HoldToSpecs(world.Setup{}, trace.Trace{{Body: new(trace.Begin)}, {Body: new(trace.End)}}, &v)
	return v, err
}

func hasForm[T any](t *testing.T, x T, formula, other string) {
	t.Helper()
	v, err := held(x, formula, 1)
	require.NoError(t, err)
	assert.Zero(t, v, formula)
	v, err = held(x, other, 1)
	require.NoError(t, err)
	assert.Len(t, v.Violations, 1, other)
}

func TestEachGoTypeHasItsForm(t *testing.T) {
	hasForm(t, true, "TRUE", "FALSE")
	hasForm(t, int64(-3), "-3", "3")
	hasForm(t, uint8(3), "3", "4")
	hasForm(t, "m", `"m"`, "m")
	hasForm(t, conformance.ModelValue("m"), "m", `"m"`)
	hasForm(t, []int{2, 1}, "<<2, 1>>", "<<1, 2>>")
	hasForm(t, [1]bool{}, "<<FALSE>>", "<<>>")
	hasForm(t, conformance.Set[int]{1: true, 2: false, 3: true}, "{3, 1}", "1..3")
	hasForm(t, map[int]int{5: 6, 7: 8}, `[i \in {5, 7} |-> i + 1]`, `[i \in {5, 7} |-> i]`)
	hasForm(t, map[int]int{1: 6, 2: 8}, "<<6, 8>>", "<<8, 6>>")
	hasForm(t, map[int]int(nil), "<<>>", "<<0>>")
	hasForm(t, struct {
		LastSeen int
		Other    int `tla:"o"`
		_        int
	}{LastSeen: 1}, "[o |-> 0, lastSeen |-> 1]", "[o |-> 1, lastSeen |-> 0]")
}

func TestAValueWithNoFormIsNoVerdict(t *testing.T) {
	_, err := held(int64(1)<<32, "0", 1)
	require.ErrorContains(t, err, "32 bits")
	_, err = held([]*int{nil}, "0", 1)
	require.ErrorContains(t, err, "no TLA+ form")
}

func TestAWrongStepIsADepartureAndNoStepIsSkipped(t *testing.T) {
	v, err := held(0, "0", 2)
	require.NoError(t, err)
	assert.Equal(t, []verdict.Violation{{Invariant: world.Conformance, Event: 2, Detail: "no action of S.tla takes n from 0 to 2"}}, v.Violations)
	v, err = held(0, "0", 0)
	require.NoError(t, err)
	assert.Equal(t, verdict.Verdict{Skipped: []verdict.Invariant{world.Conformance}}, v)
}
