package assumptions

import (
	"math"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// A promise is one of a world file's or, with only a Name, an assumption of another scenario.
type promise struct {
	world.Promise
	// scale is set for one that can be a duration.
	scale *scale
}

// promisesOf lists the promises that can be made weaker, or else stronger.
func promisesOf(scenario *world.Scenario, stronger bool) (all []promise) {
	if scenario.Promises == nil {
		if stronger {
			return nil
		}
		for _, assumption := range scenario.Assumptions {
			all = append(all, promise{Promise: world.Promise{Name: string(assumption)}})
		}
		return all
	}
	setup := scenario.Resolve(world.Setup{})
	horizon := scenario.Surface(&setup).Horizon
	for _, written := range scenario.Promises(&setup) {
		p := promise{written, scaleOf(written, horizon)}
		// The scenario may refuse a bound as too short for anything to happen in.
		for stronger && p.Strongest == "" && p.scale.strongest < p.scale.written && scenario.Check(world.Setup{Break: p.Changed(p.strongest())}) != nil {
			p.scale.strongest = min(2*p.scale.strongest, p.scale.written)
		}
		if stronger && p.Value != p.strongest() || !stronger && p.Value != p.Weakest {
			all = append(all, p)
		}
	}
	return all
}

func (p *promise) key() string { return keyOf(p.Owner, p.Name) }

func keyOf(owner, name string) string {
	if owner == "" {
		return name
	}
	return world.Promise{Owner: owner, Name: name}.Key()
}

func (p *promise) broken(value string) world.Assumption {
	if p.Owner == "" {
		return world.Assumption(p.Name)
	}
	return p.Broken(value)
}

// extremes lists the values at which it is most broken, the weakest last. A lookup has
// two, since code may cope with none at all and yet trust a stale one.
func (p *promise) extremes() []string {
	switch {
	case p.scale == nil:
		return []string{p.Weakest}
	case p.Weakest == "":
		return []string{p.scale.format(p.scale.weakest)}
	}
	return slices.Compact([]string{p.scale.format(p.scale.weakest), p.Weakest})
}

func (p *promise) strongest() string {
	if p.scale == nil {
		return p.Strongest
	}
	return p.scale.format(p.scale.strongest)
}

// A scale is the durations that are tried for one promise. Either end may be the longer.
type scale struct {
	weakest, written, strongest trace.Time
	// horizon is the time in which a run's faults strike.
	horizon trace.Time
	// words names some of its values.
	words map[trace.Time]string
}

const (
	forever = trace.Time(kernel.Never)
	// stretch is how many times longer, or shorter, a bound is made. It has no end of its own.
	stretch = 8
	// longest is the longest duration that is tried, short of forever.
	longest = 3650 * trace.Day
)

func scaleOf(p world.Promise, horizon trace.Time) *scale {
	s := &scale{horizon: min(horizon, longest)}
	s.written, _ = trace.ParseDuration(p.Value) // each word but forever stands for 0, or is dealt with below
	switch p.Strongest {
	case "forever":
		if s.strongest, s.words = forever, map[trace.Time]string{0: p.Weakest, forever: p.Strongest}; p.Value == p.Strongest {
			s.written = forever
		}
	case "exact":
		if s.weakest, s.words = min(max(roundish(horizon), 2*s.written), longest), map[trace.Time]string{0: p.Strongest}; p.Value == p.Weakest {
			s.written = s.weakest
		}
	case "":
		s.weakest, s.strongest = min(max(s.written*stretch, trace.Second), longest), min(max(s.written/stretch, 1), s.written)
	default:
		return nil
	}
	return s
}

func (s *scale) format(value trace.Time) string {
	if word, named := s.words[value]; named {
		return word
	}
	return value.Duration()
}

// between returns a round value between two, halfway by ratio, unless they are within about 2%.
func (s *scale) between(a, b trace.Time) (trace.Time, bool) {
	low, high := min(a, b), max(a, b)
	var middle trace.Time
	switch {
	case high == forever:
		middle = min(max(low*stretch*stretch, s.horizon), longest)
	case high-low <= low/50:
		return 0, false
	default: // a square root is rounded alike on every machine
		middle = trace.Time(math.Sqrt(float64(max(low, 1)) * float64(high)))
	}
	middle = roundish(max(middle, low+1))
	return middle, low < middle && middle < high
}

// roundish rounds to the largest unit that is at most a fiftieth of a duration.
func roundish(length trace.Time) trace.Time {
	for _, unit := range []trace.Time{trace.Hour, 10 * trace.Minute, trace.Minute, 10 * trace.Second, trace.Second, 100, 10} {
		if length >= 50*unit {
			return (length + unit/2) / unit * unit
		}
	}
	return length
}
