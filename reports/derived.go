package reports

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

// writeDerived writes a table for each param that follows the study's own.
func (r *report) writeDerived() {
	for _, d := range r.study.Derived() {
		var axes []int
		g := grid(r.study.Axes)
		for _, name := range d.From {
			axes = append(axes, slices.IndexFunc(g, func(axis study.Axis) bool { return axis.Name == name }))
		}
		columns := g.columns(axes)
		for i := range columns {
			columns[i].Minor = false
		}
		t := r.folder.Table("tables/derived/"+d.Name, fmt.Sprintf("The study does not set %s, so it follows %s.", d.Name, listed(d.From)),
			append(columns, table.Column{Title: d.Name, Kind: table.Numbers})...)
		positions := make([]int, len(g))
		for index, value := range d.Values {
			for _, axis := range slices.Backward(axes) {
				index, positions[axis] = index/len(g[axis].Values), index%len(g[axis].Values)
			}
			t.Add(append(g.labels(axes, positions), table.Decimal(value))...)
		}
		r.derived = append(r.derived, derived{d, t})
	}
}

type derived struct {
	study.Derived
	table *table.Table
}

func (r *report) derivedLimits() (sentences []string) {
	for _, d := range r.derived {
		sentences = append(sentences, fmt.Sprintf("The study does not set %s, so it follows %s, and is %s. An effect of the one may be an effect of the other.",
			d.Name, listed(d.From), listed(d.Values)))
	}
	return sentences
}

// following says, for the caption of a figure against a param, which others move with it.
func (r *report) following(param string) string {
	var names []string
	for _, d := range r.derived {
		if slices.Contains(d.From, param) {
			names = append(names, d.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " Changing " + param + " also changes " + listed(names) + "."
}
