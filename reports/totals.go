package reports

import (
	"fmt"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/verify/bundle"
)

// sideBySide heads a table with one column for each value of an axis.
func (g grid) sideBySide(axis int, kind table.Kind) []table.Column {
	var columns []table.Column
	for _, value := range g[axis].Values {
		columns = append(columns, table.Column{Title: value, Kind: kind, Of: g[axis].Name})
	}
	return columns
}

// writeTotals writes each metric's sum and mean for each controller, or each policy.
func (r *report) writeTotals(c *comparison) {
	axis := r.grid[c.axis]
	columns := append([]table.Column{{Title: "metric"}}, r.grid.sideBySide(c.axis, table.Numbers)...)
	over := fmt.Sprintf(" over each %s's %s.", axis.Name, counted(r.study.Runs()/len(axis.Values), "run"))
	c.sums = r.folder.Table("tables/by-"+axis.Name, "Sums"+over, columns...)
	c.means = r.folder.Table("tables/by-"+axis.Name+"-means", "Means"+over, columns...)
	for _, m := range r.numeric {
		name := r.metrics[m].Name
		sums, means := []table.Cell{table.Name(name)}, []table.Cell{table.Name(name)}
		for position := range axis.Values {
			sample := c.totals.at(m, position)
			sums, means = append(sums, table.Number(sample.Sum)), append(means, table.Number(sample.Mean()).At(r.meanPlaces[m]))
		}
		if c.means.Add(means...); !r.averaged(m) {
			c.sums.Add(sums...)
		}
	}
}

// writeSamples writes how many samples finished, if the study has any.
func (r *report) writeSamples(totals []bundle.Total) {
	if len(r.study.Sampled()) == 0 {
		return
	}
	r.samples = r.folder.Table("tables/samples", "Samples that finished, and those that never did. Statistics are of the finished ones.",
		table.Column{Title: "metric"}, table.Column{Title: "controller"}, table.Column{Title: "finished", Kind: table.Numbers}, table.Column{Title: "unfinished", Kind: table.Numbers})
	for _, name := range r.study.Sampled() {
		for _, total := range totals {
			r.samples.Add(table.Name(name), table.Name(total.Controller), table.Number(total.Finished[name]), table.Number(total.Unfinished[name]))
		}
	}
}

// writeFaults writes how often each fault fired, if the study has faults and measures that.
func (r *report) writeFaults() {
	if r.exposure == nil {
		return
	}
	faults := r.grid[r.grid.find(faultName)].Values
	caption := fmt.Sprintf("Runs in which a fault really fired, of the %s that each controller made under it.",
		table.Count(r.exposure.at(r.exposed, 0, 0).Count))
	r.faults = r.folder.Table("tables/faults", caption, append([]table.Column{{Title: faultName}}, r.grid.sideBySide(controllerAxis, table.Numbers)...)...)
	for fault, name := range faults {
		row := []table.Cell{table.Name(name)}
		for controller := range r.grid[controllerAxis].Values {
			row = append(row, table.Number(r.exposure.at(r.exposed, fault, controller).Sum))
		}
		r.faults.Add(row...)
	}
}
