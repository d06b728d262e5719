package reports

import (
	"slices"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

// The columns to which a report gives a meaning. A study may lack any but the first.
const (
	controllerAxis = 0
	policyName     = "policy"
	faultName      = "fault"
	exposedMetric  = "fault_exposed"
)

// A grid is a study's factors: axes whose full product is its cells.
type grid []study.Axis

// find returns the position of the axis of names that is so called, or -1.
func (g grid) find(name string) int {
	return slices.IndexFunc(g, func(axis study.Axis) bool { return axis.Name == name && !axis.IsParam() })
}

// compared lists the axes whose values meet the same demands and faults on the
// same seed, so that their runs can be paired.
func (g grid) compared() []int {
	if policy := g.find(policyName); policy >= 0 && len(g[policy].Values) > 1 {
		return []int{controllerAxis, policy}
	}
	return []int{controllerAxis}
}

// without lists the positions of all axes but some.
func (g grid) without(left ...int) []int {
	var axes []int
	for axis := range g {
		if !slices.Contains(left, axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// varying keeps those of the axes that have several values.
func (g grid) varying(axes []int) []int {
	return slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return len(g[axis].Values) == 1 })
}

// stride is the number of cells from one value of an axis to its next.
func (g grid) stride(axis int) int {
	cells := 1
	for _, inner := range g[axis+1:] {
		cells *= len(inner.Values)
	}
	return cells
}

// positions returns, for each axis, the position of a cell's value.
func (g grid) positions(cell int) []int {
	positions := make([]int, len(g))
	for i, axis := range slices.Backward(g) {
		cell, positions[i] = cell/len(axis.Values), cell%len(axis.Values)
	}
	return positions
}

func (g grid) names(axes []int) []string {
	names := make([]string, len(axes))
	for i, axis := range axes {
		names[i] = g[axis].Name
	}
	return names
}

// columns heads a table with some axes. One with a single value tells no rows apart, so is minor.
func (g grid) columns(axes []int) []table.Column {
	columns := make([]table.Column, len(axes))
	for i, axis := range axes {
		columns[i] = table.Column{Title: g[axis].Name, Minor: len(g[axis].Values) == 1 && axis != controllerAxis}
		if g[axis].Numeric {
			columns[i].Kind, columns[i].Of = table.Numbers, "param"
		}
	}
	return columns
}

// labels returns what stands under columns for one cell.
func (g grid) labels(axes, positions []int) []table.Cell {
	labels := make([]table.Cell, len(axes))
	for i, axis := range axes {
		labels[i] = table.Name(g[axis].Values[positions[axis]])
		if g[axis].Numeric {
			labels[i] = table.Decimal(g[axis].Values[positions[axis]])
		}
	}
	return labels
}

// describe names one value of an axis so that it can stand alone.
func (g grid) describe(axis, position int) string {
	if g[axis].IsParam() {
		return g[axis].Name + " = " + g[axis].Values[position]
	}
	return g[axis].Values[position]
}
