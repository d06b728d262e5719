package planning

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// searchedRuns makes runs of three gates each, under random faults.
func searchedRuns(t testing.TB, count uint32) (runs []trace.Trace) {
	t.Helper()
	scenario := Scenario()
	for seed := range count {
		setup := scenario.Resolve(world.Setup{Searching: true, Seed: seed, Params: world.Params{rowCount: 3, gateEvery: 1}})
		surface := scenario.Surface(&setup)
		setup.Rules = faults.Random(sim.Seed(seed), &surface)
		run, err := scenario.Simulate(setup)
		require.NoError(t, err)
		runs = append(runs, run)
	}
	return runs
}

func firstDeparture(t testing.TB, spec world.Spec, runs ...trace.Trace) *verdict.Violation {
	t.Helper()
	for _, run := range runs {
		found, err := spec.Check(&world.Setup{}, run)
		if found != nil {
			return found
		} else if err != nil {
			require.ErrorIs(t, err, world.ErrNoStep)
		}
	}
	return nil
}

func TestTheKernelFollowsPromotionAndNeedsEveryAction(t *testing.T) {
	runs := searchedRuns(t, 150)
	require.Nil(t, firstDeparture(t, Spec(tla.Promotion()), runs...))
	for _, action := range strings.Fields("Enter Exit Offer Count Withhold Win Lose Stamp Rule Mislead Swap Rival Keep") {
		source := tla.Promotion()
		definition := regexp.MustCompile(`(?ms)^(` + action + `(\(\w+\))? ==).*?\n\n`)
		require.Regexp(t, definition, source.Text)
		source.Text = definition.ReplaceAllString(source.Text, "$1 FALSE\n\n")
		if found := firstDeparture(t, Spec(source), runs...); assert.NotNil(t, found, action) {
			assert.Contains(t, found.Detail, "no action of Promotion.tla takes")
		}
	}
}

// A step that was allowed once must not let another through, so the same spec sees the true run first.
func TestNoStepOfAPromotionCanBeLeftOutOrRepeated(t *testing.T) {
	run, err := Scenario().Simulate(world.Setup{Params: world.Params{rowCount: 2, gateEvery: 1}})
	require.NoError(t, err)
	spec, tried := Spec(tla.Promotion()), 0
	require.Nil(t, firstDeparture(t, spec, run))
	for i, event := range run {
		if concernsPromotion(event) {
			tried++
			assert.NotNil(t, firstDeparture(t, spec, slices.Delete(slices.Clone(run), i, i+1)), "%+v", event.Body)
		}
		record, ok := event.Body.(*trace.Append)
		if ok && slices.Contains([]trace.RecordType{"plan_offer", "plan_ruling", "plan_swapped", "plan_stamp"}, record.Type) {
			assert.NotNil(t, firstDeparture(t, spec, slices.Insert(slices.Clone(run), i, event)), "%s twice", record.Type)
		}
		if ok && record.Type == "plan_stamp" {
			break
		}
	}
	assert.Equal(t, 13, tried)
}

func BenchmarkPromotionAgainstTheJudge(b *testing.B) {
	runs, scenario := searchedRuns(b, 200), Scenario()
	b.Run("conformance", func(b *testing.B) {
		for b.Loop() {
			firstDeparture(b, scenario.Specs[0], runs...)
		}
	})
	b.Run("judge", func(b *testing.B) {
		for b.Loop() {
			for _, run := range runs {
				_, err := scenario.Judge(run)
				require.NoError(b, err)
			}
		}
	})
}
