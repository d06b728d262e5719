package tla

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// folders hold the project's configurations, and small ones that cover the subset.
var folders = []string{".", "testdata/agreement"}

func configurationsOf(t testing.TB, folder string) []Configuration {
	t.Helper()
	configurations, err := configurationsIn(os.DirFS(folder))
	require.NoError(t, err)
	require.NotEmpty(t, configurations)
	return configurations
}

func check(t testing.TB, files Files) Result {
	t.Helper()
	model, err := Compile(files)
	require.NoError(t, err)
	result, err := model.Check(t.Context(), Options{})
	require.NoError(t, err)
	return result
}

func TestEmbeddedCheckerAgreesWithRecordedTLC(t *testing.T) {
	t.Log("TLC was not run: the embedded checker is held to its recorded results, and `make tlc` runs it")
	for _, folder := range folders {
		for _, c := range configurationsOf(t, folder) {
			t.Run(c.Name, func(t *testing.T) {
				result := check(t, c.Files)
				assert.Equal(t, c.Expected, result.Violated)
				require.NotNil(t, c.Recorded, "not cross-checked: run `make tlc-record`")
				assert.True(t, c.Recorded.agrees(result.Summary), "TLC %#v\nembedded %#v", c.Recorded.Summary, result.Summary)
			})
		}
	}
}

func TestRecordedCountsAreThePublishedOnes(t *testing.T) {
	published := map[string]Summary{
		"Supersession":       {Distinct: 260, Generated: 761, Depth: 17},
		"Supersession-three": {Distinct: 4920, Generated: 21481, Depth: 25},
		"Supersession-four":  {Distinct: 89104, Generated: 523969, Depth: 33},
	}
	recorded, err := recordsIn(project)
	require.NoError(t, err)
	for name, want := range published {
		assert.Equal(t, want, recorded.Results[name].Summary, name)
	}
}

func TestRecordOfOtherFilesIsNoAgreement(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, project))
	edited := Supersession().Text + "\nan edit"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "Supersession.tla"), []byte(edited), 0o600))
	for _, c := range configurationsOf(t, folder) {
		assert.Equal(t, c.Files.Spec.Text == edited || c.Files.Spec.Name == "Refinement.tla", c.Recorded == nil, c.Name)
	}
}

func TestAgreementNeedsVerdictAndCounts(t *testing.T) {
	tlc := Recorded{Summary: Summary{Distinct: 2, Generated: 3, Depth: 2}}
	assert.True(t, tlc.agrees(tlc.Summary))
	assert.False(t, tlc.agrees(Summary{Distinct: 2, Generated: 4, Depth: 2}))
	assert.False(t, tlc.agrees(Summary{Distinct: 2, Generated: 3, Depth: 2, Violated: Deadlock}))
}

// BenchmarkFourProposals checks safety and liveness with each checker in turn.
func BenchmarkFourProposals(b *testing.B) {
	files, err := ReadFiles("Supersession.tla", "Supersession-four.cfg")
	require.NoError(b, err)
	var embeddedSeconds float64
	b.Run("embedded", func(b *testing.B) {
		for b.Loop() {
			require.Equal(b, 89104, check(b, files).Distinct)
		}
		embeddedSeconds = b.Elapsed().Seconds() / float64(b.N)
	})
	b.Run("tlc", func(b *testing.B) {
		tlc, err := FindTLC()
		if err != nil {
			b.Skip(err)
		}
		for b.Loop() {
			result, err := tlc.Check(b.Context(), files)
			require.NoError(b, err)
			require.Equal(b, 89104, result.Distinct)
		}
		if embeddedSeconds > 0 {
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/embeddedSeconds, "x-embedded")
		}
	})
}
