package macro

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestNames(t *testing.T) {
	file := New("outage-length")
	for _, c := range [][2]string{
		{"kernel-never-duplicates", `\OutageLengthKernelNeverDuplicates`},
		{"budget 16", `\OutageLengthBudgetOneSix`},
		{"café", `\OutageLengthCafe`},
		{"a.b", `\OutageLengthAB`},
		{"a-b", `\OutageLengthABAgain`},
		{"a_b", `\OutageLengthABAgainTwo`},
		{"日本", `\OutageLengthValue`},
	} {
		assert.Equal(t, c[1], file.Define(c[0], "1", ""))
	}
}

func TestDefinitions(t *testing.T) {
	file := New("%")
	file.Define("n", "−1,536.5", "first\n\\second")
	file.Define("t", "a_b, c", "")
	assert.Equal(t, "\\newcommand{\\StudyN}{\\ensuremath{-}1{,}536.5} % first \\second\n\\newcommand{\\StudyT}{a\\_b, c}\n", file.String())
}

func TestEveryCommandIsLettersAndNew(t *testing.T) {
	word := rapid.OneOf(rapid.SampledFrom([]string{"a", "again", "two", "2", "-"}), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		file, seen := New("s"), map[string]bool{}
		for _, words := range rapid.SliceOf(rapid.SliceOfN(word, 0, 3)).Draw(t, "names") {
			command := file.Define(strings.Join(words, " "), "1", "")
			assert.Regexp(t, `^\\S[A-Za-z]+$`, command)
			assert.False(t, seen[command], command)
			seen[command] = true
		}
	})
}
