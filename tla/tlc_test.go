//go:build tlc

package tla

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var record = flag.Bool("record", false, "run TLC on each configuration whose recorded result is missing or stale, and keep what it finds")

func TestTLCGivesItsRecordedResults(t *testing.T) {
	tlc, err := FindTLC()
	require.NoError(t, err)
	for _, folder := range folders {
		kept := records{Version: recordsVersion, Results: map[string]Recorded{}}
		for _, c := range configurationsOf(t, folder) {
			if *record && c.Recorded != nil {
				kept.Results[c.Name] = *c.Recorded
				continue
			}
			t.Run(filepath.Base(folder)+":"+c.Name, func(t *testing.T) {
				result, err := tlc.Check(t.Context(), c.Files)
				require.NoError(t, err)
				kept.Results[c.Name] = Recorded{Summary: result.Summary, Checker: result.Checker, Digest: c.Files.digest()}
				assert.Equal(t, c.Expected != Holds, len(result.Counterexample) > 0)
				if !*record {
					require.NotNil(t, c.Recorded, "stale: run `make tlc-record`")
					assert.Equal(t, c.Recorded.Summary, result.Summary)
				}
			})
		}
		if *record {
			text, err := json.MarshalIndent(kept, "", "  ")
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(folder, recordsFile), append(text, '\n'), 0o644))
		}
	}
}

func TestTLCsRefusalOfASpecIsBadInput(t *testing.T) {
	tlc, err := FindTLC()
	require.NoError(t, err)
	for line, config := range map[string]string{
		`Start == x \in Nat`:                   "INIT Start NEXT Stay",
		`VARIABLE y`:                           "INIT Init NEXT Stay",
		`Text == x = "a"`:                      "INIT Init NEXT Stay INVARIANT Text",
		`P == \EE y : x = y`:                   "INIT Init NEXT Stay PROPERTY P",
		`Next == x' = 2147483647 + 1`:          "INIT Init NEXT Next",
		`Next == x' = SUBSET {1} \X {2}`:       "INIT Init NEXT Next",
		`Next == x' \in [1..30 -> SUBSET Nat]`: "INIT Init NEXT Next",
		``:                                     "INIT Init NEXT Stay NEXT Stay",
	} {
		_, err := tlc.Check(t.Context(), small(line, config))
		require.ErrorContains(t, err, "TLC says", line)
		assert.NotErrorIs(t, err, ErrNoVerdict, line)
	}
}

var specs = flag.Uint64("specs", 100, "how many generated specs to give to both checkers")

func TestTLCAgreesOnGeneratedSpecs(t *testing.T) {
	tlc, err := FindTLC()
	require.NoError(t, err)
	verdicts := map[Verdict]int{}
	for seed := range *specs {
		files := generated(seed, 4)
		found := check(t, files)
		reference, err := tlc.Check(t.Context(), files)
		if err != nil && !errors.Is(err, ErrNoVerdict) {
			t.Logf("seed %d: %.200v", seed, err) // it takes no tautology, for one
			continue
		}
		require.NoError(t, err)
		verdicts[reference.Violated]++
		assert.True(t, Recorded{Summary: reference.Summary}.agrees(found.Summary), "seed %d: TLC %v, embedded %v\n%s", seed, reference.Summary, found.Summary, files.Spec.Text)
	}
	t.Log(verdicts)
	assert.Greater(t, min(verdicts[Holds], verdicts["P"]), int(*specs/8), "too few of one verdict were compared")
}
