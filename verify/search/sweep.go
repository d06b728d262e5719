package search

import (
	"iter"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// fewSingles is the most schedules of one fault after which those of two are tried as well.
// There are about half its square.
const fewSingles = 400

// Swept says how many of the schedules of one fault, and of two, were tried in the smallest
// world. A shard counts its own part. Pairs is 0 until each single fault has been tried,
// and stays so if they are too many.
type Swept struct {
	Singles      int `json:"singles"`
	SinglesTried int `json:"singles_tried"`
	Pairs        int `json:"pairs"`
	PairsTried   int `json:"pairs_tried"`
}

// A sweep makes a run of the smallest world with no fault, then one for each fault at each
// moment of that run, and then one for each further fault at each later moment of those.
type sweep struct {
	Swept
	options *Options
	clean   world.Setup
	surface faults.Surface
	// begun says that the clean run has been ordered, and demand is the index of the one that it has.
	begun  bool
	demand int
	// pairing says that the singles are few. singles and pairs are the schedules still to be made.
	pairing bool
	singles []single
	pairs   [][]faults.Rule
	// struck holds the runs with one fault whose pairs are still to be listed.
	struck []struck
	// faultsAt holds the faults at each offer of those runs, which have most of their offers in common.
	faultsAt map[faults.Offer][]faults.Rule
}

// A single is a fault at the offer of some index.
type single struct {
	rule  faults.Rule
	offer int
}

type struck struct {
	single
	offers []faults.Offer
}

// smallest returns the setup that has the scenario's own fixture, and the least of each searched param if those fit together.
func (o *Options) smallest() world.Setup {
	setup := world.Setup{
		Controller: o.Controller, Policy: o.Policy, Break: o.Break, Params: world.Params{},
		Seed: uint32(o.Seed), Choices: sim.Seed(o.Seed),
	}
	for _, param := range o.Scenario.Params {
		if param.Search != (faults.Span{}) {
			setup.Params[param.Name] = param.Search.From
		}
	}
	if o.Scenario.Check(setup) != nil {
		clear(setup.Params)
	}
	return setup
}

// next returns the next run of the sweep, if one is ready.
func (s *sweep) next() (order, bool) {
	switch {
	case !s.begun:
		s.begun, s.clean = true, s.options.smallest()
		if demands := s.options.Scenario.Demands; len(demands) > 0 {
			s.clean.Demand = demands[s.demand]
		}
		return s.order(nil, true, s.listSingles), true
	case len(s.singles) > 0:
		first := s.singles[0]
		s.singles = s.singles[1:]
		return s.order([]faults.Rule{first.rule}, s.pairing, func(offers []faults.Offer) { s.triedSingle(struck{first, offers}) }), true
	}
	for len(s.pairs) == 0 && len(s.struck) > 0 {
		s.pairs, s.struck = s.pairsOf(s.struck[0]), s.struck[1:]
	}
	if len(s.pairs) == 0 {
		return order{}, false
	}
	pair := s.pairs[0]
	s.pairs = s.pairs[1:]
	return s.order(pair, false, func([]faults.Offer) { s.PairsTried++ }), true
}

func (s *sweep) order(rules []faults.Rule, listing bool, made func([]faults.Offer)) order {
	setup := s.clean
	setup.Rules = rules
	return order{setup: func() (world.Setup, error) { return setup, nil }, listing: listing, made: made}
}

// listSingles shuffles the schedules, so that a search which ends early has tried some of every part of the run.
func (s *sweep) listSingles(offers []faults.Offer) {
	o := s.options
	if len(offers) == 0 && s.demand+1 < len(o.Scenario.Demands) { // nothing happens under this one
		s.begun, s.demand = false, s.demand+1
		return
	}
	resolved := o.Scenario.Resolve(s.clean)
	s.surface, s.faultsAt = o.Scenario.Surface(&resolved), map[faults.Offer][]faults.Rule{}
	var all []single
	for i, offer := range offers {
		for _, rule := range s.surface.Each(offer) {
			all = append(all, single{rule, i})
		}
	}
	draws := sim.Seed(o.Seed).Stream("sweep order")
	for i := range all {
		other := sim.Between(draws, 0, i)
		all[i], all[other] = all[other], all[i]
	}
	for i := o.Shard; i < len(all); i += o.shards() {
		s.singles = append(s.singles, all[i])
	}
	s.Singles, s.pairing = len(s.singles), len(all) <= fewSingles
}

func (s *sweep) triedSingle(run struck) {
	if s.SinglesTried++; s.pairing {
		s.struck = append(s.struck, run)
		for seconds := range s.following(run) {
			s.Pairs += len(seconds)
		}
	}
}

// following yields, for a run's own moment and each later one, the faults that can follow its fault there.
func (s *sweep) following(run struck) iter.Seq[[]faults.Rule] {
	return func(yield func([]faults.Rule) bool) {
		for i := run.offer; i < len(run.offers); i++ {
			seconds, known := s.faultsAt[run.offers[i]]
			if !known {
				seconds = s.surface.Each(run.offers[i])
				s.faultsAt[run.offers[i]] = seconds
			}
			if i == run.offer {
				seconds = seconds[slices.Index(seconds, run.rule)+1:]
			}
			if !yield(seconds) {
				return
			}
		}
	}
}

// pairsOf lists a run's fault with each that can follow it.
func (s *sweep) pairsOf(run struck) (pairs [][]faults.Rule) {
	for seconds := range s.following(run) {
		for _, second := range seconds {
			pairs = append(pairs, []faults.Rule{run.rule, second})
		}
	}
	return pairs
}

// swept returns nil if the world has no schedule to try.
func (s *sweep) swept() *Swept {
	counts := s.Swept
	if counts.Singles == 0 {
		return nil
	}
	if counts.SinglesTried < counts.Singles {
		counts.Pairs, counts.PairsTried = 0, 0
	}
	return &counts
}
