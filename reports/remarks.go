package reports

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/reports/internal/table"
)

// mostExceptions bounds the exceptions that stand beside one metric's figures.
const mostExceptions = 4

// projectBreakdowns plans, for each other axis of names, the means of the compared
// values under each of its names. A param needs none: its curves show where they cross.
func (r *report) projectBreakdowns(c *comparison) (breakdowns []*projection) {
	for _, axis := range r.grid.varying(c.others) {
		if len(c.pairs) > 0 && !r.grid[axis].Numeric && len(r.grid[axis].Values) <= mostMatrixRows {
			breakdowns = append(breakdowns, r.project(r.grid.whole(axis, c.axis)...))
		}
	}
	return breakdowns
}

// remarks says what a reader of a metric's figures could miss: who ties, and where
// the order of the totals does not hold.
func (r *report) remarks(metric int) []string {
	var sentences []string
	for _, c := range r.comparisons {
		for _, group := range r.tiedGroups(c, metric) {
			if len(group.names) > 1 {
				sentences = append(sentences, fmt.Sprintf("In every paired run, %s tie on %s.", listed(group.names), r.metrics[metric].Name))
			}
		}
	}
	return append(sentences, r.exceptions(metric)...)
}

// A tiedGroup holds compared values that have the same metric in every paired run.
type tiedGroup struct {
	first int // the position of one of them, which stands for all
	names []string
}

func (r *report) tiedGroups(c *comparison, metric int) (groups []tiedGroup) {
	for position, name := range r.grid[c.axis].Values {
		at := slices.IndexFunc(groups, func(g tiedGroup) bool { return !c.pair(g.first, position).differs[metric] })
		if at < 0 {
			at, groups = len(groups), append(groups, tiedGroup{first: position})
		}
		groups[at].names = append(groups[at].names, name)
	}
	return groups
}

// exceptions names each place where two means lie the other way round than over the whole grid.
func (r *report) exceptions(metric int) (sentences []string) {
	if r.metrics[metric].Text {
		return nil
	}
	for _, c := range r.comparisons {
		groups := r.tiedGroups(c, metric)
		for _, lower := range groups {
			for _, higher := range groups {
				sentences = append(sentences, r.reversals(c, metric, lower, higher)...)
			}
		}
	}
	if more := len(sentences) - mostExceptions; more > 0 {
		sentences = append(sentences[:mostExceptions], fmt.Sprintf("The tables hold %s in %s.", counted(more, "more such exception"), r.metrics[metric].Name))
	}
	return sentences
}

// reversals finds where one group is the higher, if it is the lower over the whole grid.
// Both have as many runs, so their sums compare as their means do, and exactly.
func (r *report) reversals(c *comparison, metric int, lower, higher tiedGroup) (sentences []string) {
	low, high := c.totals.at(metric, lower.first), c.totals.at(metric, higher.first)
	if low.Sum >= high.Sum {
		return nil
	}
	for _, breakdown := range c.breakdowns {
		axis := r.grid[breakdown.dimensions[0].axis]
		for position, name := range axis.Values {
			if above, below := breakdown.at(metric, position, lower.first), breakdown.at(metric, position, higher.first); above.Sum > below.Sum {
				sentences = append(sentences, fmt.Sprintf("Under the %s %s, mean %s is higher for %s than for %s (%s), though it is lower over the whole grid (%s).",
					axis.Name, name, r.metrics[metric].Name, listed(lower.names), listed(higher.names), against(above.Mean(), below.Mean()), against(low.Mean(), high.Mean())))
			}
		}
	}
	return sentences
}

// against shows two unequal means with enough places to tell them apart.
func against(one, other float64) string {
	places := table.Places(one, other, one-other)
	return table.Show(one, places) + " against " + table.Show(other, places)
}
