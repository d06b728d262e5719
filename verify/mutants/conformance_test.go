//go:build soak

package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPromotionCatchesMutants(t *testing.T) {
	t.Chdir("../..")
	for _, name := range []string{
		"plan-promotion-on-one-approval", "plan-approval-of-another-candidate", "plan-one-person-decides-twice",
		"plan-overtaken-gate-promotes", "plan-stamp-before-archive",
	} {
		t.Run(name, func(t *testing.T) {
			mutants, err := load(name)
			require.NoError(t, err)
			sources, err := mutants[0].sources()
			require.NoError(t, err)
			l := lab{dir: t.TempDir()}
			program := filepath.Join(l.dir, "mutant")
			require.NoError(t, l.build(t.Context(), program, sources))
			output, _, err := finds(t.Context(), program, "check", "plan", "--json", "--out", l.dir,
				"--waive", "dual-approval,accepted-untouched,promotion-agrees,plan-advances")
			require.NoError(t, err)
			var checked struct {
				Violated []string `json:"violated"`
			}
			require.NoError(t, json.Unmarshal(output, &checked))
			assert.Contains(t, checked.Violated, "conformance")
		})
	}
}
