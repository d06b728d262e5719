package search_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

const lostReply = `format: 1
violates: stable-effect
scenario: mission
controller: minimal
seed: 10
faults:
  - {do: drop, what: reply, op: reserve, from: budget, to: recruit-1, nth: 1}
params: {phases: 10}
choices: {unused: [1]}
demand: burst
`

func replayText(t *testing.T, text string) (*search.Replay, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "failure.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return search.ReplayFile(path, search.Plugins{})
}

func edited(changes ...string) string { return strings.NewReplacer(changes...).Replace(lostReply) }

// TestSavedFailures holds the kernel to every schedule that once showed a bug, and
// the oracle to every one that shows a weak controller or a broken assumption.
func TestSavedFailures(t *testing.T) {
	for _, status := range []search.Status{search.Fixed, search.Reproduced} {
		replays, err := search.ReplayCorpus(filepath.Join("testdata", string(status)), search.Plugins{})
		require.NoError(t, err)
		require.NotEmpty(t, replays)
		for _, replay := range replays {
			assert.Equal(t, status, replay.Status, "%s: %v%v", replay.File, replay.Causes, replay.Violations)
			_, violated := (&verdict.Verdict{Violations: replay.Violations}).Violated(replay.Failure.Violates)
			assert.Equal(t, status == search.Reproduced, violated, replay.File)
		}
	}
}

func TestAFileAsPeopleSaveItIsTheSameFailure(t *testing.T) {
	clean, err := replayText(t, lostReply)
	require.NoError(t, err)
	require.Equal(t, search.Reproduced, clean.Status)
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+lostReply)))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + lostReply,
		"UTF-16":          string(wide),
		"CRLF":            edited("\n", "\r\n"),
		"a tab":           edited("  - ", "\t- "),
		"no-break spaces": edited(" ", "\u00a0"),
		"an exponent":     edited("seed: 10", "seed: 1e1"),
		"leading zeros":   edited("10", "010"),
		"capitals":        edited("mission", "Mission", "do: drop", "Do: Drop"),
		"document marker": "---\n" + lostReply,
		"as saved":        string(clean.Failure.Marshal()),
	} {
		replay, err := replayText(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, clean.Trace.Digest(), replay.Trace.Digest(), name)
	}
}

func TestABadFileNamesItsLineAndCause(t *testing.T) {
	for want, text := range map[string]string{
		`failure.yaml:5: "1.5" is not a whole number`: edited("seed: 10", "seed: 1.5"),
		"number from 0 to 4294967295":                 edited("seed: 10", "seed: -1"),
		`failure.yaml:5: unknown key "sead"`:          edited("seed", "sead"),
		`failure.yaml:7: key "op" is given twice`:     edited("nth: 1", "op: swap"),
		"failure.yaml:7: delay needs a length":        edited("drop", "delay"),
		`failure.yaml:9: "x" is not a choice`:         edited("[1]", "[x]"),
		`failure.yaml:11: unknown key "too"`:          lostReply + "moves: [{do: start, too: budget}]\n",
		`needs "violates"`:                            edited("violates: stable-effect\n", ""),
		"not a failure file":                          "name: a study\n",
		"is empty":                                    "",
		"limit of 4 MiB":                              lostReply + strings.Repeat("# padding\n", 500_000),
	} {
		_, err := replayText(t, text)
		assert.ErrorContains(t, err, want, want)
	}
}

func TestAFailureIsFixedOnlyIfItRunsAsSaved(t *testing.T) {
	fixed := edited("minimal", "morphogenesis", "choices: {unused: [1]}\n", "")
	replay, err := replayText(t, fixed)
	require.NoError(t, err)
	require.Equal(t, search.Fixed, replay.Status, replay.Causes)

	for cause, text := range map[string]string{
		"never fired":                  strings.Replace(fixed, "nth: 1", "nth: 9", 1),
		"the file is of version 2":     strings.Replace(fixed, "format: 1", "format: 2\nnovelty: 1", 1),
		`unknown scenario "gone"`:      strings.Replace(fixed, "mission", "gone", 1),
		`unknown controller "gone"`:    strings.Replace(fixed, "morphogenesis", "gone", 1),
		`unknown param "gone"`:         strings.Replace(fixed, "phases", "gone", 1),
		`unknown process "gone"`:       strings.Replace(fixed, "budget", "gone", 1),
		`"gone" is not checked`:        strings.Replace(fixed, "stable-effect", "gone", 1),
		`choices "gone" are no longer`: fixed + "choices: {gone: [1]}\n",
		"the move cannot be made":      fixed + "moves: [{do: start, to: gone}]\n",
	} {
		replay, err := replayText(t, text)
		require.NoError(t, err, cause)
		want := search.Stale
		if strings.Contains(cause, "scenario") || strings.Contains(cause, "controller") {
			want = search.Unavailable
		}
		assert.Equal(t, want, replay.Status, cause)
		assert.Contains(t, strings.Join(replay.Causes, "\n"), cause)
	}
}

func TestCaptureKeepsMovesAndAFixedFixture(t *testing.T) {
	o := options(t, "contention", "")
	setup := world.Setup{Break: world.ConditionalWrites, Moves: []sim.Move{{Do: sim.Start, To: "budget"}, {Do: sim.Wait, Until: 3}}}
	captured, err := search.Capture(o.Scenario, setup, verdict.OneSuccessor)
	require.NoError(t, err)
	require.NoError(t, captured.Save(t.TempDir()))
	again, err := search.ReplayFile(captured.File, search.Plugins{})
	require.NoError(t, err)
	assert.Equal(t, setup.Moves, again.Failure.Moves)
	assert.True(t, again.Failure.FixedFixture)
	assert.Equal(t, captured.Trace.Digest(), again.Trace.Digest())

	_, err = search.Capture(o.Scenario, world.Setup{}, verdict.OneSuccessor)
	assert.ErrorContains(t, err, "did not violate")
}

func TestAnAliasStandsForItsValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aliases.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`
format: 1
violates: stable-effect
scenario: &s mission
controller: minimal
detail: *s
seed: &7 2
params: {phases: *7}
choices: {a: [*7], b: &list [3], c: *list}
faults:
  - &crash {do: crash, who: &victim recruit-1, at: 3001}
  - {do: pause, who: *victim, at: *7, for: *7}
  - *crash
`), 0o666))
	f, err := search.ReadFailure(path)
	require.NoError(t, err)
	assert.Equal(t, "mission", f.Detail)
	assert.EqualValues(t, 2, f.Params["phases"])
	assert.EqualValues(t, map[string][]uint64{"a": {2}, "b": {3}, "c": {3}}, f.Choices)
	require.Len(t, f.Faults, 3)
	assert.Equal(t, "{do: pause, who: recruit-1, at: 2, for: 2}", f.Faults[1].String())
	assert.Equal(t, f.Faults[0], f.Faults[2])
}
