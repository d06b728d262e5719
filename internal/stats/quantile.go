package stats

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// MostBatches bounds the units that are resampled. Past it, seeds are dealt into that many batches.
const MostBatches = 200

// A Histogram counts how often each value was seen.
type Histogram map[int64]int64

// A Cumulative is a histogram in order: Through[i] values are no greater than Values[i].
type Cumulative struct{ Values, Through []int64 }

// Cumulate pools some histograms.
func Cumulate(histograms ...Histogram) (c Cumulative) {
	pooled := Histogram{}
	for _, h := range histograms {
		for value, count := range h {
			pooled[value] += count
		}
	}
	c.Values = slices.Sorted(maps.Keys(pooled))
	for _, value := range c.Values {
		c.Through = append(c.Through, c.Size()+pooled[value])
	}
	return c
}

// Size is the number of values.
func (c Cumulative) Size() int64 {
	if len(c.Through) == 0 {
		return 0
	}
	return c.Through[len(c.Through)-1]
}

// Ranked returns the value of a rank, from 1 to Size.
func (c Cumulative) Ranked(rank int64) int64 {
	at, _ := slices.BinarySearch(c.Through, rank)
	return c.Values[at]
}

func (c Cumulative) atMost(value int64) int64 {
	at, _ := slices.BinarySearch(c.Values, value+1)
	if at == 0 {
		return 0
	}
	return c.Through[at-1]
}

// A Fraction is a share of the values, in millionths.
type Fraction int64

// Whole is all of them.
const Whole Fraction = 1_000_000

// Rank is the nearest rank: the least that has the fraction of some values at or below it.
func (f Fraction) Rank(size int64) int64 { return max(1, (size*int64(f)+int64(Whole)-1)/int64(Whole)) }

type batches struct {
	each   []Cumulative
	pooled Cumulative
}

func newBatches(histograms []Histogram) batches {
	b := batches{pooled: Cumulate(histograms...)}
	for _, h := range histograms {
		b.each = append(b.each, Cumulate(h))
	}
	return b
}

// quantile takes each batch as many times as its weight. It is NaN if that gives no value.
func (b batches) quantile(f Fraction, weights []int64) float64 {
	through := func(value int64) (count int64) {
		for i, c := range b.each {
			if weights[i] > 0 {
				count += weights[i] * c.atMost(value)
			}
		}
		return count
	}
	values := b.pooled.Values
	rank := f.Rank(through(values[len(values)-1]))
	if at := sort.Search(len(values), func(i int) bool { return through(values[i]) >= rank }); at < len(values) {
		return float64(values[at])
	}
	return math.NaN()
}

// worth is how many independent values would say as much about the share at or below a quantile.
// It is at least the number of seeds with a value, and 0 if no value lies above the quantile.
func (b batches) worth(f Fraction, seeds int) float64 {
	size, below := b.pooled.Size(), Totals{}
	value := b.pooled.Ranked(f.Rank(size))
	for _, c := range b.each {
		below.Sums, below.Counts = append(below.Sums, c.atMost(value)), append(below.Counts, c.Size())
	}
	share, pulls := below.influences()
	if share == 1 {
		return 0
	}
	return max(b.units(seeds), min(float64(size), share*(1-share)/covariance(pulls, pulls)))
}

// filled counts the batches that have a value.
func (b batches) filled() (count int) {
	for _, c := range b.each {
		if c.Size() > 0 {
			count++
		}
	}
	return count
}

// units estimates how many seeds have a value.
func (b batches) units(seeds int) float64 {
	return float64(min(int64(seeds*b.filled()/len(b.each)), b.pooled.Size()))
}

// independent is how many independent values these count for. Values of one seed that resemble each
// other count for less, by the design effect at the median or at the quantile, whichever is greater.
func (b batches) independent(f Fraction, seeds int) float64 {
	atMedian := cmp.Or(b.worth(Whole/2, seeds), b.units(seeds))
	return math.Round(min(atMedian, cmp.Or(b.worth(f, seeds), atMedian)))
}

