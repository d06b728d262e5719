package timeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

func TestTheStoryOfATaskSaysHowItsWorkChanged(t *testing.T) {
	for _, c := range []struct {
		scenario, name string
		says           []string
	}{
		{"amendment", "contradictory", []string{
			"add pin (pin [7 8] to table 2)",
			"change-2 (amendment) is made in revision 2, and recomputes seating, place-cards",
			"change-3 is refused, as contradiction: pin, second-pin",
		}},
		{"continuation", "essential_audio", []string{
			"plays 4 frames and 16000 samples",
			"loses the sink",
			"retained preview-1, preview-2, preview-3; done mix; paused play; waiting album, save",
		}},
		{"retained", "left_across", []string{"retain right from twin/right/2", "fold(13 from left, 11 from retained right)"}},
	} {
		scenario, err := scenarios.Find(c.scenario)
		require.NoError(t, err)
		run, err := scenario.Simulate(world.Setup{Case: c.name})
		require.NoError(t, err)
		story := timeline.Tell(run).String()
		for _, sentence := range c.says {
			assert.Contains(t, story, sentence)
		}
		assert.NotContains(t, story, "work_", "a record has no sentence")
	}
}
