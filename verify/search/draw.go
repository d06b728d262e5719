package search

import (
	"fmt"
	"math"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// source returns the seed of one run. Runs count from 1 in each shard, and the shards take turns at the seeds.
func (o *Options) source(run int) sim.Seed {
	return sim.Seed(o.Seed).Derive(uint64((run-1)*o.shards() + o.Shard + 1))
}

func (o *Options) shards() int { return max(o.Shards, 1) }

// drawFrom returns a setup that owes nothing to any other run.
func (o *Options) drawFrom(source sim.Source) (world.Setup, error) {
	scenario := o.Scenario
	setup := world.Setup{
		Controller: o.Controller, Policy: o.Policy, Break: o.Break, Searching: true, Choices: source,
		Seed:   uint32(source.Stream("search seed").Below(math.MaxUint32 + 1)),
		Demand: pick(source.Stream("search demand"), scenario.Demands),
		Case:   pick(source.Stream("search case"), scenario.Cases),
	}
	if setup.Policy.Name == "" {
		setup.Policy = pick(source.Stream("search policy"), scenario.Policies)
	}
	resolved, err := drawParams(scenario, &setup, source.Stream("search params"))
	if err != nil {
		return setup, err
	}
	surface := scenario.Surface(&resolved)
	setup.Rules = faults.Random(source, &surface)
	return setup, nil
}

func pick[T any](stream sim.Stream, from []T) (picked T) {
	if len(from) > 0 {
		picked = sim.Pick(stream, from)
	}
	return picked
}

// drawParams sets the params that are searched, and draws again while they do not
// fit together. The others stay unset, since their defaults may follow these.
//
// A param is the least of up to four draws. Most bugs show in a small world, which
// costs a fraction of a large one, and a quarter of the runs still draw evenly.
func drawParams(scenario *world.Scenario, setup *world.Setup, stream sim.Stream) (resolved world.Setup, err error) {
	const attempts = 100
	setup.Params = world.Params{}
	draws := sim.Between(stream, 1, 4)
	for range attempts {
		for _, param := range scenario.Params {
			if param.Search != (faults.Span{}) {
				setup.Params[param.Name] = leastOf(draws, stream, param.Search)
			}
		}
		resolved = scenario.Resolve(*setup)
		if scenario.Validate == nil {
			return resolved, nil
		}
		if err = scenario.Validate(&resolved); err == nil {
			return resolved, nil
		}
	}
	return resolved, fmt.Errorf("no draw of the params fits together: %w", err)
}

func leastOf(draws int, stream sim.Stream, span faults.Span) int64 {
	least := span.To
	for range draws {
		least = min(least, sim.Between(stream, span.From, span.To))
	}
	return least
}
