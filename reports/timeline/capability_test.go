package timeline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

func TestEachFaultOfACapabilityIsToldWithItsRefusal(t *testing.T) {
	told := map[string][]string{
		"none":             {"lists no record", "256 of 256 cases pass", "and gets 100", "task-2: the need is met"},
		"truncated_memory": {"loses the last byte", "serves 50 bytes", "refused for wrong_length", "an empty catalogue"},
		"one_wrong_input":  {"wrong on one input", "255 of 256 cases pass, so it fails for wrong_answer"},
		"wrong_review":     {"when asked about", "refused for wrong_review"},
		"stale_memory":     {"has a record expire", " until ", "task-2: the need is refused for stale_record"},
	}
	scenario, err := scenarios.Find("capability")
	require.NoError(t, err)
	for _, fault := range scenario.Faults {
		run, err := scenario.Simulate(world.Setup{Rules: fault.Rules(nil)})
		require.NoError(t, err)
		story := strings.Join(timeline.Of(scenario).Sentences(run), "\n")
		assert.NotContains(t, story, "suffers", fault.Name)
		for _, phrase := range told[fault.Name] {
			assert.Contains(t, story, phrase, fault.Name)
		}
	}
}
