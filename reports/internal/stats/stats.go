// Package stats summarizes a stream of integers in constant memory, and puts
// intervals on their mean. It does no I/O.
//
// Products are wrapped in float64(), which forbids the compiler to fuse them
// with an addition on the processors that could.
package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// upperTail is the quantile that bounds a two-sided 95% interval.
const upperTail = 0.975

// A Sample is what is kept of the values added to it. Its zero value is empty.
type Sample struct {
	Count    int64
	Sum      int64
	Min, Max int64
	squares  float64 // the sum of squared distances from the mean
}

// Add takes in one value.
func (s *Sample) Add(value int64) { s.Merge(Sample{Count: 1, Sum: value, Min: value, Max: value}) }

// Merge takes in the values of a sample that is not empty.
func (s *Sample) Merge(other Sample) {
	if s.Count == 0 {
		*s = other
		return
	}
	apart := other.Mean() - s.Mean()
	weight := float64(s.Count) * float64(other.Count) / float64(s.Count+other.Count)
	s.squares += other.squares + float64(apart*apart*weight)
	s.Count += other.Count
	s.Sum += other.Sum
	s.Min, s.Max = min(s.Min, other.Min), max(s.Max, other.Max)
}

// Mean is the mean of a sample that is not empty.
func (s *Sample) Mean() float64 { return float64(s.Sum) / float64(s.Count) }

// Constant reports whether all values are equal. It is exact.
func (s *Sample) Constant() bool { return s.Min == s.Max }

// An Absence is the reason why an Estimate has no interval.
type Absence string

// The reasons for giving no interval.
const (
	OneSeed  Absence = "one seed"
	Constant Absence = "constant"
)

// An Estimate is a mean and, unless Absence says why not, its 95% interval.
type Estimate struct {
	Mean, Low, High float64
	Absence         Absence
}

// Divided is the estimate for the same values, each divided by a positive number.
func (e Estimate) Divided(by float64) Estimate {
	return Estimate{Mean: e.Mean / by, Low: e.Low / by, High: e.High / by, Absence: e.Absence}
}

// Student gives Student's t interval for the mean.
func (s *Sample) Student() Estimate {
	return s.estimate(func(mean, n float64) (centre, half float64) {
		return mean, float64(studentQuantile(s.Count-1) * math.Sqrt(s.squares/(n-1)/n))
	})
}

// Interval is Student, except where all values are 0 or 1. There it gives Wilson's
// score interval for the share of ones, which never leaves that range.
func (s *Sample) Interval() Estimate {
	if s.Min != 0 || s.Max != 1 {
		return s.Student()
	}
	return s.estimate(func(share, n float64) (centre, half float64) {
		z := distuv.UnitNormal.Quantile(upperTail)
		weight := float64(z*z) / n
		spread := math.Sqrt(float64(share*(1-share))/n + weight/(4*n))
		return (share + float64(weight/2)) / (1 + weight), float64(z*spread) / (1 + weight)
	})
}

func (s *Sample) estimate(interval func(mean, n float64) (centre, half float64)) Estimate {
	mean := s.Mean()
	switch {
	case s.Count == 1:
		return Estimate{Mean: mean, Low: mean, High: mean, Absence: OneSeed}
	case s.Constant():
		return Estimate{Mean: mean, Low: mean, High: mean, Absence: Constant}
	}
	centre, half := interval(mean, float64(s.Count))
	return Estimate{Mean: mean, Low: centre - half, High: centre + half}
}

// quantiles remembers studentQuantile: finding one is a search, and every cell
// of a study asks for the same.
var quantiles sync.Map

func studentQuantile(degrees int64) float64 {
	known, ok := quantiles.Load(degrees)
	if !ok {
		known = distuv.StudentsT{Sigma: 1, Nu: float64(degrees)}.Quantile(upperTail)
		quantiles.Store(degrees, known)
	}
	return known.(float64)
}
