package search

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// Limits on how far a line of variations grows.
const mostRules, mostRedraws = 32, 8

// endless is later than any run ends, and a failure file can hold it.
const endless = 1 << 40

// vary returns a kept run with other faults, with a few other choices, or with a fault more near
// where it reached something new. Each rule draws from a stream of its own, so a run with one more
// is the kept run until that fires.
func (o *Options) vary(parent *kept, source sim.Seed) world.Setup {
	setup, draws := parent.setup, source.Stream("variation")
	resolved := o.Scenario.Resolve(setup)
	surface := o.Scenario.Surface(&resolved)
	var fresh []faults.Rule
	for try := uint64(0); len(fresh) == 0 && try < 8; try++ {
		fresh = faults.Random(source.Derive(try), &surface)
	}
	switch way := draws.Below(4); {
	case way == 0 && !inexact(o.Controller) && redraws(setup.Choices) < mostRedraws: // a note can name only a seed
		setup.Choices = redrawn{setup.Choices, source}
	case way == 1 || len(fresh) == 0 || len(setup.Rules) >= mostRules:
		setup.Rules = fresh
	default:
		moment := sim.Pick(draws, parent.moments)
		if setup.Rules = slices.Clone(setup.Rules); sim.OneIn(draws, 2) {
			silence(setup.Rules, int64(moment))
		}
		for range sim.Between(draws, 1, 2) {
			near := moment + sim.Between(draws, -surface.Timeout/2, surface.Timeout)
			if sim.OneIn(draws, 4) {
				near = sim.Between(draws, 0, max(near, 0))
			}
			setup.Rules = append(setup.Rules, aimed(sim.Pick(draws, fresh), max(int64(near), 0), sim.Between(draws, 1, 3)))
		}
	}
	return setup
}

// silence keeps rules from matching after some time.
func silence(rules []faults.Rule, after int64) {
	for i := range rules {
		if r := &rules[i]; !r.At.Set && (!r.During.Set || r.During.Value.Contains(after)) {
			r.During = faults.Some(faults.Span{From: r.During.Value.From, To: after})
		}
	}
}

// aimed makes a rule fire once, at its nth match from some time on.
func aimed(r faults.Rule, from int64, nth int) faults.Rule {
	if r.At.Set {
		r.At.Value = from
		return r
	}
	r.During, r.Nth = faults.Some(faults.Span{From: from, To: endless}), faults.Some(faults.Exactly(nth))
	r.Probability = faults.Optional[faults.Probability]{}
	return r
}

// redrawn is a Source that makes the choices of another, but for a few.
type redrawn struct {
	from sim.Source
	seed sim.Seed
}

func redraws(source sim.Source) int {
	if r, is := source.(redrawn); is {
		return 1 + redraws(r.from)
	}
	return 0
}

// Stream leaves most streams as they are.
func (r redrawn) Stream(name string) sim.Stream {
	stream, other := r.from.Stream(name), r.seed.Stream(name)
	if !sim.OneIn(other, 3) {
		return stream
	}
	return &redrawnStream{stream, other, sim.Pick(other, []uint64{2, 8, 32})}
}

type redrawnStream struct {
	from, other sim.Stream
	oneIn       uint64
}

func (s *redrawnStream) Below(n uint64) uint64 {
	choice := s.from.Below(n)
	if sim.OneIn(s.other, s.oneIn) {
		return s.other.Below(n)
	}
	return choice
}
