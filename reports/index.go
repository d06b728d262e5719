package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/diagram"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// mostTableRows bounds each table of the page.
const mostTableRows = 200

func (r *report) writeIndex(ctx context.Context) error {
	diagrams, err := r.drawSample(ctx)
	if err != nil {
		return err
	}
	p := page.Page{
		Name: r.study.Name, Description: r.study.Description, Facts: r.facts(), Verdict: r.verdict(),
		Figures: r.ownFigures, Tables: r.ownTables,
		Totals: r.pageTotals(), Axes: r.grid.names(r.grid.without()), CellsNote: r.cellsNote(len(diagrams)), Limits: r.limits(),
	}
	p.Warnings = r.warningTexts()
	p.FalseClaims, p.Claims = r.pageClaims()
	p.Metrics, p.Constant = r.pageMetrics()
	for _, metric := range r.metrics {
		p.Columns = append(p.Columns, metric.Name)
	}
	places := r.cellPlaces()
	for _, c := range r.sample.cells {
		p.Cells = append(p.Cells, r.pageCell(c, places, diagrams))
	}
	html, err := page.Render(p)
	if err == nil {
		r.folder.Write(indexFile, html)
	}
	return err
}

func (r *report) facts() []page.Fact {
	violations := r.total(len(r.metrics) - 1).Sum
	facts := []page.Fact{
		{Value: table.Count(r.study.Runs()), Label: wording.Plural(r.study.Runs(), "run")},
		{Value: table.Count(r.study.Cells()), Label: wording.Plural(r.study.Cells(), "cell")},
		{Value: table.Count(r.seeds), Label: wording.Plural(r.seeds, "seed") + " in each cell"},
	}
	if r.exposed >= 0 {
		facts = append(facts, page.Fact{Value: table.Count(r.total(r.exposed).Sum), Label: "runs in which a fault fired"})
	}
	facts = append(facts, page.Fact{Value: table.Count(violations), Label: wording.Plural(violations, "violation"), Alarming: violations > 0})
	if holding, failing := r.claimsThatAre(study.Holds), r.claimsThatAre(study.False); holding+failing > 0 {
		facts = append(facts, page.Fact{Value: table.Count(holding) + " of " + table.Count(holding+failing), Label: "claims hold", Alarming: failing > 0})
	}
	if unevaluated := r.claimsThatAre(study.NotEvaluated); unevaluated > 0 {
		facts = append(facts, page.Fact{Value: table.Count(unevaluated), Label: wording.Plural(unevaluated, "claim") + " not evaluated", Alarming: true})
	}
	return facts
}

func (r *report) pageClaims() (failing, others []page.Claim) {
	for i, claim := range r.claims {
		shown := page.Claim{Name: claim.Name, Status: spoken(string(claim.Status)), Expected: expectation(claim), Measure: claim.Text, Macro: r.claimMacros[i]}
		shown.Value, shown.Interval = r.precision.claim(claim)
		if remarks := claim.Remarks(); remarks != "" {
			shown.Measure, shown.Remarks = shown.Measure+";", remarks
		}
		if claim.Status == study.False && claim.Value != nil && study.Decimal(claim.Value) != rounded(claim.Value, r.precision.places(claim)) {
			shown.Expected += " (it is " + study.Decimal(claim.Value) + ")" // rounded, it could seem to hold
		}
		if claim.Status == study.False {
			failing = append(failing, shown)
		} else {
			others = append(others, shown)
		}
	}
	return failing, others
}

// appendTable adds a table to some, if the report has it.
func appendTable(tables []page.Table, title string, t *table.Table) []page.Table {
	if t == nil {
		return tables
	}
	return append(tables, page.Table{Stem: t.Name, Title: title, Caption: t.Caption, Layout: t.Layout(mostTableRows)})
}

func (r *report) pageTotals() (tables []page.Table) {
	for _, c := range r.comparisons {
		by := ""
		if len(c.pairs) > 0 {
			by = " by " + r.grid[c.axis].Name
		} else if len(r.comparisons) > 1 {
			continue
		}
		tables = appendTable(tables, "Sums"+by, c.sums)
		tables = appendTable(tables, "Means"+by, c.means)
		tables = appendTable(tables, "Paired differences"+by, c.overall)
	}
	tables = appendTable(tables, "Samples", r.samples)
	for _, d := range r.derived {
		tables = appendTable(tables, "Derived: "+d.Name, d.table)
	}
	return appendTable(tables, "Faults that fired", r.faults)
}

