package worlds

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

func TestTheKernelIsCleanWhereTheTextbookIsNot(t *testing.T) {
	// Each world is about one promise, without which the kernel fails too.
	for file, relied := range map[string]world.Assumption{
		"checkout.yaml": "payments.lookup=never", "provisioning.yaml": "dns.lookup=10m", "trip.yaml": "hotel.lookup=10m",
	} {
		t.Run(file, func(t *testing.T) {
			scenario, err := saga.Load(file)
			require.NoError(t, err)
			searched := func(options search.Options) *search.Result {
				options.Scenario, options.Runs, options.Detect = scenario, 1000, options.Controller.Name == ""
				result, err := search.Run(t.Context(), options)
				require.NoError(t, err)
				return result
			}
			clean := searched(search.Options{})
			assert.Empty(t, clean.Violated)
			assert.Empty(t, clean.NeverReached)
			assert.Contains(t, searched(search.Options{Controller: baseline.Textbook()}).Violated, verdict.NoOrphans)
			assert.NotEmpty(t, searched(search.Options{Break: relied}).Violated)
		})
	}
}
