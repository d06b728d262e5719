package reports

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
)

// A survey is what one pass over the runs finds, beside the projections that it fills.
type survey struct {
	trials    []bool // for each cell, whether chance has a part in its runs
	varying   []int  // for each metric, the cells in which it changes with the seed
	byCell    *table.Table
	intervals []*table.Table // for each metric; nil for text, and with one seed
}

func (r *report) surveyRuns(ctx context.Context) error {
	r.startCellTables()
	r.varying = make([]int, len(r.metrics))
	var current *cell
	return r.eachRow(ctx, func(row bundle.Row) {
		seed := row.Index % r.seeds
		if seed == 0 {
			current = newCell(r.grid, row.Cell, len(r.metrics))
		}
		current.add(row)
		r.sample.addRun(row)
		if seed == r.seeds-1 {
			r.noteTrials(current, row.Run)
			r.finishCell(current)
		}
	})
}

// noteTrials decides whether a cell's runs are trials. Where a scenario has demands,
// those and the faults are all its chance. Any other may draw its world from the seed.
func (r *report) noteTrials(c *cell, run study.Run) {
	varied := slices.ContainsFunc(r.numeric, func(m int) bool { return !c.constant(m) })
	trials := r.seeds > 1 && (varied && len(r.study.Scenario.Demands) == 0 || r.study.Random(run))
	r.trials = append(r.trials, trials)
	for m := range c.samples {
		c.samples[m].Trials = trials
	}
}

func (r *report) finishCell(c *cell) {
	for m := range r.metrics {
		if !c.constant(m) {
			r.varying[m]++
		}
	}
	for _, p := range r.projections {
		p.add(c)
	}
	r.sample.addCell(c)
	r.addToCellTables(c)
}

// metricFile is the path, with no extension, of a table or figure of one metric.
func (r *report) metricFile(kind string, metric int, name string) string {
	return path.Join(kind, escape.FileName(r.metrics[metric].Name), name)
}

func (r *report) startCellTables() {
	axes := r.grid.columns(r.grid.without())
	columns := append(slices.Clone(axes), table.Column{Title: "runs", Kind: table.Numbers, Minor: true})
	r.intervals = make([]*table.Table, len(r.metrics))
	for m, metric := range r.metrics {
		columns = append(columns, table.Column{Title: metric.Name, Kind: entryKind(metric), Minor: !r.headline(m)})
		if metric.Text || r.seeds == 1 {
			continue
		}
		caption := fmt.Sprintf("%s in each cell, over %s. %s", metric.Name, counted(r.seeds, "seed"), cellMethod)
		r.intervals[m] = r.folder.Table(r.metricFile("tables", m, "by-cell"), caption, slices.Concat(axes, []table.Column{
			{Title: "mean", Kind: table.Estimates},
			{Title: "sum", Kind: table.Numbers, Minor: true},
			{Title: "min", Kind: table.Numbers},
			{Title: "max", Kind: table.Numbers},
		})...)
	}
	r.byCell = r.folder.Table("tables/by-cell", "Means in each cell, over "+counted(r.seeds, "seed")+".", columns...)
}

func (r *report) addToCellTables(c *cell) {
	labels := r.grid.labels(r.grid.without(), c.positions)
	row := append(slices.Clone(labels), table.Number(r.seeds))
	for m := range r.metrics {
		row = append(row, c.entry(r.metrics, m).At(r.meanPlaces[m]))
		if sample := &c.samples[m]; r.intervals[m] != nil {
			sum := table.Number(sample.Sum)
			if r.averaged(m) {
				sum = table.Decimal("")
			}
			r.intervals[m].Add(append(labels, table.Estimate(sample.Interval(r.flag(m))).At(r.meanPlaces[m]), sum, table.Number(sample.Min), table.Number(sample.Max))...)
		}
	}
	r.byCell.Add(row...)
}
