package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Totals holds, for each seed, the sum of some values and how many they are. Values
// that share a seed are not independent, so only the totals count as replicates.
type Totals struct {
	Sums, Counts []int64
	Trials       bool // chance has a part in the values, even if they are all equal
	Flag         bool // each value is 0 or 1
}

// A Relation says how a statistic is set against the same one of other runs with the same seeds.
type Relation int

// The relations.
const (
	Alone Relation = iota
	Minus
	Over
)

// Mean estimates the mean of the values in a, by itself or against that in b. Each has a value.
func Mean(a Totals, relation Relation, b Totals, level Level) Estimate {
	switch {
	case relation == Alone && a.balanced():
		return a.balancedMean(level)
	case relation == Minus && a.balanced() && b.balanced():
		return a.balancedDifference(b, level)
	}
	return linearized(a, relation, b, level)
}

// Summed returns the totals as one value for each seed.
func (t Totals) Summed() Totals {
	return Totals{Sums: t.Sums, Counts: slices.Repeat([]int64{1}, len(t.Sums)), Trials: t.Trials, Flag: t.Flag && len(t.Counts) > 0 && slices.Max(t.Counts) == 1}
}

// balanced reports whether every seed has as many values as any other.
func (t Totals) balanced() bool { return slices.Min(t.Counts) == slices.Max(t.Counts) }

func (t Totals) balancedMean(level Level) Estimate {
	var sums Sample
	for _, sum := range t.Sums {
		sums.Add(sum)
	}
	sums.Trials = t.Trials
	each := t.Counts[0]
	if t.Flag && t.Trials && sums.Count > 1 && sums.Constant() && sums.Min%each == 0 {
		return shareAt(sums.Sum/each, sums.Count, level) // a seed not yet seen may differ in all its values
	}
	return sums.interval(t.Flag && each == 1, level).Divided(float64(each))
}

func (t Totals) balancedDifference(other Totals, level Level) Estimate {
	ours, theirs, each := other.Counts[0], t.Counts[0], t.Counts[0]*other.Counts[0]
	if ours == theirs {
		ours, theirs, each = 1, 1, ours
	}
	var differences Sample
	for seed, sum := range t.Sums {
		differences.Add(sum*ours - other.Sums[seed]*theirs)
	}
	differences.Trials = t.Trials || other.Trials
	if differences.Constant() && differences.Sum == 0 {
		return differences.difference(t.Flag, level)
	}
	return differences.difference(t.Flag && each == 1, level).Divided(float64(each))
}

// influences returns the mean of all values, and how far each seed pulls it.
func (t Totals) influences() (mean float64, pulls []float64) {
	var sum, count float64
	for seed := range t.Sums {
		sum, count = sum+float64(t.Sums[seed]), count+float64(t.Counts[seed])
	}
	mean, pulls = sum/count, make([]float64, len(t.Sums))
	for seed := range pulls {
		pulls[seed] = (float64(t.Sums[seed]) - float64(mean*float64(t.Counts[seed]))) / count
	}
	return mean, pulls
}

// fewestSeeds is how many seeds must have something to show before a large-sample method is used.
const fewestSeeds = 5

func nonzero(values []int64) (count int64) {
	for _, value := range values {
		if value != 0 {
			count++
		}
	}
	return count
}

// linearized takes each mean as a ratio of two totals over the seeds, and a ratio of means by Fieller's method.
func linearized(a Totals, relation Relation, b Totals, level Level) Estimate {
	mean, u := a.influences()
	other, v, seeds := 0.0, make([]float64, len(u)), nonzero(a.Counts)
	if relation != Alone {
		other, v = b.influences()
		seeds = min(seeds, nonzero(b.Counts))
	}
	value, weight := mean-other, 1.0
	if relation == Over {
		value, weight = mean/other, mean/other
	}
	variance := covariance(u, u) - float64(2*float64(weight*covariance(u, v))) + float64(float64(weight*weight)*covariance(v, v))
	without := func(absence Absence) Estimate {
		return Estimate{Mean: value, Low: value, High: value, Absence: absence}
	}
	const roundoff = 1e-12
	switch still := variance <= roundoff*(covariance(u, u)+float64(roundoff*float64(mean*mean))); {
	case len(u) == 1:
		return without(OneSeed)
	case still && !a.Trials && !b.Trials:
		return without(Constant)
	case still:
		return without(NoVariation)
	case seeds < fewestSeeds || relation == Over && min(nonzero(a.Sums), nonzero(b.Sums)) < fewestSeeds:
		return without(FewSeeds)
	}
	t := studentQuantile(seeds-1, level)
	if relation != Over {
		half := float64(t * math.Sqrt(variance))
		return Estimate{Mean: value, Low: value - half, High: value + half}
	}
	t *= t
	square, cross := float64(other*other)-float64(t*covariance(v, v)), float64(mean*other)-float64(t*covariance(u, v))
	if square <= 0 {
		return without(Unbounded)
	}
	root := math.Sqrt(max(0, float64(cross*cross)-float64(square*(float64(mean*mean)-float64(t*covariance(u, u))))))
	ratio := Estimate{Mean: value, Low: (cross - root) / square, High: (cross + root) / square}
	if mostlyTied(a, b) { // the few seeds that differ show too little of the spread
		difference := a.balancedDifference(b, level)
		low, high := 1+difference.Low/other, 1+difference.High/other
		ratio.Low, ratio.High = min(ratio.Low, low, high), max(ratio.High, low, high)
	}
	return ratio
}

func mostlyTied(a, b Totals) bool {
	tied := 0
	for seed := range a.Sums {
		if a.Sums[seed] == b.Sums[seed] {
			tied++
		}
	}
	return a.balanced() && b.balanced() && 2*tied > len(a.Sums)
}

// covariance is that of two estimates, from their seeds' pulls, which sum to 0.
func covariance(u, v []float64) (sum float64) {
	for seed := range u {
		sum += float64(u[seed] * v[seed])
	}
	return sum * float64(len(u)) / float64(max(len(u)-1, 1))
}

// SeedsNeeded extrapolates from a pilot: with how many seeds an interval would lie
// between two limits four times in five, if the pilot's value and spread are the true
// ones. It is 0 if the value is not strictly between them, or there is no interval.
func SeedsNeeded(pilot Estimate, seeds int, least, most float64, level Level) int {
	if pilot.Absence != "" || pilot.Mean <= least || pilot.Mean >= most {
		return 0
	}
	const power, ceiling = 0.8, 1e12
	reach := max((pilot.Mean-pilot.Low)/(pilot.Mean-least), (pilot.High-pilot.Mean)/(most-pilot.Mean))
	factor := reach * (level.normal() + distuv.UnitNormal.Quantile(power)) / studentQuantile(int64(max(seeds-1, 1)), level)
	return int(min(ceiling, max(fewestSeeds, math.Ceil(float64(seeds)*factor*factor)+2))) // two more make up for estimating the spread
}
