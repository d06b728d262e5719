//go:build soak

package search_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
)

func TestSoak(t *testing.T) {
	for _, scenario := range scenarios.All() {
		t.Run(scenario.Name, func(t *testing.T) {
			o := options(t, scenario.Name, "")
			if o.Runs = 100_000; scenario.Name == "contention" {
				o.Runs = 1_000_000
			}
			result := run(t, o)
			t.Logf("%d runs, %d events, %d faults", result.Runs, result.Events, result.Faults)
			for _, count := range result.Situations {
				t.Logf("%9d  %s", count.Runs, count.Situation)
			}
			if found := result.Counterexample(); found != nil {
				require.NoError(t, found.Save("../../out/failures"))
				t.Errorf("%v, saved as %s", found.Violations, found.File)
			}
			require.Empty(t, result.Violated)
			assert.Equal(t, o.Runs, result.Runs)
			assert.Empty(t, result.NeverReached)
		})
	}
}
