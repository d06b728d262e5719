// Package stats summarizes a stream of integers in constant memory, and puts
// intervals on means and quantiles, with the seed as the unit of replication. It does no I/O.
//
// Products are wrapped in float64(), which forbids the compiler to fuse them
// with an addition on the processors that could.
package stats

// A Sample is what is kept of the values added to it. Its zero value is empty.
type Sample struct {
	Count    int64
	Sum      int64
	Min, Max int64
	squares  float64 // the sum of squared distances from the mean
	// Trials says that chance has a part in the values, even if they are all equal.
	Trials bool

	atMin, atMax, zeros int64 // how many values are Min, Max and 0
}

// Add takes in one value.
func (s *Sample) Add(value int64) {
	one := Sample{Count: 1, Sum: value, Min: value, Max: value, atMin: 1, atMax: 1}
	if value == 0 {
		one.zeros = 1
	}
	s.Merge(one)
}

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
	s.zeros += other.zeros
	s.Trials = s.Trials || other.Trials
	if other.Min < s.Min {
		s.Min, s.atMin = other.Min, other.atMin
	} else if other.Min == s.Min {
		s.atMin += other.atMin
	}
	if other.Max > s.Max {
		s.Max, s.atMax = other.Max, other.atMax
	} else if other.Max == s.Max {
		s.atMax += other.atMax
	}
}

// Mean is the mean of a sample that is not empty.
func (s *Sample) Mean() float64 { return float64(s.Sum) / float64(s.Count) }

// Constant reports whether all values are equal. It is exact.
func (s *Sample) Constant() bool { return s.Min == s.Max }

// usual returns the value that more than half of the sample has, if that is its least, its greatest or 0.
func (s *Sample) usual() (value int64, found bool) {
	switch half := s.Count / 2; {
	case s.atMin > half:
		return s.Min, true
	case s.atMax > half:
		return s.Max, true
	default:
		return 0, s.zeros > half
	}
}