// suffice reports whether the values are likely to reach past the quantile on both
// sides, which no resampling can make up for.
func (b batches) suffice(f Fraction, seeds int, level Level) bool {
	return b.filled() >= fewestSeeds && math.Pow(float64(max(f, Whole-f))/float64(Whole), b.independent(f, seeds)) <= level.tail()
}

// bracket is the binomial interval between two order statistics, for values that suffice. It holds
// whatever their distribution, where resampling falls short in a tail that few values reach.
func (b batches) bracket(f Fraction, seeds int, level Level) (low, high float64) {
	n, size := b.independent(f, seeds), b.pooled.Size()
	outside := func(share Fraction) int64 { // how many values at that end lie outside the interval
		beyond := distuv.Binomial{N: n, P: float64(share) / float64(Whole)}
		count := sort.Search(int(n), func(k int) bool { return beyond.CDF(float64(k+1)) > level.tail() })
		return int64(float64(count) * float64(size) / n)
	}
	return float64(b.pooled.Ranked(1 + outside(f))), float64(b.pooled.Ranked(size - outside(Whole-f)))
}

// Quantile estimates a quantile of the values in a, by itself or against that in b. Each has a histogram
// for each batch of seeds, and a value. It resamples the batches, the same ones on both sides.
func Quantile(f Fraction, a []Histogram, relation Relation, b []Histogram, seeds int, trials bool, level Level) Estimate {
	ours, theirs := newBatches(a), newBatches(b)
	statistic := func(weights []int64) float64 {
		switch value := ours.quantile(f, weights); relation {
		case Minus:
			return value - theirs.quantile(f, weights)
		case Over:
			return value / theirs.quantile(f, weights)
		default:
			return value
		}
	}
	weights := slices.Repeat([]int64{1}, len(a))
	value := statistic(weights)
	without := func(absence Absence) Estimate {
		return Estimate{Mean: value, Low: value, High: value, Absence: absence}
	}
	switch {
	case seeds == 1:
		return without(OneSeed)
	case !trials && alike(a) && alike(b):
		return without(Constant)
	case !ours.suffice(f, seeds, level) || relation != Alone && !theirs.suffice(f, seeds, level):
		return without(FewSeeds)
	}
	// Plain percentiles are too narrow for few seeds, so the tails are cut as far out as Student's t would cut them.
	n := float64(len(a))
	tail := distuv.UnitNormal.CDF(-math.Sqrt(n/(n-1)) * studentQuantile(int64(len(a)-1), level))
	const fewestResamples, mostResamples, inEachTail = 1000, 100_000, 20
	replicates := make([]float64, int(min(mostResamples, max(fewestResamples, math.Round(inEachTail/level.tail())))))
	source := rand.NewPCG(1, 1)
	for i := range replicates {
		clear(weights)
		for range weights {
			weights[source.Uint64()%uint64(len(weights))]++
		}
		if replicates[i] = statistic(weights); math.IsNaN(replicates[i]) {
			replicates[i] = math.Inf(i%2*2 - 1) // it could have been anything
		}
	}
	slices.Sort(replicates)
	cut := int(tail * float64(len(replicates)))
	estimate := Estimate{Mean: value, Low: min(value, replicates[cut]), High: max(value, replicates[len(replicates)-1-cut])}
	if relation == Alone {
		low, high := ours.bracket(f, seeds, level)
		estimate.Low, estimate.High = min(estimate.Low, low), max(estimate.High, high)
	}
	if math.IsInf(estimate.High-estimate.Low, 0) {
		return without(Unbounded)
	}
	return estimate
}

// alike reports whether every batch has its values in the same proportions.
func alike(histograms []Histogram) bool {
	if len(histograms) == 0 {
		return true
	}
	first := Cumulate(histograms[0])
	return !slices.ContainsFunc(histograms, func(h Histogram) bool {
		c := Cumulate(h)
		return !slices.Equal(c.Values, first.Values) ||
			!slices.EqualFunc(c.Through, first.Through, func(ours, theirs int64) bool { return ours*first.Size() == theirs*c.Size() })
	})
}
