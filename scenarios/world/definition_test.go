package world_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func least() *world.Scenario {
	return &world.Scenario{
		Name:    "least",
		Build:   func(*world.Setup) (*sim.World, error) { return nil, nil },
		Surface: func(*world.Setup) faults.Surface { return faults.Surface{} },
		Params:  []world.Param{{Name: "size", Range: faults.Span{To: 3}, Default: world.Constant(1)}},
		Judges:  judge.Panel{{Invariants: []verdict.Rule{{Name: "safe"}}, Read: func(*judge.Run) {}}},
	}
}

func TestCompleteAddsAControllerAndNoFaultsToACopy(t *testing.T) {
	given := least()
	whole, err := given.Complete()
	require.NoError(t, err)
	assert.Equal(t, "default", whole.Controllers[0].Name)
	assert.Equal(t, "none", whole.Faults[0].Name)
	assert.Empty(t, given.Controllers)
}

func TestCompleteNamesWhatIsWrong(t *testing.T) {
	for cause, spoil := range map[string]func(*world.Scenario){
		"must be a letter":       func(s *world.Scenario) { s.Name = "../up" },
		"must be in lower case":  func(s *world.Scenario) { s.Name = "Least" },
		"a Build and a Surface":  func(s *world.Scenario) { s.Surface = nil },
		"has no Default":         func(s *world.Scenario) { s.Params[0].Default = nil },
		"join its words with _":  func(s *world.Scenario) { s.Params[0].Name = "a-b" },
		"not within its range":   func(s *world.Scenario) { s.Params[0].Search = faults.Span{To: 4} },
		`param "seed" has a`:     func(s *world.Scenario) { s.Params[0].Name = "seed" },
		"has no Rules":           func(s *world.Scenario) { s.Faults = []world.NamedFaults{{Name: "lossy"}} },
		"it has no judge":        func(s *world.Scenario) { s.Judges = nil },
		"has no Read":            func(s *world.Scenario) { s.Judges[0].Read = nil },
		"has no Check":           func(s *world.Scenario) { s.Specs = []world.Spec{{}} },
		`invariant "safe" has a`: func(s *world.Scenario) { s.Judges = append(s.Judges, s.Judges[0]) },
		`"no-panic" has a`:       func(s *world.Scenario) { s.Judges[0].Invariants[0].Name = "no-panic" },
		`metric "size" has a`:    func(s *world.Scenario) { s.Judges[0].Metrics = []verdict.Metric{{Name: "size", Kind: verdict.Count}} },
		"kind of metric":         func(s *world.Scenario) { s.Judges[0].Metrics = []verdict.Metric{{Name: "cost"}} },
		"RestsOn":                func(s *world.Scenario) { s.Assumptions = []world.Assumption{"luck"} },
		`invariant "save"`:       func(s *world.Scenario) { s.Waived = []verdict.Invariant{"save"} },
		"pointer to a struct":    func(s *world.Scenario) { s.Events = trace.Kinds{nil} },
		"ops of its Surface": func(s *world.Scenario) {
			s.Surface = func(*world.Setup) faults.Surface { return faults.Surface{Ops: []trace.Op{"Put"}} }
		},
	} {
		s := least()
		spoil(s)
		_, err := s.Complete()
		assert.ErrorContains(t, err, cause)
	}
}

func TestAScenarioReducesOnlyIfAllThatItIsHeldToDoes(t *testing.T) {
	s := least()
	assert.False(t, s.Reduces())
	s.Reducible = []string{"safe"}
	assert.True(t, s.Reduces())
	s.Specs = []world.Spec{{Name: "Added.tla"}}
	assert.False(t, s.Reduces())
	assert.True(t, s.Waiving(world.Conformance).Reduces())
}
