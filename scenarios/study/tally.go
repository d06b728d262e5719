package study

import (
	"math/big"
	"slices"

	"github.com/morphsim/morphsim/internal/stats"
)

// A Tally evaluates a study's claims, tables and figures in one pass over its runs, without keeping them.
type Tally struct {
	study  *Study
	runs   int
	pools  map[poolKey]*pool
	active []*pool // those that select the current cell

	cell   int
	first  []Value // of the cell's first run
	trials bool    // chance is known to have a part in the cell's runs

	matched  map[string]bool // the study's own metrics of events that have found one
	exposure *exposure
}

// A poolKey says which values a pool gathers, so that quantities can share it.
type poolKey struct{ metric, selector, counted string }

// A pool gathers the values of one metric over selected runs.
type pool struct {
	selector
	poolKey
	column int // -1 for samples

	runs, size, unfinished int64
	began                  bool // a counted sample has, whether or not it finished
	sum                    big.Int
	histograms             []stats.Histogram // for ranks: one, or one for each batch of seeds
	totals                 stats.Totals      // for the interval of a mean or a sum
	scratch                big.Int
}

// NewTally starts a tally of the study's claims.
func (s *Study) NewTally() *Tally {
	t := &Tally{study: s, cell: -1, pools: map[poolKey]*pool{}, matched: map[string]bool{}, exposure: s.newExposure()}
	for _, claim := range s.Claims {
		if s.evaluates(claim) {
			t.plan(claim.quantity, claim.confidence != nil)
		}
	}
	for _, e := range s.exhibits {
		for _, entry := range e.entries(s) {
			t.plan(entry.quantity, e.infers(entry.quantity))
		}
	}
	return t
}

// plan has the tally keep what a quantity needs.
func (t *Tally) plan(q quantity, inferred bool) {
	_, isQuantile := q.fraction()
	for _, p := range t.poolsOf(q) {
		seeds := t.study.seedsIn(p.selector).Len()
		switch {
		case isQuantile && inferred:
			p.histograms = make([]stats.Histogram, min(seeds, stats.MostBatches))
		case isQuantile || q.extreme():
			p.histograms = make([]stats.Histogram, max(len(p.histograms), 1))
		case inferred && p.totals.Sums == nil:
			p.totals.Sums, p.totals.Counts, p.totals.Flag = make([]int64, seeds), make([]int64, seeds), t.study.isFlag(q.metric)
		}
	}
}

// poolsOf returns the pool of a quantity's runs, and that of the others if it has a relation.
func (t *Tally) poolsOf(q quantity) (pools []*pool) {
	selectors := []selector{q.where}
	if q.relation != stats.Alone {
		selectors = append(selectors, q.others())
	}
	for _, sel := range selectors {
		key := poolKey{metric: q.metric, selector: t.study.selectorYAML(sel)}
		if q.countsSamples() {
			key.counted = q.statistic
		}
		if t.pools[key] == nil {
			t.pools[key] = &pool{selector: sel, poolKey: key, column: t.study.metricNamed(q.metric)}
		}
		pools = append(pools, t.pools[key])
	}
	return pools
}

func (s *Study) seedsIn(sel selector) Seeds {
	if sel.seeds.Len() > 0 {
		return sel.seeds
	}
	return s.Seeds
}

// Add counts one run, whose values follow the study's Metrics.
func (t *Tally) Add(run Run, values []Value) { t.AddSampled(run, values, nil) }

// AddSampled is Add for a run with its samples.
func (t *Tally) AddSampled(run Run, values []Value, samples []Sample) {
	if run.Cell != t.cell {
		t.enter(run, values)
	}
	t.runs++
	t.exposure.add(run, values)
	// Where a scenario has demands, those and the faults are all its chance. Any other may draw its world from the seed.
	t.trials = t.trials || len(t.study.Scenario.Demands) == 0 && !slices.Equal(values, t.first)
	for _, p := range t.active {
		if seed, selected := t.study.seedsIn(p.selector).position(run.Seed); selected {
			p.totals.Trials = p.totals.Trials || t.trials
			p.addRun(seed, values, samples)
		}
	}
	for _, m := range t.study.ownMetrics {
		t.matched[m.name] = t.matched[m.name] || m.value != nil || m.count != nil && values[m.column].Number > 0 ||
			slices.ContainsFunc(samples, func(s Sample) bool { return s.Metric == m.name && s.Finished })
	}
}

func (t *Tally) enter(run Run, values []Value) {
	t.cell, t.active, t.first = run.Cell, t.active[:0], slices.Clone(values)
	positions := t.study.Cell(run.Cell)
	for _, p := range t.pools { // in any order, since no pool depends on another
		if p.holdsCell(positions) {
			t.active = append(t.active, p)
		}
	}
	t.trials = len(t.active) > 0 && t.study.Random(run)
}

func (p *pool) addRun(seed int, values []Value, samples []Sample) {
	if p.runs++; p.column >= 0 {
		p.add(seed, values[p.column].Number)
		return
	}
	var counted int64
	for _, sample := range samples {
		switch {
		case sample.Metric != p.metric:
		case p.counted != "":
			if p.began = true; sample.Finished == (p.counted == finishedCount) {
				counted++
			}
		case sample.Finished:
			p.add(seed, sample.Value)
		default:
			p.unfinished++
		}
	}
	if p.counted != "" {
		p.add(seed, counted)
	}
}

func (p *pool) add(seed int, value int64) {
	p.size++
	p.sum.Add(&p.sum, p.scratch.SetInt64(value))
	if p.totals.Sums != nil {
		p.totals.Sums[seed] += value
		p.totals.Counts[seed]++
	}
	if p.histograms != nil {
		batch := &p.histograms[seed%len(p.histograms)]
		if *batch == nil {
			*batch = stats.Histogram{}
		}
		(*batch)[value]++
	}
}
