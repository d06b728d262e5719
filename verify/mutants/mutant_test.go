package main

import (
	"go/parser"
	"go/token"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
)

func TestEveryMutantStillApplies(t *testing.T) {
	t.Chdir("../..")
	mutants, err := choose(nil, false)
	require.NoError(t, err)
	for _, m := range mutants {
		t.Run(m.Name, func(t *testing.T) {
			_, err := scenarios.Find(m.Scenario)
			require.NoError(t, err)
			sources, err := m.sources()
			require.NoError(t, err, "the source has changed: mend %s/%s.yaml", bugsDir, m.Name)
			for file, source := range sources {
				original, err := os.ReadFile(file)
				require.NoError(t, err)
				require.NotEqual(t, string(original), source)
				_, err = parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
				require.NoError(t, err)
			}
		})
	}
}

func TestAnEditNeedsExactlyOnePlace(t *testing.T) {
	const source = "if a(x) {\n\treturn 1\n}\nif b(x) {\n\treturn 1\n}\n"
	mutated, err := (&edit{Find: "b(x) { return 1\n", Replace: "c($1) { return 2\n"}).apply(source)
	require.NoError(t, err)
	require.Equal(t, "if a(x) {\n\treturn 1\n}\nif c($1) { return 2\n}\n", mutated)

	_, err = (&edit{Find: "return 1"}).apply(source)
	require.ErrorContains(t, err, "2 places")
	_, err = (&edit{Find: "a.x."}).apply(source)
	require.ErrorContains(t, err, "0 places")
}

func TestAPatternThatMatchesNothingIsAnError(t *testing.T) {
	t.Chdir("../..")
	_, err := choose([]string{"no-such-*"}, false)
	require.ErrorContains(t, err, "no-such-*.yaml")
}
