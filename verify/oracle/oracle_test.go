package oracle_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func judge(t *testing.T, scenario string, setup world.Setup) verdict.Verdict {
	t.Helper()
	s, err := scenarios.Find(scenario)
	require.NoError(t, err)
	run, err := s.Simulate(setup)
	require.NoError(t, err)
	judged, err := oracle.Judge(run)
	require.NoError(t, err)
	return judged
}

func TestASearchedRunIsReadAndJudgedWithNoScenarioAtHand(t *testing.T) {
	for _, s := range scenarios.All() {
		for _, empty := range s.Events {
			_, err := trace.ParseLines(trace.Trace{{Body: empty}}.AppendLines(nil)) //nolint:staticcheck // programs of a release call it
			require.NoError(t, err, s.Name)
		}
		for seed := range uint32(5) {
			setup := world.Setup{Searching: true, Seed: seed}
			run, err := s.Simulate(setup)
			require.NoError(t, err)
			want, err := s.Judge(run)
			require.NoError(t, err)
			read, err := trace.ParseLines(run.AppendLines(nil)) //nolint:staticcheck // the same
			require.NoError(t, err)
			assert.Equal(t, run.Digest(), read.Digest(), s.Name)
			got, err := oracle.Judge(read)
			require.NoError(t, err)
			require.NoError(t, s.HoldToSpecs(setup, run, &want))
			require.NoError(t, s.HoldToSpecs(setup, read, &got))
			assert.Equal(t, want, got, s.Name)
		}
	}
}

func TestNoJudgePassesAnEventThatItCannotRead(t *testing.T) {
	s, err := scenarios.Find("amendment")
	require.NoError(t, err)
	var run trace.Trace
	at := -1
	for seed := uint32(0); at < 0; seed++ {
		require.Less(t, seed, uint32(100), "no run gives an account")
		run, err = s.Simulate(world.Setup{Searching: true, Seed: seed})
		require.NoError(t, err)
		at = slices.IndexFunc(run, func(e trace.Event) bool { return e.Body.Kind() == "work_account" })
	}
	written, err := json.Marshal(run)
	require.NoError(t, err)
	var read trace.Trace
	require.NoError(t, json.Unmarshal(written, &read))
	require.NoError(t, json.Unmarshal(bytes.Replace(run[at].AppendJSON(nil), []byte(`"records":`), []byte(`"records":9`), 1), &read[at]))

	judged, err := s.Judge(read)
	require.NoError(t, err)
	_, violated := judged.Violated("true-report")
	assert.True(t, violated, "the account claims too many records")
	_, err = s.Judges.Judge(read)
	assert.ErrorContains(t, err, "was read without its type")
}

func TestEveryScenarioHasARubricThatItsVerdictsFit(t *testing.T) {
	for _, scenario := range scenarios.All() {
		rubric, err := oracle.Rubric(scenario.Name)
		require.NoError(t, err)
		judged := judge(t, scenario.Name, world.Setup{Seed: 1})
		assert.Len(t, judged.Metrics, len(rubric.Metrics), scenario.Name)
		assert.Empty(t, judged.Violations, scenario.Name)
		assert.Empty(t, judged.Skipped, scenario.Name)
		for _, assumption := range scenario.Assumptions {
			_, known := oracle.Target(string(assumption))
			assert.True(t, known, assumption)
		}
	}
}

func TestInvariantsAboutRecordsThatAreNotKeptAreSkipped(t *testing.T) {
	judged := judge(t, "contention", world.Setup{Seed: 1, Controller: scenarios.All()[0].Controllers[1]})
	assert.Empty(t, judged.Violations)
	assert.Equal(t, []verdict.Invariant{verdict.IntentFirst, verdict.LoserStops, verdict.LoserSuperseded, "sound-admission"}, judged.Skipped)
}

// An idler sends nothing. It ends at once, or when it is told to.
type idler struct{ patient bool }

func (i idler) Step(in kernel.Input, out *kernel.Commands) {
	if !i.patient || in.Signal.Type == kernel.RetireSignal {
		out.Status.Stage = kernel.Ended
	}
}

func TestDoingNothingDoesNotPass(t *testing.T) {
	for _, machine := range []idler{{patient: false}, {patient: true}} {
		controller := world.Controller{Name: "idler", New: func(world.Assignment) kernel.Machine { return machine }}
		judged := judge(t, "authority", world.Setup{Seed: 1, Controller: controller})
		_, violated := judged.Violated(verdict.ValidCompletes)
		assert.True(t, violated, "violations: %v", judged.Violations)
	}
}

func TestATraceThatDoesNotSayHowToJudgeItHasNoVerdict(t *testing.T) {
	for want, run := range map[string]trace.Trace{
		"empty":          nil,
		"not with begin": {{Body: &trace.End{}}},
		"format 99":      {{Body: &trace.Begin{Format: 99, Scenario: "mission"}}},
		`"weather"`:      {{Body: &trace.Begin{Format: trace.Format, Scenario: "weather"}}},
	} {
		_, err := oracle.Judge(run)
		assert.ErrorContains(t, err, want)
	}
}

func TestNoShuffledOrCutTraceCrashesTheOracle(t *testing.T) {
	for _, scenario := range scenarios.All() {
		honest := honest(t, scenario.Name, 0).Trace
		t.Run(scenario.Name, rapid.MakeCheck(func(t *rapid.T) {
			run := slices.Clone(honest)
			place := func() int { return rapid.IntRange(1, len(run)-1).Draw(t, "place") }
			for range rapid.IntRange(1, 4).Draw(t, "edits") {
				if from, to := place(), place(); rapid.Bool().Draw(t, "copy") {
					run = slices.Insert(run, to, run[from])
				} else if len(run) > 2*max(from, to) {
					run = slices.Delete(run, min(from, to), max(from, to))
				}
			}
			_, err := oracle.Judge(run)
			require.NoError(t, err)
		}))
	}
}
