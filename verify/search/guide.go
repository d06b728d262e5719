package search

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// An order says how to make one run. setup is called by the job that makes it.
type order struct {
	setup func() (world.Setup, error)
	// A run that is neither varied nor drawn is the sweep's.
	varied, drawn bool
	// made, if set, is called once the run counts, with its offers if listing asks for them.
	made    func([]faults.Offer)
	listing bool
}

// mostKept bounds the runs that a guide holds on to.
const mostKept = 2048

// A guide chooses each block's runs by what the blocks before it reached. It hears of runs
// in their order and only between blocks, so its choices do not depend on the jobs.
type guide struct {
	options *Options
	known   map[feature]bool
	sweep   sweep
	kept    []*kept
	varied  int
	// draws counts the drawn runs, and fruitful lists those among them that reached something new.
	draws    int
	fruitful []int
	// novel lists the runs that reached something new.
	novel []int
}

// A kept run reached something new, at some moments.
type kept struct {
	setup   world.Setup
	moments []sim.Time
	events  int
	// spent counts the events that its variations are taken to have cost.
	spent int
}

func newGuide(o *Options) *guide {
	return &guide{options: o, known: map[feature]bool{}, sweep: sweep{options: o}}
}

// order gives every other run to the sweep while it lasts, and varies a kept run in some of the rest.
func (g *guide) order(run int) order {
	o := g.options
	source := o.source(run)
	if !o.Independent {
		if run%2 == 0 {
			if next, ready := g.sweep.next(); ready {
				return next
			}
		}
		if draws := source.Stream("guide"); len(g.kept) > 0 && sim.OneIn(draws, g.varyOneIn()) {
			parent := g.kept[g.pick(draws, func(a, b *kept) bool { return a.spent < b.spent })]
			parent.spent += parent.events
			return order{setup: func() (world.Setup, error) { return o.vary(parent, source), nil }, varied: true}
		}
	}
	return order{setup: func() (world.Setup, error) { return o.drawFrom(source) }, drawn: true}
}

// varyOneIn leaves nearly all runs to drawing while that still reaches new ground. Most bugs need
// an input that no earlier run had, which a draw gives and a variation seldom does.
func (g *guide) varyOneIn() uint64 {
	const lately, enough = 500, 10
	if earlier, _ := slices.BinarySearch(g.fruitful, g.draws-lately+1); g.draws < lately || len(g.fruitful)-earlier >= enough {
		return 16
	}
	return 2
}

// pick returns the position of the best of a few kept runs.
func (g *guide) pick(draws sim.Stream, better func(a, b *kept) bool) int {
	const few = 4
	best := sim.Between(draws, 0, len(g.kept)-1)
	for range few - 1 {
		if other := sim.Between(draws, 0, len(g.kept)-1); better(g.kept[other], g.kept[best]) {
			best = other
		}
	}
	return best
}

// learn keeps a run that reached something new, in the place of a well-tried one if there is no room.
func (g *guide) learn(ordered order, run *summary) {
	if ordered.made != nil {
		ordered.made(run.offers)
	}
	if ordered.varied {
		g.varied++
	}
	var moments []sim.Time
	for _, seen := range run.fresh {
		if !g.known[seen.feature] {
			g.known[seen.feature], moments = true, append(moments, seen.at)
		}
	}
	if ordered.drawn {
		g.draws++
		if len(moments) > 0 {
			g.fruitful = append(g.fruitful, g.draws)
		}
	}
	if len(moments) == 0 {
		return
	}
	g.novel = append(g.novel, run.number)
	k := &kept{setup: run.setup, moments: slices.Compact(moments), events: run.events, spent: run.events}
	if len(g.kept) < mostKept {
		g.kept = append(g.kept, k)
	} else {
		g.kept[g.pick(g.options.source(run.number).Stream("forget"), func(a, b *kept) bool { return a.spent > b.spent })] = k
	}
}

// Novelty says how much a search reached, and whether it was still reaching more. It counts
// classes of a spec's steps, situations, and faults and pairs of them on each kind of operation.
type Novelty struct {
	Reached int `json:"reached"`
	// Runs counts the runs that reached something new. The last was LastRun, and Lately of them are in the search's last tenth.
	Runs    int `json:"runs"`
	LastRun int `json:"last_run"`
	Lately  int `json:"in_last_tenth"`
}

func (g *guide) report(r *Result) {
	r.Swept, r.Varied = g.sweep.swept(), g.varied
	if len(g.novel) > 0 {
		earlier, _ := slices.BinarySearch(g.novel, r.Runs-(r.Runs-1)/10)
		r.Novelty = &Novelty{Reached: len(g.known), Runs: len(g.novel), LastRun: g.novel[len(g.novel)-1], Lately: len(g.novel) - earlier}
	}
}
