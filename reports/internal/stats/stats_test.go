package stats

import (
	"math"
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
	got := sampleOf(12, 24, 13, 13, 0, 10, 18, 8, 46, 14).Student().Divided(10)
	assert.InDelta(t, 1.58, got.Mean, 1e-9)
	assert.InDelta(t, 0.7001142, got.Low, 1e-6)
	assert.InDelta(t, 2.4598858, got.High, 1e-6)
	assert.Empty(t, got.Absence)
}

func TestSharesGetWilsonsInterval(t *testing.T) {
	got := sampleOf(1, 0, 0, 0, 0, 0, 0, 0, 0, 0).Interval()
	assert.InDelta(t, 0.1, got.Mean, 1e-9)
	assert.InDelta(t, 0.0179, got.Low, 1e-4)
	assert.InDelta(t, 0.4042, got.High, 1e-4)
	assert.Equal(t, sampleOf(0, 1, 2).Student(), sampleOf(0, 1, 2).Interval())
}

func TestNoIntervalWithoutVariation(t *testing.T) {
	assert.Equal(t, Estimate{Mean: 7, Low: 7, High: 7, Absence: Constant}, sampleOf(7, 7, 7).Interval())
	assert.Equal(t, Estimate{Mean: 7, Low: 7, High: 7, Absence: OneSeed}, sampleOf(7).Interval())
}

func TestMergedSamplesAgreeWithTwoPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64Range(1e9, 1e9+1000), 2, 200).Draw(t, "values")
		cut := rapid.IntRange(1, len(values)-1).Draw(t, "cut")
		merged := sampleOf(values[:cut]...)
		merged.Merge(*sampleOf(values[cut:]...))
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
