package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/morphsim/morphsim/internal/stats"
)

// A Sweep shows a metric against a parameter: one curve for each series, in
// panels that share their scales.
type Sweep struct {
	Parameter, Metric string
	X                 []float64 // ascending; for distributions, their least and greatest values
	Names             []string  // of each X, if they stand for names
	Series            []string
	Panels            []Panel
	Scale             Scale // of X
	LogY              bool
	Width             int      // in points; 0 for ColumnWidth
	Notes             []string // sentences under it
}

// A Scale is how X is spaced. The zero value is whichever suits its values.
type Scale int

// The scales that an author can ask for.
const (
	Linear Scale = iota + 1
	Logarithmic
)

// A Panel has a curve for each of the sweep's Series, with an estimate at each X, or else a distribution.
type Panel struct {
	Title  []string // a word or two for each axis that sets it apart
	Curves [][]stats.Estimate
	Steps  [][][2]float64 // values in order, each with the share that is no greater
}

const (
	soleHeight  vg.Length = 130
	panelHeight vg.Length = 88
	panelGap    vg.Length = 5
)

// grid returns how the panels are tiled, and the height of a row of them.
func (s Sweep) grid() (tiles draw.Tiles, rowHeight vg.Length) {
	if len(s.Panels) == 1 {
		return draw.Tiles{Rows: 1, Cols: 1}, soleHeight
	}
	columns := min(len(s.Panels), int(2*s.width()/columnWidth))
	rows := (len(s.Panels) + columns - 1) / columns
	if rowHeight = panelHeight; rows == 1 && s.width() > columnWidth {
		rowHeight = soleHeight
	}
	return draw.Tiles{Rows: rows, Cols: columns, PadX: panelGap, PadY: panelGap}, rowHeight
}

func (s Sweep) width() vg.Length { return vg.Length(cmp.Or(s.Width, ColumnWidth)) }
func (s Sweep) legend() legend   { return legend{s.Series, s.width() - 2*margin} }
func (s Sweep) cumulative() bool { return s.Panels[0].Steps != nil }

func (s Sweep) height() vg.Length {
	tiles, rowHeight := s.grid()
	return s.legend().height() + vg.Length(tiles.Rows)*rowHeight + lineHeight + notesHeight(strings.Join(s.Notes, " "), s.width())
}

func (s Sweep) draw(canvas draw.Canvas) {
	canvas.Min.Y += drawNotes(canvas, strings.Join(s.Notes, " "))
	key := s.legend()
	key.draw(canvas)
	area := draw.Crop(canvas, lineHeight+margin, 0, lineHeight, -key.height())
	centre := area.Center()
	canvas.FillText(style(textSize, text.XCenter, text.YBottom), vg.Point{X: centre.X + lineHeight/2, Y: canvas.Min.Y + 1}, fit(s.parameterLabel(), textSize, area.Size().X-lineHeight))
	upright := style(textSize, text.XCenter, text.YTop)
	upright.Rotation = math.Pi / 2
	canvas.FillText(upright, vg.Point{X: canvas.Min.X, Y: centre.Y + lineHeight/2}, fit(s.metricLabel(), textSize, area.Size().Y))
	tiles, _ := s.grid()
	for i, title := range s.titles(tiles.At(area, 0, 0).Size().X) {
		s.drawPanel(tiles.At(area, i%tiles.Cols, i/tiles.Cols), s.Panels[i], title)
	}
}

// drawPanel centres the title over the data, where gonum would centre it over the axis as well.
func (s Sweep) drawPanel(tile draw.Canvas, panel Panel, title string) {
	p := s.plot(panel, tile.Size().X)
	if title != "" {
		pen, data := style(smallSize, text.XCenter, text.YTop), p.DataCanvas(tile)
		tile.FillText(pen, vg.Point{X: min(data.Center().X, tile.Max.X-pen.Width(title)/2), Y: tile.Max.Y}, title)
		tile.Max.Y -= pen.Height(title) + margin
	}
	p.Draw(tile)
}

