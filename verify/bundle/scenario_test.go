package bundle

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
)

func TestAnOutlineKeepsADefaultThatFollowsAnotherParam(t *testing.T) {
	scenario, err := scenarios.Find("rivals")
	require.NoError(t, err)
	scenario.Params = append(scenario.Params, world.Param{Name: "seats", Range: faults.Span{To: 100}, Default: func(p world.Params) int64 { return 10 * p["proposals"] }})
	catalogue, err := scenarios.Catalogue{Scenarios: []*world.Scenario{scenario}, Program: "prog"}.Complete()
	require.NoError(t, err)
	s, err := study.Parse("s.yaml", []byte("scenario: rivals\nseeds: 1\nparams: {proposals: 1..3}\n"), study.Catalogue{Scenarios: catalogue.All(), Metrics: func(*world.Scenario) []study.Metric { return nil }})
	require.NoError(t, err)
	written, err := outlineOf(s)
	require.NoError(t, err)
	text, err := json.Marshal(written)
	require.NoError(t, err)

	var read outline
	require.NoError(t, json.Unmarshal(text, &read))
	stored, err := read.scenario()
	require.NoError(t, err)
	for proposals := int64(1); proposals <= 3; proposals++ {
		assert.Equal(t, 10*proposals, stored.WithDefaults(world.Params{"proposals": proposals})["seats"])
	}
	_, err = stored.Simulate(world.Setup{})
	assert.Equal(t, &world.ElsewhereError{Scenario: "rivals", Program: "prog"}, err)
}
