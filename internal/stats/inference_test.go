package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A pilot is a simulated study. Each seed has a level of its own that all its
// samples share, on both sides, and the first side's are a fifth longer.
type pilot struct {
	totals     [2]Totals
	histograms [2][]Histogram
}

const seedSpread, sampleSpread, typical = 0.4, 0.3, 1000

func newPilot(random *rand.Rand, seeds int, samples func() int) (p pilot) {
	for range seeds {
		level := seedSpread * random.NormFloat64()
		for side, factor := range []float64{1.2, 1} {
			h, sum, count := Histogram{}, int64(0), int64(samples())
			for range count {
				value := int64(math.Round(factor * typical * math.Exp(level+sampleSpread*random.NormFloat64())))
				h[value], sum = h[value]+1, sum+value
			}
			t := &p.totals[side]
			t.Sums, t.Counts, t.Trials, p.histograms[side] = append(t.Sums, sum), append(t.Counts, count), true, append(p.histograms[side], h)
		}
	}
	return p
}

var allSamples = distuv.LogNormal{Mu: math.Log(typical), Sigma: math.Hypot(seedSpread, sampleSpread)}

// covered returns the share of studies with an interval in which it holds the truth.
func covered(t *testing.T, studies int, truth float64, estimate func(*rand.Rand) Estimate) float64 {
	random, given, hits := rand.New(rand.NewPCG(7, 7)), 0, 0
	for range studies {
		if e := estimate(random); e.Absence == "" {
			if given++; e.Low <= truth && truth <= e.High {
				hits++
			}
		}
	}
	assert.Greater(t, given, studies*3/4, "too few studies have an interval")
	return float64(hits) / float64(given)
}

func TestMeansOfSamplesAndTheirRatiosCover(t *testing.T) {
	mean := allSamples.Mean()
	for relation, truth := range map[Relation]float64{Alone: 1.2 * mean, Minus: 0.2 * mean, Over: 1.2} {
		for _, seeds := range []int{10, 32, 200} {
			for level, least := range map[Level]float64{0.8: 0.74, Usual: 0.89, 0.99: 0.95} {
				share := covered(t, 600, truth, func(random *rand.Rand) Estimate {
					p := newPilot(random, seeds, func() int { return 1 + random.IntN(5) })
					return Mean(p.totals[0], relation, p.totals[1], level)
				})
				t.Logf("relation %d, %d seeds, level %v: %.3f", relation, seeds, level, share)
				assert.GreaterOrEqual(t, share, least)
				assert.LessOrEqual(t, share, float64(level)+0.06)
			}
		}
	}
}

func TestQuantilesCoverThoughARunsSamplesAreAlike(t *testing.T) {
	for _, c := range []struct {
		fraction Fraction
		relation Relation
		seeds    int
		truth    float64
	}{
		{500_000, Alone, 12, 1.2 * typical}, {950_000, Alone, 80, 1.2 * allSamples.Quantile(0.95)}, {500_000, Over, 20, 1.2},
	} {
		share := covered(t, 120, c.truth, func(random *rand.Rand) Estimate {
			p := newPilot(random, c.seeds, func() int { return 8 })
			return Quantile(c.fraction, p.histograms[0], c.relation, p.histograms[1][:int(c.relation)/2*c.seeds], c.seeds, true, Usual)
		})
		t.Logf("%+v: %.3f", c, share)
		assert.GreaterOrEqual(t, share, 0.95)
	}
}

// Of 100 independent values, the 40th and the 61st bracket the median at 95%, and the 90th and the 100th bracket p95.
func TestAQuantileOfSingleValuesIsBracketedByOrderStatistics(t *testing.T) {
	var singles []Histogram
	for value := range int64(100) {
		singles = append(singles, Histogram{value + 1: 1})
	}
	for fraction, ranks := range map[Fraction][2]float64{500_000: {40, 61}, 950_000: {90, 100}} {
		low, high := newBatches(singles).bracket(fraction, 100, Usual)
		assert.Equal(t, ranks, [2]float64{low, high})
	}
}

