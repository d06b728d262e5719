package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Level is the confidence of a two-sided interval.
type Level float64

// Usual is the level of every interval for which none is asked.
const Usual Level = 0.95

// tail is the chance that an interval misses on one given side.
func (l Level) tail() float64 { return float64((1 - float64(l)) / 2) }

func (l Level) normal() float64 { return distuv.UnitNormal.Quantile(1 - l.tail()) }

// An Absence is the reason why an Estimate has no interval.
type Absence string

// The reasons for giving no interval.
const (
	OneSeed  Absence = "one seed"
	Constant Absence = "constant" // chance has no part in the runs
	// NoVariation is for trials that all gave one count. Another would have to be rare, but could be of any size.
	NoVariation Absence = "no variation seen"
	FewSeeds    Absence = "too few seeds"
	Unbounded   Absence = "unbounded" // a ratio whose divisor may be 0
)

// An Estimate is a mean and, unless Absence says why not, its interval.
type Estimate struct {
	Mean, Low, High float64
	Absence         Absence
}

// Divided is the estimate for the same values, each divided by a positive number.
func (e Estimate) Divided(by float64) Estimate {
	return Estimate{Mean: e.Mean / by, Low: e.Low / by, High: e.High / by, Absence: e.Absence}
}

// Interval estimates the mean of a metric. A flag is one that can only be 0 or 1.
func (s *Sample) Interval(flag bool) Estimate { return s.interval(flag, Usual) }

func (s *Sample) interval(flag bool, level Level) Estimate {
	if absence := s.absence(flag); absence != "" {
		return s.without(absence)
	}
	if s.Min >= 0 && s.Max <= 1 {
		return shareAt(s.Sum, s.Count, level)
	}
	estimate := s.student(level)
	if s.Min >= 0 {
		estimate.Low = max(estimate.Low, 0)
	}
	return estimate
}

// Difference estimates the mean of the paired differences in a metric.
func (s *Sample) Difference(flag bool) Estimate { return s.difference(flag, Usual) }

func (s *Sample) difference(flag bool, level Level) Estimate {
	if absence := s.absence(flag); absence != "" {
		return s.without(absence)
	}
	if s.Min >= -1 && s.Max <= 1 {
		return s.bonettPrice(level)
	}
	return s.student(level)
}

func (s *Sample) absence(flag bool) Absence {
	switch {
	case s.Count == 1:
		return OneSeed
	case !s.Constant():
		return ""
	case !s.Trials:
		return Constant
	case !flag:
		return NoVariation
	}
	return ""
}

func (s *Sample) without(absence Absence) Estimate {
	return Estimate{Mean: s.Mean(), Low: s.Mean(), High: s.Mean(), Absence: absence}
}

// Share gives Wilson's score interval for the share of trials with an event.
func Share(events, trials int64) Estimate { return shareAt(events, trials, Usual) }

func shareAt(events, trials int64, level Level) Estimate {
	return Estimate{Mean: float64(events) / float64(trials), Low: leastShare(events, trials, level), High: 1 - leastShare(trials-events, trials, level)}
}

// leastShare is the lower end. For one to three events Wilson's is too high, and
// coverage would fall to 84%, so the one-sided Poisson bound stands in for it.
func leastShare(events, trials int64, level Level) float64 {
	if events == 0 {
		return 0
	}
	n, z := float64(trials), level.normal()
	share, weight := float64(events)/n, float64(z*z)/n
	spread := math.Sqrt(float64(share*(1-share))/n + weight/(4*n))
	least := (share + float64(weight/2) - float64(z*spread)) / (1 + weight)
	if events <= 3 {
		return min(least, distuv.Gamma{Alpha: float64(events), Beta: 1}.Quantile(1-float64(level))/n)
	}
	return least
}

// bonettPrice is the normal interval after adding one pair that differs each way.
func (s *Sample) bonettPrice(level Level) Estimate {
	n := float64(s.Count + 2)
	centre, differing := float64(s.Sum)/n, float64(s.Count-s.zeros+2)/n
	half := float64(level.normal() * math.Sqrt((differing-float64(centre*centre))/n))
	return Estimate{Mean: s.Mean(), Low: max(centre-half, -1), High: min(centre+half, 1)}
}

// student is Student's t interval. Where most values are one and the same, the
// few others show too little of the spread. Each end is then taken as if two more
// values had fallen on its side, as far out as the farthest that was seen.
func (s *Sample) student(level Level) Estimate {
	usual, mostly := s.usual()
	if !mostly {
		return s.plainStudent(level)
	}
	reach := max(s.Max-usual, usual-s.Min)
	below, above := *s, *s
	for range 2 {
		below.Add(usual - reach)
		above.Add(usual + reach)
	}
	return Estimate{Mean: s.Mean(), Low: below.plainStudent(level).Low, High: above.plainStudent(level).High}
}

func (s *Sample) plainStudent(level Level) Estimate {
	n, mean := float64(s.Count), s.Mean()
	half := float64(studentQuantile(s.Count-1, level) * math.Sqrt(s.squares/(n-1)/n))
	return Estimate{Mean: mean, Low: mean - half, High: mean + half}
}

// quantiles remembers studentQuantile: finding one is a search, and every cell
// of a study asks for the same.
var quantiles sync.Map

func studentQuantile(degrees int64, level Level) float64 {
	key := [2]float64{float64(degrees), float64(level)}
	known, ok := quantiles.Load(key)
	if !ok {
		known = distuv.StudentsT{Sigma: 1, Nu: float64(degrees)}.Quantile(1 - level.tail())
		quantiles.Store(key, known)
	}
	return known.(float64)
}
