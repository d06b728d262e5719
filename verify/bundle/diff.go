package bundle

import (
	"context"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
)

// listedCells bounds the memory of a comparison. The counts cover every cell.
const listedCells = 10_000

// Causes are the differences, a line each, that can explain other results.
type Causes struct {
	Study []string `json:"study"`
	Build []string `json:"build"`
}

// CausesBetween compares the studies and the builds of two bundles.
func CausesBetween(first, second *Bundle) Causes {
	causes := Causes{
		Study: append([]string{}, first.Study.Differences(second.Study)...),
		Build: append([]string{}, makerDifferences(first, second)...),
	}
	if first.Shard != second.Shard {
		causes.Study = append(causes.Study, fmt.Sprintf("shard: %s -> %s", first.Shard, second.Shard))
	}
	return causes
}

func makerDifferences(first, second *Bundle) []string {
	lines := first.Provenance.Differences(second.Provenance.Maker)
	if first.Rules != second.Rules {
		lines = append(lines, fmt.Sprintf("rules: %d -> %d, which may judge the same trace otherwise", first.Rules, second.Rules))
	}
	return lines
}

// A Diff is how two bundles differ, causes first.
type Diff struct {
	Causes

	Compared   int `json:"compared"`    // runs that both bundles hold
	Changed    int `json:"changed"`     // of those, the runs with another metric or trace
	OnlyFirst  int `json:"only_first"`  // runs that the second bundle lacks
	OnlySecond int `json:"only_second"` // runs that the first bundle lacks

	Metrics      []MetricChange `json:"metrics"`
	ChangedCells int            `json:"changed_cells"`
	Cells        []CellChange   `json:"cells"` // the first 10,000 that changed

	otherColumns bool
}

// Differs reports whether any result differs. Another study or build with the same results does not.
func (d Diff) Differs() bool { return d.Changed+d.OnlyFirst+d.OnlySecond > 0 || d.otherColumns }

// A CellChange is a cell in which some runs changed. If it lists no metric, only traces did.
type CellChange struct {
	Cell     string         `json:"cell"`
	Compared int            `json:"compared"`
	Changed  int            `json:"changed"`
	Example  string         `json:"example"` // a run that changed, in a metric if any did
	Metrics  []MetricChange `json:"metrics"`
}

// A MetricChange counts the runs in which a metric changed. For a numeric
// metric, First and Second are its sums over all the runs compared.
type MetricChange struct {
	study.Metric
	Runs   int   `json:"runs"`
	First  int64 `json:"first"`
	Second int64 `json:"second"`
}

// A comparison accumulates a Diff, one pair of rows at a time.
type comparison struct {
	Diff
	columns [][2]int // where each shared metric is in the two bundles
	cell    CellChange
}

// Compare pairs the runs of two bundles as study.Counterparts does, and compares their rows.
func Compare(ctx context.Context, first, second *Bundle) (Diff, error) {
	c := newComparison(first, second)
	cursor, err := second.Cursor()
	if err != nil {
		return Diff{}, fmt.Errorf("%s: %w", second.Dir, err)
	}
	defer cursor.Close()
	counterpart := first.Study.Counterparts(second.Study)
	cell := -1
	for row, err := range first.Rows() {
		if err != nil {
			return Diff{}, fmt.Errorf("%s: %w", first.Dir, err)
		}
		if ctx.Err() != nil {
			return Diff{}, ctx.Err()
		}
		if row.Cell != cell {
			c.closeCell()
			cell, c.cell.Cell = row.Cell, first.Study.CellID(row.Cell)
		}
		if index, found := counterpart(row.Run); found && second.Shard.holds(index) {
			other, err := cursor.At(index)
			if err != nil {
				return Diff{}, fmt.Errorf("%s: %w", second.Dir, err)
			}
			c.add(row, other)
		}
	}
	c.closeCell()
	c.Metrics = changedMetrics(c.Metrics)
	c.OnlyFirst, c.OnlySecond = first.Runs()-c.Compared, second.Runs()-c.Compared
	return c.Diff, nil
}

func newComparison(first, second *Bundle) *comparison {
	c := &comparison{Diff: Diff{Causes: CausesBetween(first, second), Cells: []CellChange{}}}
	for i, metric := range first.Metrics {
		if j := slices.Index(second.Metrics, metric); j >= 0 {
			c.columns = append(c.columns, [2]int{i, j})
			c.Metrics = append(c.Metrics, MetricChange{Metric: metric})
		}
	}
	if c.otherColumns = len(c.columns) < max(len(first.Metrics), len(second.Metrics)); c.otherColumns {
		c.Build = append(c.Build, fmt.Sprintf("metrics: %d -> %d, of which the %d in both are compared", len(first.Metrics), len(second.Metrics), len(c.columns)))
	}
	c.cell.Metrics = slices.Clone(c.Metrics)
	return c
}

func (c *comparison) add(first, second Row) {
	c.cell.Compared++
	hadMetric := slices.ContainsFunc(c.cell.Metrics, func(m MetricChange) bool { return m.Runs > 0 })
	inMetric := false
	for i, at := range c.columns {
		before, after := first.Values[at[0]], second.Values[at[1]]
		m := &c.cell.Metrics[i]
		m.First, m.Second = m.First+before.Number, m.Second+after.Number
		if before != after {
			m.Runs++
			inMetric = true
		}
	}
	if inMetric || first.Digest != second.Digest {
		if c.cell.Changed++; c.cell.Changed == 1 || inMetric && !hadMetric {
			c.cell.Example = first.ID
		}
	}
}

func (c *comparison) closeCell() {
	cell := c.cell
	c.Compared, c.Changed = c.Compared+cell.Compared, c.Changed+cell.Changed
	if cell.Changed > 0 {
		if c.ChangedCells++; c.ChangedCells <= listedCells {
			cell.Metrics = changedMetrics(cell.Metrics)
			c.Cells = append(c.Cells, cell)
		}
	}
	for i, m := range c.cell.Metrics {
		total := &c.Metrics[i]
		total.Runs, total.First, total.Second = total.Runs+m.Runs, total.First+m.First, total.Second+m.Second
		c.cell.Metrics[i] = MetricChange{Metric: m.Metric}
	}
	c.cell = CellChange{Metrics: c.cell.Metrics}
}

func changedMetrics(metrics []MetricChange) []MetricChange {
	return slices.DeleteFunc(append([]MetricChange{}, metrics...), func(m MetricChange) bool { return m.Runs == 0 })
}
