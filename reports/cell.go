package reports

import (
	"cmp"
	"context"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
)

// A cell is what is kept of the runs that differ only in their seed.
type cell struct {
	index     int
	positions []int          // for each axis, the position of its value
	samples   []stats.Sample // for each metric
	texts     []string       // for each metric of text, its one value or varies
}

const varies = "(varies)"

// millionths is the Number that stands for 1 in a Fractional metric.
const millionths = 1e6

func newCell(g grid, index, metrics int) *cell {
	return &cell{index: index, positions: g.positions(index), samples: make([]stats.Sample, metrics), texts: make([]string, metrics)}
}

func (c *cell) add(row bundle.Row) {
	for m, value := range row.Values {
		if c.samples[m].Count == 0 {
			c.texts[m] = value.Text
		} else if c.texts[m] != value.Text {
			c.texts[m] = varies
		}
		c.samples[m].Add(value.Number)
	}
}

func (c *cell) constant(metric int) bool {
	return c.samples[metric].Constant() && c.texts[metric] != varies
}

// entry is the cell's mean of a metric, or its text.
func (c *cell) entry(metrics []study.Metric, metric int) table.Cell {
	if metrics[metric].Fractional {
		return table.Number(c.samples[metric].Mean() / millionths)
	} else if metrics[metric].Text {
		return table.Name(c.texts[metric])
	}
	return table.Number(c.samples[metric].Mean())
}

func entryKind(metric study.Metric) table.Kind {
	if metric.Text && !metric.Fractional {
		return table.Names
	}
	return table.Numbers
}

// eachRow visits the bundle's rows in grid order, until the context ends.
func (r *report) eachRow(ctx context.Context, visit func(bundle.Row)) error {
	for rows, err := range r.bundle.Blocks() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, row := range rows {
			visit(row)
		}
	}
	return nil
}
