package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

// A population gives a usual value, except at some rate.
type population struct {
	name     string
	usual    int64
	rare     func(*rand.Rand) int64
	rareMean float64
	estimate func(*Sample) Estimate
}

func always(value int64) func(*rand.Rand) int64 { return func(*rand.Rand) int64 { return value } }

func oneOf(values ...int64) func(*rand.Rand) int64 {
	return func(random *rand.Rand) int64 { return values[random.IntN(len(values))] }
}

func poisson(mean float64, plus int64) func(*rand.Rand) int64 {
	return func(random *rand.Rand) int64 { return plus + int64(distuv.Poisson{Lambda: mean, Src: random}.Rand()) }
}

// coverage is the share of simulated studies that are not misled: the interval holds the true mean, or is declined.
func (p population) coverage(seeds int, rate float64) float64 {
	const studies = 1500
	random := rand.New(rand.NewPCG(uint64(seeds), math.Float64bits(rate)))
	truth, misled := float64(p.usual)+rate*(p.rareMean-float64(p.usual)), 0
	for range studies {
		var s Sample
		for range seeds {
			if random.Float64() < rate {
				s.Add(p.rare(random))
			} else {
				s.Add(p.usual)
			}
		}
		s.Trials = true
		if e := p.estimate(&s); e.Absence != NoVariation && (truth < e.Low-1e-9 || truth > e.High+1e-9) {
			misled++
		}
	}
	return 1 - float64(misled)/studies
}

// least is the lowest coverage over sizes and rates, from a fifth of an event a study to one in every run.
func (p population) least() (coverage float64, at string) {
	coverage = 1
	for _, seeds := range []int{10, 32, 100, 400} {
		n := float64(seeds)
		for _, rate := range []float64{0.17 / n, 0.5 / n, 1 / n, 2 / n, 3 / n, 4.5 / n, 6 / n, 9 / n, 0.2, 0.5, 0.8, 1} {
			if p.rareMean > 10 && rate < 1 && math.Pow(rate, n) > 0.01 {
				continue // the next test has this case
			}
			if found := p.coverage(seeds, rate); found < coverage {
				coverage, at = found, fmt.Sprintf("%s: %.3f with %d seeds at a rate of %.4f", p.name, found, seeds, rate)
			}
		}
	}
	return coverage, at
}

func TestIntervalsCoverTheTrueMean(t *testing.T) {
	flag, count := func(s *Sample) Estimate { return s.Interval(true) }, func(s *Sample) Estimate { return s.Interval(false) }
	flags, counts := func(s *Sample) Estimate { return s.Difference(true) }, func(s *Sample) Estimate { return s.Difference(false) }
	for _, p := range []population{
		{"a rare event", 0, always(1), 1, flag},
		{"a rare failure", 1, always(0), 0, flag},
		{"a count of one size", 0, always(4), 4, count},
		{"a small count", 0, poisson(1, 1), 2, count},
		{"a long wait", 0, poisson(50, 0), 50, count},
		{"a rare shortfall", 8, oneOf(6, 7), 6.5, count},
		{"flags that differ one way", 0, always(1), 1, flags},
		{"flags that differ both ways", 0, oneOf(1, 1, 1, -1), 0.5, flags},
		{"counts that differ one way", 0, poisson(2, 1), 3, counts},
		{"counts that differ both ways", 0, oneOf(-5, -1, 2, 4), 0, counts},
	} {
		coverage, at := p.least()
		t.Log(at)
		assert.GreaterOrEqual(t, coverage, 0.91, at)
	}
}

// This is the limit that the manual states: a sample that holds no far value gives no sign of one.
func TestNoIntervalAllowsForAFarValueThatWasNotSeen(t *testing.T) {
	p := population{"", 0, poisson(50, 0), 50, func(s *Sample) Estimate { return s.Interval(false) }}
	assert.InDelta(t, 0.8, p.coverage(10, 0.9), 0.03)
}

func TestPlainStudentWouldFailThatTest(t *testing.T) {
	p := population{"", 0, poisson(2, 1), 3, func(s *Sample) Estimate {
		if s.Constant() {
			return s.without(NoVariation)
		}
		return s.plainStudent(Usual)
	}}
	assert.Less(t, p.coverage(100, 0.045), 0.91)
}

func TestCoverageIsNotBoughtWithWidth(t *testing.T) {
	var s Sample
	for i := range 10_000 {
		s.Add(int64(i % 10 / 9 * 4))
	}
	got, plain := s.Interval(false), s.plainStudent(Usual)
	assert.InEpsilon(t, plain.High-plain.Low, got.High-got.Low, 0.05)
}
