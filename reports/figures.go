package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/figure"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
)

// What fits one column of one page. Past these a figure pools cells, and its caption says so.
const (
	mostMatrixRows   = 48
	mostOtherColumns = 5
	mostPanels       = 12
	mostPoints       = 200
)

// across picks the columns of the figure by cell: the controllers, or, if there
// is only one, a short axis of names that leaves another for the rows.
func (g grid) across() int {
	if varying := g.varying(g.without()); len(varying) > 1 && varying[0] != controllerAxis {
		for _, axis := range varying {
			if !g[axis].Numeric && len(g[axis].Values) <= mostOtherColumns {
				return axis
			}
		}
	}
	return controllerAxis
}

// projectOutcomes plans the figure by cell: its rows, then its columns.
func (r *report) projectOutcomes() *projection {
	var rows []dimension
	room := mostMatrixRows
	for _, axis := range r.grid.varying(r.grid.without(r.grid.across())) {
		if room > 1 {
			d := r.grid.dimension(axis, room)
			rows, room = append(rows, d), room/len(d.bins)
		}
	}
	return r.project(append(rows, r.grid.whole(r.grid.across())...)...)
}

// A sweep plans the figures against one parameter. Its projection has the
// dimensions of its panels, then those of its series, then the parameter.
type sweep struct {
	*projection
	stem           string
	panels, series []dimension
	parameter      dimension
}

func (r *report) projectSweeps() []sweep {
	series := r.grid.varying(r.grid.compared())
	if len(series) == 0 {
		series = []int{controllerAxis}
	}
	var sweeps []sweep
	for _, axis := range r.grid.varying(r.grid.without()) {
		if !r.grid[axis].Numeric {
			continue
		}
		s := sweep{
			stem:   "against-" + escape.FileName(r.grid[axis].Name),
			panels: r.panelsFor(axis), series: r.grid.whole(series...), parameter: r.grid.dimension(axis, mostPoints),
		}
		for slices.ContainsFunc(sweeps, func(other sweep) bool { return other.stem == s.stem }) {
			s.stem += "-again"
		}
		s.projection = r.project(slices.Concat(s.panels, s.series, []dimension{s.parameter})...)
		sweeps = append(sweeps, s)
	}
	return sweeps
}

func (r *report) panelsFor(parameter int) []dimension {
	var axes []int
	room := mostPanels
	for _, axis := range r.grid.varying(r.grid.without(append(r.grid.compared(), parameter)...)) {
		if values := len(r.grid[axis].Values); values <= room {
			axes, room = append(axes, axis), room/values
		}
	}
	return r.grid.whole(axes...)
}

