package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/world"
)

func TestACatalogueComesBeforeWhatIsBuiltIn(t *testing.T) {
	own, controller := named(t, "rivals"), baseline.Minimal()
	own.Summary, controller.Name = "changed", "mine"
	catalogue, err := scenarios.Catalogue{Scenarios: []*world.Scenario{own}, Controllers: []world.Controller{controller}, Program: "prog"}.Complete()
	require.NoError(t, err)
	assert.Len(t, catalogue.All(), len(scenarios.All()))
	found, err := catalogue.Scenario("rivals")
	require.NoError(t, err)
	assert.Equal(t, []string{"changed", "prog", ""}, []string{found.Summary, found.Program, own.Program})
	_, err = catalogue.Controller(found, "mine")
	require.NoError(t, err)
	found.Pluggable = false
	_, err = catalogue.Controller(found, "mine")
	require.ErrorContains(t, err, "valid choices: morphogenesis")
}

func TestACatalogueNamesWhatIsWrongInIt(t *testing.T) {
	for cause, catalogue := range map[string]scenarios.Catalogue{
		"is nil":        {Scenarios: []*world.Scenario{nil}},
		"two scenarios": {Scenarios: []*world.Scenario{named(t, "rivals"), named(t, "rivals")}},
		"needs a Build": {Scenarios: []*world.Scenario{{Name: "bare"}}},
		"is built in":   {Controllers: []world.Controller{baseline.Minimal()}},
		"has no New":    {Controllers: []world.Controller{{Name: "mine"}}},
		"has no Decide": {Policies: []world.Policy{{Name: "mine"}}},
	} {
		_, err := catalogue.Complete()
		assert.ErrorContains(t, err, cause)
	}
}