// An outage slows every sample of its seed, so 400 samples of 20 seeds show no more of the tail than 20 would.
func TestATailThatComesFromOneSeedHasNoInterval(t *testing.T) {
	random, seeds := rand.New(rand.NewPCG(1, 2)), make([]Histogram, 20)
	for seed := range seeds {
		seeds[seed] = Histogram{}
		for range 20 {
			seeds[seed][random.Int64N(100)+int64(seed/19)*1000]++
		}
	}
	assert.Equal(t, FewSeeds, Quantile(950_000, seeds, Alone, nil, 20, true, Usual).Absence)
}

func TestResamplingSamplesWouldFailThatTest(t *testing.T) {
	assert.Less(t, covered(t, 60, 1.2*typical, func(random *rand.Rand) Estimate {
		var singles []Histogram
		for _, value := range Cumulate(newPilot(random, 12, func() int { return 8 }).histograms[0]...).Values {
			singles = append(singles, Histogram{value: 1})
		}
		return Quantile(Whole/2, singles, Alone, nil, len(singles), true, Usual)
	}), 0.8)
}

func TestATailThatFewSeedsCannotShowHasNoInterval(t *testing.T) {
	p := newPilot(rand.New(rand.NewPCG(1, 2)), 20, func() int { return 3 })
	assert.Equal(t, FewSeeds, Quantile(990_000, p.histograms[0], Alone, nil, 20, true, Usual).Absence)
}

// At each end of Fieller's interval, a t test of a - ratio*b just rejects.
func TestARatiosEndsInvertAPairedTest(t *testing.T) {
	p := newPilot(rand.New(rand.NewPCG(3, 4)), 15, func() int { return 1 })
	e := Mean(p.totals[0], Over, p.totals[1], 0.9)
	for _, end := range []float64{e.Low, e.High} {
		var residuals []float64
		for seed, sum := range p.totals[0].Sums {
			residuals = append(residuals, float64(sum)-end*float64(p.totals[1].Sums[seed]))
		}
		mean, deviation := stat.MeanStdDev(residuals, nil)
		assert.InDelta(t, distuv.StudentsT{Sigma: 1, Nu: 14}.Quantile(0.95), math.Abs(mean)/stat.StdErr(deviation, 15), 1e-9)
	}
}

func TestARatioOfRareEventsOrByNearlyNothingHasNoInterval(t *testing.T) {
	totals := func(sums ...int64) Totals {
		return Totals{Sums: sums, Counts: slices.Repeat([]int64{1}, len(sums)), Trials: true}
	}
	assert.Equal(t, FewSeeds, Mean(totals(0, 0, 0, 0, 0, 1), Over, totals(3, 4, 5, 4, 3, 4), Usual).Absence)
	assert.Equal(t, NoVariation, Mean(totals(0, 0, 0, 0, 0, 0), Over, totals(3, 4, 5, 4, 3, 4), Usual).Absence)
	assert.Equal(t, Unbounded, Mean(totals(3, 4, 5, 4, 3, 4), Over, totals(1, -1, 2, -2, 1, 1), Usual).Absence)
}

func TestTheSeedsThatAPilotAsksForBearAClaimOutFourTimesInFive(t *testing.T) {
	random, one := rand.New(rand.NewPCG(5, 6)), func() int { return 1 }
	p := newPilot(random, 4000, one)
	e := Mean(p.totals[0], Over, p.totals[1], Usual)
	limit := e.Mean + 0.15
	needed, borne := SeedsNeeded(e, 4000, math.Inf(-1), limit, Usual), 0
	for range 500 {
		if p := newPilot(random, needed, one); Mean(p.totals[0], Over, p.totals[1], Usual).High <= 1.2+0.15 {
			borne++
		}
	}
	assert.InDelta(t, 0.8, float64(borne)/500, 0.08, "with %d seeds", needed)
	assert.Zero(t, SeedsNeeded(e, 4000, math.Inf(-1), 1, Usual))
}
