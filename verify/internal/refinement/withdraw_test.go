package refinement_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

func TestAWithdrawalAtAnyMessageIsClean(t *testing.T) {
	s, err := scenarios.Find("supersession")
	require.NoError(t, err)
	for _, controller := range s.Controllers[1:] {
		endings := map[trace.Ending]bool{}
		for nth := 1; nth <= 100; nth++ {
			moment := faults.Some(faults.Exactly(nth))
			withdrawal := faults.Rule{Do: faults.Withdraw, Nth: moment}
			for _, rules := range [][]faults.Rule{
				{withdrawal},
				{withdrawal, {Do: trace.Drop, Nth: moment}},
				{withdrawal, {Do: trace.Crash, Nth: faults.Some(faults.Exactly(nth + 2))}},
				{withdrawal, {Do: trace.Pause, Nth: moment, For: faults.Some(faults.Exactly(7))}},
			} {
				setup := s.Resolve(world.Setup{Seed: 1, Controller: controller, Rules: rules})
				run, err := s.Simulate(setup)
				require.NoError(t, err)
				judged, err := s.Judge(run)
				require.NoError(t, err)
				require.NoError(t, s.HoldToSpecs(setup, run, &judged))
				require.Empty(t, judged.Violations, "%s under %v", controller.Name, rules)
				for _, event := range run {
					if record, ok := event.Body.(*trace.Append); ok && record.Ending != "" {
						endings[record.Ending] = true
					}
				}
			}
		}
		assert.Equal(t, []trace.Ending{trace.Aborted, trace.Completed, trace.Superseded}, slices.Sorted(maps.Keys(endings)), controller.Name)
	}
}
