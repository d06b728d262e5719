package reports

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/verify/bundle"
)

// mostTotals bounds the sums held at once, at 32 MB. A study with more seeds is read once for each window of them.
const mostTotals = 4 << 20

// compareOverall finds each pair's difference over the whole grid. Cells share
// their seeds, so they are not independent: each seed's differences are first
// averaged over the settings, and those averages are the replicates.
func (r *report) compareOverall(ctx context.Context, c *comparison) error {
	if len(c.pairs) == 0 {
		return nil
	}
	values, metrics := len(r.grid[c.axis].Values), len(r.metrics)
	replicates := make([]stats.Sample, len(c.pairs)*metrics)
	window := min(r.seeds, max(1, r.mostTotals/(values*metrics)))
	buffer := make([]int64, window*values*metrics)
	for first := 0; first < r.seeds; first += window {
		totals := buffer[:min(window, r.seeds-first)*values*metrics]
		if err := r.totalBySeed(ctx, c.axis, first, totals); err != nil {
			return err
		}
		for ; len(totals) > 0; totals = totals[values*metrics:] {
			for i, p := range c.pairs {
				for m := range metrics {
					replicates[i*metrics+m].Add(totals[p.later*metrics+m] - totals[p.earlier*metrics+m])
				}
			}
		}
	}
	for i, p := range c.pairs {
		for m := range metrics {
			sums := &replicates[i*metrics+m]
			sums.Trials = c.totals.at(m, p.earlier).Trials || c.totals.at(m, p.later).Trials
			p.overall[m] = averageDifference(sums, r.study.Cells()/values, r.flag(m))
		}
	}
	r.writeOverall(c)
	return nil
}

// averageDifference estimates a difference per run from each seed's sum over the settings.
func averageDifference(sums *stats.Sample, settings int, flag bool) stats.Estimate {
	if sums.Constant() && sums.Sum == 0 {
		return sums.Difference(flag) // a seed not yet seen may differ in every setting, so this is not divided
	}
	return sums.Difference(flag && settings == 1).Divided(float64(settings))
}

// totalBySeed sums each metric over the settings, for each value of an axis, for as
// many seeds from the first as totals has room for.
func (r *report) totalBySeed(ctx context.Context, axis, first int, totals []int64) error {
	clear(totals)
	stride, values := r.grid.stride(axis), len(r.grid[axis].Values)
	return r.eachRow(ctx, func(row bundle.Row) {
		at := ((row.Index%r.seeds-first)*values + row.Cell/stride%values) * len(r.metrics)
		if at < 0 || at >= len(totals) {
			return
		}
		for m, value := range row.Values {
			totals[at+m] += value.Number
		}
	})
}

func (r *report) writeOverall(c *comparison) {
	axis := r.grid[c.axis]
	caption := fmt.Sprintf("Paired differences per run, averaged over each %s's %s, with %s. %s", axis.Name,
		counted(r.study.Cells()/len(axis.Values), "cell"), counted(r.seeds, "seed"), pairedMethod)
	c.overall = r.folder.Table("tables/"+axis.Name+"-differences", caption,
		table.Column{Title: "metric"}, table.Column{Title: "pair"}, table.Column{Title: "difference", Kind: table.Estimates})
	for _, m := range r.numeric {
		for _, p := range c.pairs {
			c.overall.Add(table.Name(r.metrics[m].Name), table.Name(p.name), table.Estimate(p.overall[m]).At(r.meanPlaces[m]))
		}
	}
}
