//go:build soak

package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/mutants/internal/overlay"
)

func TestExploreCatchesMutants(t *testing.T) {
	t.Chdir("../..")
	for _, c := range []struct{ mutant, flags, violated string }{
		{"transition-no-fence", "", "conformance"},
		{"kernel-latest-head-is-winner", "--losses 0 --epochs 2", "loser-superseded"},
		{"kernel-lineage-reads-the-head", "--losses 0 --epochs 2", "eventually-closed"},
		{"kernel-lineage-reads-the-head", "--proposals 1 --epochs 2", "eventually-closed"},
		{"transition-residual-unlisted", "--irreversible", "no-orphans"},
		{"transition-undo-stops-at-irreversible", "--irreversible", "no-orphans"},
		{"transition-commit-past-expiry", "--proposals 1 --losses 1 --expiry", "owner-authority"},
		{"transition-commit-past-expiry", "--proposals 1 --losses 1 --expiry --journal-faults", "owner-authority"},
		{"transition-commit-after-withdrawal", "--proposals 1 --withdrawals --journal-faults", "loser-stops"},
		{"transition-close-skips-seal", "--notices", "no-blind-retry"},
		{"kernel-refused-swap-is-loss", "", "loser-superseded"},
		{"kernel-not-yet-never-repeated", "--losses 0", "eventually-closed"},
		{"kernel-lost-load-not-repeated", "--proposals 1 --losses 2 --journal-faults", "eventually-closed"},
	} {
		t.Run(c.mutant, func(t *testing.T) {
			mutants, err := load(c.mutant)
			require.NoError(t, err)
			sources, err := mutants[0].sources()
			require.NoError(t, err)
			l := lab{dir: t.TempDir()}
			program := filepath.Join(l.dir, "mutant")
			require.NoError(t, l.build(t.Context(), program, sources))
			catches := func(args ...string) []byte {
				output, found, err := finds(t.Context(), program, args...)
				require.NoError(t, err)
				require.True(t, found, "%s", output)
				return output
			}

			var explored struct {
				Violated    string `json:"violated"`
				FailureFile string `json:"failure_file"`
			}
			require.NoError(t, json.Unmarshal(catches(append(strings.Fields("explore --json "+c.flags), "--out", l.dir)...), &explored))
			assert.Equal(t, c.violated, explored.Violated)
			assert.Contains(t, string(catches("replay", explored.FailureFile)), "reproduced: "+c.violated)

			if strings.Contains(c.flags, "--epochs") || strings.Contains(c.flags, "--irreversible") {
				output, found, err := finds(t.Context(), program, "explore", "--out", l.dir)
				require.NoError(t, err)
				assert.False(t, found, "one epoch and the plain plan show it too: %s", output)
			}
			if c.violated == "conformance" {
				var checked struct {
					Violated []string `json:"violated"`
				}
				require.NoError(t, json.Unmarshal(catches("check", "--json", "--out", l.dir), &checked))
				assert.Contains(t, checked.Violated, "conformance")
			}
		})
	}
}

// The explorer's own test compares it with a naive one, and its wider scopes with
// its narrower. Here that test is built with each bug that a transition can have.
func TestExploreAgreesWithTheNaiveExplorerOnEveryMutant(t *testing.T) {
	t.Chdir("../..")
	mutants, err := load("*")
	require.NoError(t, err)
	for _, m := range mutants {
		if !slices.ContainsFunc([]string{"transition-", "kernel-"}, func(prefix string) bool { return strings.HasPrefix(m.Name, prefix) }) {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			sources, err := m.sources()
			require.NoError(t, err)
			file, err := overlay.Write(t.TempDir(), sources)
			require.NoError(t, err)
			test := exec.CommandContext(t.Context(), "go", "test", "-overlay", file, "-vet=off", "-timeout", "3m", "-v", "-run", "^TestExplorerAgreesWithTheNaiveOne$", "./verify/explore")
			output, err := test.CombinedOutput()
			require.NoError(t, err, "%s", output)
			summary := regexp.MustCompile(`violated in \d+ scopes|no verdict in .*`).FindAll(output, -1)
			require.NotNil(t, summary, "%s", output)
			t.Logf("%s", summary)
		})
	}
}
