//go:build tlc

package tla

import (
	"encoding/json"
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
