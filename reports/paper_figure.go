package reports

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/figure"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

func (r *report) writeOwnFigure(e study.Exhibit) page.Figure {
	drawing := figure.Sweep{Width: e.Width, Scale: figure.Linear, LogY: e.LogY, Metric: e.Measures[0].Label, Notes: figureNotes(e)}
	if e.LogX {
		drawing.Scale = figure.Logarithmic
	}
	for level := range e.Columns.Labels {
		drawing.Series = append(drawing.Series, strings.Join(standalone(e.Columns, level), ", "))
	}
	for level := range e.Panels.Labels {
		drawing.Panels = append(drawing.Panels, figure.Panel{Title: standalone(e.Panels, level)})
	}
	if e.Form == study.Distribution {
		plotDistribution(&drawing, e)
	} else {
		plotCurves(&drawing, e)
	}
	r.writeFigureData(e)
	shown := r.writeDrawing(paperFolder+e.Name, r.caption(e), drawing)
	shown.Title, shown.Wide = e.Name, e.Width > figure.ColumnWidth
	return shown
}

func plotCurves(drawing *figure.Sweep, e study.Exhibit) {
	if drawing.Parameter, drawing.X = e.Rows.Titles[0], e.Rows.Numbers; drawing.X == nil {
		for level, labels := range e.Rows.Labels {
			drawing.X, drawing.Names = append(drawing.X, float64(level)), append(drawing.Names, labels[0])
		}
	}
	eachEntry(e, func(panel, row, column, _ int, entry study.Entry) {
		curves := &drawing.Panels[panel].Curves
		if row == 0 {
			*curves = append(*curves, nil)
		}
		estimate := stats.Estimate{Mean: math.NaN()}
		if entry.Value != nil && (!e.LogY || entry.Value.Sign() > 0) {
			value := approximate(entry.Value)
			estimate = stats.Estimate{Mean: value, Low: value, High: value}
		}
		if entry.Interval != nil {
			estimate.Low, estimate.High = entry.Interval.Low, entry.Interval.High
		}
		(*curves)[column] = append((*curves)[column], estimate)
	})
}

func plotDistribution(drawing *figure.Sweep, e study.Exhibit) {
	drawing.Parameter, drawing.Metric = e.Measures[0].Label, "share of runs"
	if e.Entries[0].Samples != nil {
		drawing.Metric = "share of finished"
	}
	var values []float64
	eachEntry(e, func(panel, _, _, _ int, entry study.Entry) {
		drawing.Panels[panel].Steps = append(drawing.Panels[panel].Steps, entry.Steps)
		for _, step := range entry.Steps {
			if step[0] > 0 || !e.LogX {
				values = append(values, step[0])
			}
		}
	})
	if drawing.X = []float64{1}; len(values) > 0 {
		drawing.X = slices.Compact([]float64{slices.Min(values), slices.Max(values)})
	}
}

// figureNotes says what a figure pools and leaves out, since it travels without its caption.
func figureNotes(e study.Exhibit) (notes []string) {
	if len(e.Pooled) > 0 {
		notes = append(notes, "Pooled over "+listed(e.Pooled)+".")
	}
	counts, nonpositive := make([]study.SampleCount, len(e.Columns.Labels)), false
	eachEntry(e, func(_, _, column, _ int, entry study.Entry) {
		if c := entry.Samples; c != nil {
			counts[column] = study.SampleCount{Finished: counts[column].Finished + c.Finished, Unfinished: counts[column].Unfinished + c.Unfinished}
		}
		nonpositive = nonpositive || e.LogY && entry.Value != nil && entry.Value.Sign() <= 0 || e.LogX && len(entry.Steps) > 0 && entry.Steps[0][0] <= 0
	})
	var unfinished []string
	for column, c := range counts {
		if c.Unfinished > 0 {
			share := table.Count(c.Unfinished) + " of " + table.Count(c.Finished+c.Unfinished)
			unfinished = append(unfinished, strings.TrimSpace(strings.Join(standalone(e.Columns, column), ", ")+" "+share))
		}
	}
	if len(unfinished) > 0 {
		notes = append(notes, "Never finished: "+strings.Join(unfinished, "; ")+".")
	}
	if nonpositive {
		notes = append(notes, "The log scale cannot show values of 0 or less.")
	}
	if slices.ContainsFunc(e.Entries, lacksInterval) {
		notes = append(notes, "Some points have too little data for an interval.")
	}
	return notes
}

// writeFigureData writes what a figure draws, a row for each point.
func (r *report) writeFigureData(e study.Exhibit) {
	columns := slices.Concat(headings(e.Panels), headings(e.Rows), headings(e.Columns),
		[]table.Column{{Title: e.Measures[0].Label, Kind: table.Numbers, Of: "value", Fields: fieldTitles(e, 0)}})
	if e.Form == study.Distribution {
		columns[len(columns)-1].Fields = []string{"share"}
	}
	data := r.folder.CSV(paperFolder+e.Name+".data", columns...)
	eachEntry(e, func(panel, row, column, _ int, entry study.Entry) {
		labels := slices.Concat(headingCells(e.Panels, panel), headingCells(e.Rows, row), headingCells(e.Columns, column))
		if e.Form == study.Curves {
			data.Add(append(labels, r.entryCell(e, 0, entry))...)
		}
		for _, step := range entry.Steps {
			data.Add(append(labels, table.Quoted("", "", []string{strconv.FormatFloat(step[0], 'g', 12, 64), roundedEnd(step[1], 6)}))...)
		}
	})
}