func (r *report) writeFigures(ctx context.Context) error {
	r.figures = make([][]page.Figure, len(r.metrics))
	for _, m := range r.numeric {
		for _, s := range r.sweeps {
			r.writeFigure(m, s.stem, r.sweepCaption(s, m), r.sweepFigure(s, m))
		}
		r.writeFigure(m, "by-cell", r.outcomesCaption(m), r.outcomesFigure(m))
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (r *report) writeFigure(metric int, name, caption string, drawing figure.Figure) {
	r.figures[metric] = append(r.figures[metric], r.writeDrawing(r.metricFile("figures", metric, name), caption, drawing))
}

func (r *report) writeDrawing(stem, caption string, drawing figure.Figure) page.Figure {
	svg, err := figure.SVG(drawing)
	r.folder.Fail(err)
	r.folder.Write(stem+".svg", string(svg))
	pdf, err := figure.PDF(drawing)
	r.folder.Fail(err)
	r.folder.Write(stem+".pdf", string(pdf))
	return page.Figure{Stem: stem, Caption: caption, SVG: svg}
}

func (r *report) outcomesCaption(metric int) string {
	caption := fmt.Sprintf("Mean %s by cell, over %s. Darker is greater.", r.metrics[metric].Name, counted(r.seeds, "seed"))
	if over := r.pooling(r.outcomes); over != "" {
		caption += " Each box also averages over " + over + "."
	}
	return caption
}

func (r *report) outcomesFigure(metric int) figure.Matrix {
	rows := r.outcomes.dimensions[:len(r.outcomes.dimensions)-1]
	matrix := figure.Matrix{Title: r.metricLabel(metric, r.outcomes), Columns: r.grid[r.grid.across()].Values}
	if over := r.pooling(r.outcomes); over != "" {
		matrix.Note = "Pooled over " + over + "."
	}
	for _, d := range rows {
		matrix.Axes = append(matrix.Axes, r.grid[d.axis].Name)
	}
	places := 0
	for _, bins := range combinations(rows) {
		var row figure.MatrixRow
		for i, d := range rows {
			row.Labels = append(row.Labels, r.grid.binLabel(d, bins[i]))
		}
		for column := range matrix.Columns {
			row.Values = append(row.Values, r.outcomes.at(metric, append(bins, column)...).Mean())
		}
		matrix.Rows, places = append(matrix.Rows, row), max(places, r.meanPlaces[metric].Or(row.Values...))
	}
	matrix.Show = func(value float64) string { return table.Show(value, places) }
	return matrix
}

func (g grid) binLabel(d dimension, bin int) string {
	positions, values := d.bins[bin], g[d.axis].Values
	if len(positions) == 1 {
		return values[positions[0]]
	}
	return values[positions[0]] + " to " + values[positions[len(positions)-1]]
}

// metricLabel names what a figure shows. A figure travels without its caption, so this owns up to pooling.
func (r *report) metricLabel(metric int, p *projection) string {
	name := spoken(r.metrics[metric].Name)
	switch {
	case r.pooling(p) != "":
		return name + " (pooled mean)"
	case r.seeds > 1:
		return name + " (mean)"
	}
	return name
}

func (r *report) sweepCaption(s sweep, metric int) string {
	caption := fmt.Sprintf("Mean %s against %s, over %s.", r.metrics[metric].Name, r.grid[s.parameter.axis].Name, counted(r.seeds, "seed"))
	caption += r.following(r.grid[s.parameter.axis].Name)
	switch over := r.pooling(s.projection); {
	case over != "":
		return caption + " Each point also averages over " + over + ", and has no interval."
	case r.seeds == 1:
		return caption
	case r.varying[metric] == 0 && !r.sharesEstimated(metric):
		return caption + " It is constant across the seeds of every cell, so no point has an interval."
	}
	return caption + " Bars are 95% intervals; a marker without one was the same for every seed. Where points crowd, some are not marked."
}

func (r *report) sweepFigure(s sweep, metric int) figure.Sweep {
	drawing := figure.Sweep{Parameter: r.grid[s.parameter.axis].Name, Metric: r.metricLabel(metric, s.projection)}
	if over := r.pooling(s.projection); over != "" {
		drawing.Notes = []string{"Pooled over " + over + "."}
	}
	for _, positions := range s.parameter.bins {
		sum := 0.0
		for _, position := range positions {
			sum += r.grid.number(s.parameter.axis, position)
		}
		drawing.X = append(drawing.X, sum/float64(len(positions)))
	}
	for _, series := range combinations(s.series) {
		drawing.Series = append(drawing.Series, strings.Join(r.grid.describeBins(s.series, series), ", "))
	}
	for _, bins := range combinations(s.panels) {
		panel := figure.Panel{Title: r.grid.describeBins(s.panels, bins)}
		for _, series := range combinations(s.series) {
			panel.Curves = append(panel.Curves, r.curve(s, metric, slices.Concat(bins, series)))
		}
		drawing.Panels = append(drawing.Panels, panel)
	}
	return drawing
}

func (g grid) describeBins(dimensions []dimension, bins []int) []string {
	words := make([]string, len(dimensions))
	for i, d := range dimensions {
		words[i] = g.describe(d.axis, d.bins[bins[i]][0])
	}
	return words
}

// curve estimates each point of one series in one panel. Pooled cells share
// their seeds, so an interval over all their runs would be too narrow.
func (r *report) curve(s sweep, metric int, bins []int) []stats.Estimate {
	pooled := r.pooling(s.projection) != ""
	estimates := make([]stats.Estimate, len(s.parameter.bins))
	for point := range estimates {
		sample := s.at(metric, append(bins, point)...)
		if mean := sample.Mean(); pooled {
			estimates[point] = stats.Estimate{Mean: mean, Low: mean, High: mean}
		} else {
			estimates[point] = sample.Interval(r.flag(metric))
		}
	}
	return estimates
}
