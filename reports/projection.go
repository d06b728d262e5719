package reports

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/internal/stats"
)

// A dimension sorts the values of one axis into bins, of one value each unless there are too many.
type dimension struct {
	axis  int
	binOf []int   // for each value of the axis
	bins  [][]int // for each bin, the positions of its values
}

// dimension bins neighbouring values of an axis: numbers in ascending order, and names in the study's.
func (g grid) dimension(axis, mostBins int) dimension {
	order := make([]int, len(g[axis].Values))
	for position := range order {
		order[position] = position
	}
	if g[axis].Numeric {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(g.number(axis, a), g.number(axis, b)) })
	}
	d := dimension{axis: axis, binOf: make([]int, len(order)), bins: make([][]int, min(mostBins, len(order)))}
	for rank, position := range order {
		bin := rank * len(d.bins) / len(order)
		d.binOf[position], d.bins[bin] = bin, append(d.bins[bin], position)
	}
	return d
}

// whole gives each of some axes a bin for every value.
func (g grid) whole(axes ...int) []dimension {
	dimensions := make([]dimension, len(axes))
	for i, axis := range axes {
		dimensions[i] = g.dimension(axis, len(g[axis].Values))
	}
	return dimensions
}

func (g grid) number(axis, position int) float64 {
	number, _ := strconv.ParseFloat(g[axis].Values[position], 64) // the study has checked it
	return number
}

func (d dimension) binned() bool { return len(d.bins) < len(d.binOf) }

// combinations lists every choice of one bin from each dimension, the last fastest.
func combinations(dimensions []dimension) [][]int {
	all := [][]int{nil}
	for _, d := range dimensions {
		var longer [][]int
		for _, start := range all {
			for bin := range d.bins {
				longer = append(longer, append(slices.Clone(start), bin))
			}
		}
		all = longer
	}
	return all
}

// A projection pools cells over the axes that it has no dimension for. Its size
// is set by its dimensions, whatever the size of the study.
type projection struct {
	dimensions []dimension
	groups     [][]stats.Sample // for each combination of bins, for each metric
}

// project returns a projection that the survey will fill.
func (r *report) project(dimensions ...dimension) *projection {
	p := &projection{dimensions: dimensions}
	for range combinations(dimensions) {
		p.groups = append(p.groups, make([]stats.Sample, len(r.metrics)))
	}
	r.projections = append(r.projections, p)
	return p
}

func (p *projection) add(c *cell) {
	group := 0
	for _, d := range p.dimensions {
		group = group*len(d.bins) + d.binOf[c.positions[d.axis]]
	}
	for m, sample := range c.samples {
		p.groups[group][m].Merge(sample)
	}
}

// at returns a metric's sample in one bin of each dimension.
func (p *projection) at(metric int, bins ...int) *stats.Sample {
	group := 0
	for i, d := range p.dimensions {
		group = group*len(d.bins) + bins[i]
	}
	return &p.groups[group][metric]
}

// pooling says in words what a projection averages over, or nothing if each of its groups is one cell.
func (r *report) pooling(p *projection) string {
	var kept []int
	var over []string
	for _, d := range p.dimensions {
		kept = append(kept, d.axis)
		if d.binned() {
			over = append(over, "neighbouring values of "+r.grid[d.axis].Name)
		}
	}
	return listed(append(r.grid.names(r.grid.varying(r.grid.without(kept...))), over...))
}