// titles puts each panel's title on one line if that fits for every panel, and otherwise on one for each part.
func (s Sweep) titles(width vg.Length) []string {
	titles := make([]string, len(s.Panels))
	for i, panel := range s.Panels {
		titles[i] = strings.Join(panel.Title, ", ")
	}
	if !slices.ContainsFunc(titles, func(title string) bool { return widthOf(title, smallSize) > width }) {
		return fitAll(titles, smallSize, width)
	}
	clear(titles)
	for part := range s.Panels[0].Title {
		var words []string
		for _, panel := range s.Panels {
			words = append(words, panel.Title[part])
		}
		for i, word := range fitAll(words, smallSize, width) {
			titles[i] = strings.TrimPrefix(titles[i]+"\n"+word, "\n")
		}
	}
	return titles
}

func (s Sweep) metricLabel() string {
	if s.LogY {
		return s.Metric + " (log scale)"
	}
	return s.Metric
}

func (s Sweep) parameterLabel() string {
	if s.logarithmic() {
		return s.Parameter + " (log scale)"
	}
	return s.Parameter
}

// logarithmic reports, unless the author chose, whether a linear scale would crowd half the points
// into its first eighth, or they span a factor of eight and a log scale spreads them more evenly.
func (s Sweep) logarithmic() bool {
	first, middle, last := s.X[0], s.X[(len(s.X)-1)/2], s.X[len(s.X)-1]
	if s.Scale != 0 || first <= 0 || len(s.X) <= 2 {
		return s.Scale == Logarithmic
	}
	linear, logarithmic := 1.0, 1.0 // the narrowest gap, as a share of the axis
	for i, x := range s.X[1:] {
		linear, logarithmic = min(linear, (x-s.X[i])/(last-first)), min(logarithmic, math.Log(x/s.X[i])/math.Log(last/first))
	}
	return middle-first < (last-first)/8 || last >= 8*first && logarithmic > 1.5*linear
}

// span is the range of X that is shown.
func (s Sweep) span() (low, high float64) {
	switch low, high = s.X[0], s.X[len(s.X)-1]; {
	case s.Names != nil || low == high && !s.logarithmic():
		return low - 0.5, high + 0.5
	case s.logarithmic() && (low == high || s.cumulative()):
		ticks := logTicks(low, high)
		return ticks[0].Value, ticks[len(ticks)-1].Value
	case s.cumulative():
		ticks := roundTicks(low, high)
		return ticks[0].Value, ticks[len(ticks)-1].Value
	}
	return low, high
}

func (s Sweep) plot(panel Panel, width vg.Length) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Tick.Label = style(smallSize, text.XCenter, text.YTop)
	p.Y.Tick.Label = style(smallSize, text.XRight, text.YCenter)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Tick.Length, axis.Padding = 2.5, 3
	}
	p.X.Min, p.X.Max = s.span()
	if s.logarithmic() {
		p.X.Scale = plot.LogScale{}
	}
	p.X.Tick.Marker = s.parameterTicks(p.X, width-3*lineHeight)
	levels := roundTicks(s.extremes())
	if s.LogY {
		p.Y.Scale, levels = plot.LogScale{}, logTicks(s.extremes())
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = levels[0].Value, levels[len(levels)-1].Value, levels
	p.Add(rules(levels))
	for series, estimates := range panel.Curves {
		c := curve{pen: penFor(series), x: slices.Clone(s.X), estimates: estimates, apart: s.Names != nil}
		for i := range s.Names { // the series stand side by side
			c.x[i] += (float64(series+1)/float64(len(s.Series)+1) - 0.5) / 1.25
		}
		p.Add(c)
	}
	for series, points := range panel.Steps {
		p.Add(steps{pen: penFor(series), points: points, offset: float64(series+1) / float64(len(s.Series)+1)})
	}
	return p
}

// extremes returns the range to show in every panel. It takes in zero unless
// that would flatten the curves into its top third.
func (s Sweep) extremes() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, panel := range s.Panels {
		for _, estimate := range slices.Concat(panel.Curves...) {
			if s.LogY && estimate.Low <= 0 {
				estimate.Low = estimate.Mean
			}
			if !math.IsNaN(estimate.Mean) {
				low, high = min(low, estimate.Low), max(high, estimate.High)
			}
		}
	}
	switch {
	case low > high && s.LogY:
		return 1, 10
	case low > high: // it has no curve, or is of shares
		return 0, 1
	case s.LogY:
		return low, high + low/1e6
	case low == high:
		return min(low, 0), max(high, 0) + 1
	case low > 0 && low < high*2/3:
		return 0, high
	}
	return low, high
}