// pageMetrics gives a tab to each metric that is not one number throughout, headline metrics first.
func (r *report) pageMetrics() (metrics []page.Metric, note string) {
	var others []page.Metric
	var constant []string
	for m, metric := range r.metrics {
		if total := r.total(m); !metric.Text && total.Constant() && !r.sharesEstimated(m) {
			constant = append(constant, fmt.Sprintf("%s (%s)", metric.Name, table.Count(total.Min)))
			continue
		}
		shown := page.Metric{Name: metric.Name, Meaning: r.known[metric.Name].Meaning, Remarks: r.remarks(m), Figures: r.figures[m]}
		for _, c := range r.comparisons {
			if axis := r.grid[c.axis].Name; len(c.pairs) > 0 {
				shown.Tables = appendTable(shown.Tables, "By "+axis, c.sideBySide[m])
				shown.Tables = appendTable(shown.Tables, "Paired differences by "+axis, c.differences[m])
			} else if r.intervals[m] == nil && len(r.comparisons) == 1 {
				shown.Tables = appendTable(shown.Tables, "By cell", c.sideBySide[m])
			}
		}
		shown.Tables = appendTable(shown.Tables, "By cell", r.intervals[m])
		if r.headline(m) {
			metrics = append(metrics, shown)
		} else {
			others = append(others, shown)
		}
	}
	if len(constant) > 0 {
		note = "The same in every run: " + listed(constant) + "."
	}
	return append(metrics, others...), note
}

func (r *report) cellsNote(diagrams int) string {
	note := "Means over each cell’s seeds. A cell with a violation has a bar at its left."
	if shown := len(r.sample.cells); shown < r.study.Cells() {
		note += fmt.Sprintf(" These are %s of %s, spread over the grid; the CSV holds them all.", table.Count(shown), counted(r.study.Cells(), "cell"))
	}
	note += fmt.Sprintf(" The page draws %s, and gives the replay command of the others.", counted(diagrams, "run"))
	if r.bundle.Rules != verdict.Rules {
		note += " The diagrams mark violations by this build’s rules, and the numbers are as the bundle recorded them."
	}
	if r.undrawn > 0 {
		note += fmt.Sprintf(" It could not draw %s, which had no stored trace and could not be made again as recorded.", counted(r.undrawn, "more run"))
	}
	return note
}

// cellPlaces returns the decimal places of each metric's means.
func (r *report) cellPlaces() []int {
	places := make([]int, len(r.metrics))
	for _, c := range r.sample.cells {
		for m := range places {
			places[m] = max(places[m], r.meanPlaces[m].Or(c.samples[m].Mean()))
		}
	}
	return places
}

func (r *report) pageCell(c *sampledCell, places []int, diagrams map[int]*diagram.Diagram) page.Cell {
	shown := page.Cell{Index: c.index, Violating: c.telling.Violations() > 0, RunsNote: "All its runs."}
	var title []string
	for axis, position := range c.positions {
		title, shown.Labels = append(title, r.grid.describe(axis, position)), append(shown.Labels, r.grid[axis].Values[position])
	}
	shown.Title = strings.Join(title, " / ")
	for m, metric := range r.metrics {
		mean, interval := c.texts[m], ""
		if estimate := c.samples[m].Interval(r.flag(m)); !metric.Text {
			mean, interval = table.Show(estimate.Mean, places[m]), table.ShowInterval(estimate, r.meanPlaces[m].Or(estimate.Low, estimate.High))
		} else if metric.Fractional {
			mean = table.Show(estimate.Mean/millionths, r.meanPlaces[m].Or(estimate.Mean/millionths))
		}
		shown.Means, shown.Intervals = append(shown.Means, mean), append(shown.Intervals, interval)
	}
	if len(c.runs) < r.seeds {
		shown.RunsNote = fmt.Sprintf("%s of its %s; runs.csv has the id of each, to replay it likewise.", table.Count(len(c.runs)), counted(r.seeds, "run"))
	}
	for _, row := range c.runs {
		shown.Runs = append(shown.Runs, r.pageRun(row, diagrams[row.Index]))
	}
	if drawn := slices.IndexFunc(shown.Runs, func(run page.Run) bool { return run.Diagram != nil }); drawn >= 0 {
		shown.Drawn = &shown.Runs[drawn]
	}
	return shown
}

func (r *report) pageRun(row bundle.Row, drawing *diagram.Diagram) page.Run {
	run := page.Run{
		Index: row.Index, ID: row.ID, Seed: row.Seed, Violating: row.Violations() > 0,
		Replay: r.replayCommand(row), Diagram: drawing,
	}
	for m, value := range row.Values {
		if r.metrics[m].Text {
			run.Values = append(run.Values, value.Text)
		} else {
			run.Values = append(run.Values, table.Count(value.Number))
		}
	}
	return run
}
