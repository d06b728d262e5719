package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func sampleOf(values ...int64) *Sample {
	var s Sample
	for _, value := range values {
		s.Add(value)
	}
	return &s
}

// Student's own example: extra sleep under two drugs, in tenths of an hour.
func TestStudentOnTheSleepData(t *testing.T) {
	got := sampleOf(12, 24, 13, 13, 0, 10, 18, 8, 46, 14).Difference(false).Divided(10)
	assert.InDelta(t, 1.58, got.Mean, 1e-9)
	assert.InDelta(t, 0.7001142, got.Low, 1e-6)
	assert.InDelta(t, 2.4598858, got.High, 1e-6)
	assert.Empty(t, got.Absence)
}

func trials(count int, usual int64, others ...int64) *Sample {
	s := sampleOf(append(slices.Repeat([]int64{usual}, count-len(others)), others...)...)
	s.Trials = true
	return s
}

func assertInterval(t *testing.T, low, high float64, got Estimate) {
	t.Helper()
	assert.Empty(t, got.Absence)
	assert.InDeltaSlice(t, []float64{low, high}, []float64{got.Low, got.High}, 5e-5)
}

func TestSharesGetWilsonsInterval(t *testing.T) {
	assertInterval(t, 0.2366, 0.7634, trials(10, 0, 1, 1, 1, 1, 1).Interval(true))
	assertInterval(t, 0, 0.0038, trials(1000, 0).Interval(true))
	assertInterval(t, 0.9962, 1, trials(1000, 1).Interval(true))
	assertInterval(t, -math.Log(0.95)/10, 0.4042, trials(10, 0, 1).Interval(true))
}

// The exact two-sided p of k pairs that all differ one way is 2^(1-k), which passes 0.05 at six.
func TestFewPairsThatDifferShowNoDifference(t *testing.T) {
	assertInterval(t, -0.0072, 0.0857, trials(100, 0, 1, 1, 1, 1).Difference(true))
	for pairs := range 7 {
		assert.Equal(t, pairs == 6, trials(100, 0, slices.Repeat([]int64{1}, pairs)...).Difference(true).Low > 0, pairs)
	}
	assert.Negative(t, trials(100, 0, 5, 5, 5, 5, 5).Difference(false).Low)
}

func TestNoIntervalWithoutVariation(t *testing.T) {
	assert.Equal(t, Estimate{Mean: 1, Low: 1, High: 1, Absence: Constant}, sampleOf(1, 1, 1).Interval(true))
	assert.Equal(t, Estimate{Mean: 7, Low: 7, High: 7, Absence: OneSeed}, sampleOf(7).Interval(false))
	assert.Equal(t, Estimate{Absence: NoVariation}, trials(1000, 0).Interval(false))
}

func TestMergedSamplesAgreeWithTwoPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64Range(1e9, 1e9+1000), 2, 200).Draw(t, "values")
		cut := rapid.IntRange(1, len(values)-1).Draw(t, "cut")
		merged := sampleOf(values[:cut]...)
		merged.Merge(*sampleOf(values[cut:]...))
		whole := sampleOf(values...)
		assert.Equal(t, [2]int64{whole.atMin, whole.atMax}, [2]int64{merged.atMin, merged.atMax})
		floats := make([]float64, len(values))
		for i, value := range values {
			floats[i] = float64(value)
		}
		mean, deviation := stat.MeanStdDev(floats, nil)
		assert.InDelta(t, mean, merged.Mean(), 1e-5)
		assert.InDelta(t, deviation, math.Sqrt(merged.squares/float64(len(values)-1)), 1e-4)
		assert.Equal(t, deviation == 0, merged.Constant())
	})
}
