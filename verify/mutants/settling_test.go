//go:build soak

package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With every invariant waived, conformance alone catches these bugs of kernel/settle.go.
func TestSettlingCatchesMutants(t *testing.T) {
	t.Chdir("../..")
	const invariants = "stable-effect,no-orphans,true-ending,eventually-closed,valid-completes,heeds-throttling"
	for _, name := range []string{
		"doubt-too-soon", "deadline-ignored", "delay-not-waited-out", "early-absent-believed", "life-from-latest-intent", "life-ignores-delay", "lookup-age-ignored",
	} {
		t.Run(name, func(t *testing.T) {
			mutants, err := load("promises-" + name)
			require.NoError(t, err)
			sources, err := mutants[0].sources()
			require.NoError(t, err)
			l := lab{dir: t.TempDir()}
			program := filepath.Join(l.dir, "mutant")
			require.NoError(t, l.build(t.Context(), program, sources))
			output, found, err := finds(t.Context(), program, "check", mutants[0].Scenario, "--waive", invariants, "--runs", "20000", "--json", "--out", l.dir)
			require.NoError(t, err)
			require.True(t, found, "%s", output)
			var checked struct {
				Violated []string `json:"violated"`
			}
			require.NoError(t, json.Unmarshal(output, &checked))
			assert.Equal(t, []string{"conformance"}, checked.Violated)
		})
	}
}
