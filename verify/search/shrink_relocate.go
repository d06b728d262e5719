package search

import (
	"maps"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Exact faults name their processes, so no edit of one run can take a fault on the
// eighth proposal to a world of two. This file searches the smallest world anew,
// with only the kinds of fault that are known to matter.

const (
	// relocationRuns bounds that search, and relocationFinds how many of its violations are shrunk.
	relocationRuns  = 400
	relocationFinds = 3
)

// relocate keeps a run of the smallest world if it shrinks further than the best so far.
func (s *shrinker) relocate() {
	setup := s.best.Setup
	setup.Params = maps.Clone(setup.Params)
	for _, param := range s.scenario.Params {
		if _, drawn := setup.Params[param.Name]; drawn {
			setup.Params[param.Name] = param.Search.From
		}
	}
	if setup.Rules = nil; maps.Equal(setup.Params, s.best.Params) || s.scenario.Check(setup) != nil {
		return
	}
	exact, from, to := s.best.Rules, s.surface(s.best.Setup), s.surface(setup)
	for run, finds := 0, 0; run < relocationRuns && finds < relocationFinds && s.ctx.Err() == nil; run++ {
		setup.Choices = sim.Seed(run)
		setup.Rules = loosen(exact, from.Coordinators, to.Coordinators, setup.Choices.Stream("relocation"))
		other := shrinker{ctx: s.ctx, scenario: s.scenario, invariant: s.invariant, policyDrawn: s.policyDrawn, budget: thorough}
		s.attempts++
		if err := other.begin(setup); timedOut(err) {
			return
		} else if err != nil {
			continue
		}
		finds++
		other.shrink()
		if s.attempts += other.attempts; other.best.smaller(s.best) {
			s.best, s.outcome = other.best, other.outcome
		}
	}
}

func (s *shrinker) surface(setup world.Setup) faults.Surface {
	setup = s.scenario.Resolve(setup)
	return s.scenario.Surface(&setup)
}

// loosen turns exact rules into random ones of the same kinds, on any coordinator of another world.
func loosen(exact []faults.Rule, from, to []trace.Actor, stream sim.Stream) []faults.Rule {
	rules := slices.Clone(exact)
	for i := range rules {
		r := &rules[i]
		for _, end := range []*trace.Actor{&r.From, &r.To} {
			if slices.Contains(from, *end) {
				*end = ""
			}
		}
		if slices.Contains(from, r.Who) {
			r.Who = pick(stream, to)
		}
		if r.Nth.Set {
			r.Nth, r.Probability = faults.Optional[faults.Span]{}, faults.Some(faults.Certain/2)
		}
		r.Bending.Field = sim.Unplaced(r.Bending.Field)
		if r.For.Set {
			r.For.Value = faults.Span{From: r.For.Value.From / 2, To: min(2*r.For.Value.From, faults.MaxLength)}
		}
	}
	return rules
}
