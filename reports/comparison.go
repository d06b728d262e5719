package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/verify/bundle"
)

// A comparison sets the controllers, or the policies, against each other. A
// setting is one choice of a value on every other axis.
type comparison struct {
	axis       int
	others     []int
	totals     *projection
	pairs      []*pair
	breakdowns []*projection // by one other axis, and then by this one

	sums, means, overall *table.Table
	sideBySide           []*table.Table // for each metric
	differences          []*table.Table // for each metric; nil for text, with one seed, and with no pair
}

// A pair is two values of the compared axis. Its differences are the later minus the earlier.
type pair struct {
	name           string
	earlier, later int
	differs        []bool           // for each metric, whether any two paired runs differ
	overall        []stats.Estimate // for each metric
}

func (r *report) newComparison(axis int) *comparison {
	c := &comparison{axis: axis, others: r.grid.without(axis), totals: r.project(r.grid.whole(axis)...)}
	values := r.grid[axis].Values
	for later := range values {
		for earlier := range later {
			c.pairs = append(c.pairs, &pair{
				name: values[later] + " − " + values[earlier], earlier: earlier, later: later,
				differs: make([]bool, len(r.metrics)), overall: make([]stats.Estimate, len(r.metrics)),
			})
		}
	}
	c.breakdowns = r.projectBreakdowns(c)
	return c
}

// pair finds two positions' pair, in the order in which newComparison lists them.
func (c *comparison) pair(earlier, later int) *pair { return c.pairs[later*(later-1)/2+earlier] }

// compareSettings reads the bundle with one cursor for each compared value, in
// lockstep, so that it holds one seed's runs at a time.
func (r *report) compareSettings(ctx context.Context, c *comparison) error {
	r.startSettingTables(c)
	cursors := make([]*bundle.Cursor, len(r.grid[c.axis].Values))
	for position := range cursors {
		cursor, err := r.bundle.Cursor()
		if err != nil {
			return err
		}
		defer cursor.Close()
		cursors[position] = cursor
	}
	stride := r.grid.stride(c.axis)
	for index := range r.study.Cells() / len(cursors) {
		s := r.newSetting(c, index/stride*stride*len(cursors)+index%stride)
		if err := cmp.Or(ctx.Err(), s.read(c.pairs, cursors, r.seeds)); err != nil {
			return err
		}
		r.addToSettingTables(c, s)
	}
	return nil
}

// A setting holds a cell for each compared value, and each pair's differences in each metric.
type setting struct {
	cells       []*cell
	differences [][]stats.Sample
}

func (r *report) newSetting(c *comparison, firstCell int) (s setting) {
	for position := range r.grid[c.axis].Values {
		s.cells = append(s.cells, newCell(r.grid, firstCell+position*r.grid.stride(c.axis), len(r.metrics)))
	}
	for range c.pairs {
		s.differences = append(s.differences, make([]stats.Sample, len(r.metrics)))
	}
	return s
}

func (s setting) read(pairs []*pair, cursors []*bundle.Cursor, seeds int) (err error) {
	rows := make([]bundle.Row, len(cursors))
	for seed := range seeds {
		for i, c := range s.cells {
			if rows[i], err = cursors[i].At(c.index*seeds + seed); err != nil {
				return err
			}
			c.add(rows[i])
		}
		for i, p := range pairs {
			p.add(rows, s.differences[i])
		}
	}
	return nil
}

func (p *pair) add(rows []bundle.Row, differences []stats.Sample) {
	for m, later := range rows[p.later].Values {
		earlier := rows[p.earlier].Values[m]
		differences[m].Add(later.Number - earlier.Number)
		p.differs[m] = p.differs[m] || later != earlier
	}
}

func (r *report) startSettingTables(c *comparison) {
	axis, others := r.grid[c.axis].Name, r.grid.columns(c.others)
	c.differences = make([]*table.Table, len(r.metrics))
	for m, metric := range r.metrics {
		caption := fmt.Sprintf("Mean %s for each %s, over %s.", metric.Name, axis, counted(r.seeds, "seed"))
		if metric.Text && !metric.Fractional || r.seeds == 1 {
			caption = fmt.Sprintf("%s for each %s.", metric.Name, axis)
		}
		c.sideBySide = append(c.sideBySide, r.folder.Table(r.metricFile("tables", m, "by-"+axis), caption,
			slices.Concat(others, r.grid.sideBySide(c.axis, entryKind(metric)))...))
		if metric.Text || r.seeds == 1 || len(c.pairs) == 0 {
			continue
		}
		caption = fmt.Sprintf("Paired differences in %s, cell by cell, over %s. %s", metric.Name, counted(r.seeds, "seed"), pairedMethod)
		c.differences[m] = r.folder.Table(r.metricFile("tables", m, axis+"-differences"), caption,
			slices.Concat(others, []table.Column{{Title: "pair"}, {Title: "difference", Kind: table.Estimates}})...)
	}
}

func (r *report) addToSettingTables(c *comparison, s setting) {
	labels := r.grid.labels(c.others, s.cells[0].positions)
	for m := range r.metrics {
		row := slices.Clone(labels)
		for _, one := range s.cells {
			row = append(row, one.entry(r.metrics, m).At(r.meanPlaces[m]))
		}
		c.sideBySide[m].Add(row...)
		if c.differences[m] == nil {
			continue
		}
		for i, p := range c.pairs {
			differences := &s.differences[i][m]
			differences.Trials = r.trials[s.cells[p.earlier].index] || r.trials[s.cells[p.later].index]
			c.differences[m].Add(append(row[:len(labels)], table.Name(p.name), table.Estimate(differences.Difference(r.flag(m))).At(r.meanPlaces[m]))...)
		}
	}
}
