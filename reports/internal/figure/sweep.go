package figure

import (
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
	X                 []float64 // ascending, and at least two
	Series            []string
	Panels            []Panel
}

// A Panel has a curve for each of the sweep's Series, with an estimate at each X.
type Panel struct {
	Title  []string // a word or two for each axis that sets it apart
	Curves [][]stats.Estimate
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
	return draw.Tiles{Rows: (len(s.Panels) + 1) / 2, Cols: 2, PadX: panelGap, PadY: panelGap}, panelHeight
}

func (s Sweep) height() vg.Length {
	tiles, rowHeight := s.grid()
	return legend(s.Series).height() + vg.Length(tiles.Rows)*rowHeight + lineHeight
}

func (s Sweep) draw(canvas draw.Canvas) {
	key := legend(s.Series)
	key.draw(canvas)
	area := draw.Crop(canvas, lineHeight+margin, 0, lineHeight, -key.height())
	centre := area.Center()
	canvas.FillText(style(textSize, text.XCenter, text.YBottom), vg.Point{X: centre.X + lineHeight/2, Y: canvas.Min.Y + 1}, fit(s.parameterLabel(), textSize, area.Size().X-lineHeight))
	upright := style(textSize, text.XCenter, text.YTop)
	upright.Rotation = math.Pi / 2
	canvas.FillText(upright, vg.Point{X: canvas.Min.X, Y: centre.Y + lineHeight/2}, fit(s.Metric, textSize, area.Size().Y))
	tiles, _ := s.grid()
	for i, panel := range s.Panels {
		s.drawPanel(tiles.At(area, i%tiles.Cols, i/tiles.Cols), panel)
	}
}

// drawPanel centres the title over the data, where gonum would centre it over the axis as well.
func (s Sweep) drawPanel(tile draw.Canvas, panel Panel) {
	p, title := s.plot(panel, tile.Size().X), s.title(panel, tile.Size().X)
	if title != "" {
		pen, data := style(smallSize, text.XCenter, text.YTop), p.DataCanvas(tile)
		tile.FillText(pen, vg.Point{X: min(data.Center().X, tile.Max.X-pen.Width(title)/2), Y: tile.Max.Y}, title)
		tile.Max.Y -= pen.Height(title) + margin
	}
	p.Draw(tile)
}

// title puts a panel's title on one line if that fits for every panel, and otherwise on one for each part.
func (s Sweep) title(panel Panel, width vg.Length) string {
	parts := []string{strings.Join(panel.Title, ", ")}
	if slices.ContainsFunc(s.Panels, func(p Panel) bool { return widthOf(strings.Join(p.Title, ", "), smallSize) > width }) {
		parts = slices.Clone(panel.Title)
	}
	for i, part := range parts {
		parts[i] = fit(part, smallSize, width)
	}
	return strings.Join(parts, "\n")
}

func (s Sweep) parameterLabel() string {
	if s.logarithmic() {
		return s.Parameter + " (log scale)"
	}
	return s.Parameter
}

// logarithmic reports whether a linear scale would crowd half the points into its first eighth.
func (s Sweep) logarithmic() bool {
	first, middle, last := s.X[0], s.X[(len(s.X)-1)/2], s.X[len(s.X)-1]
	return first > 0 && len(s.X) > 2 && middle-first < (last-first)/8
}

func (s Sweep) plot(panel Panel, width vg.Length) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Tick.Label = style(smallSize, text.XCenter, text.YTop)
	p.Y.Tick.Label = style(smallSize, text.XRight, text.YCenter)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Tick.Length, axis.Padding = 2.5, 3
	}
	p.X.Min, p.X.Max = s.X[0], s.X[len(s.X)-1]
	if s.logarithmic() {
		p.X.Scale = plot.LogScale{}
	}
	p.X.Tick.Marker = s.parameterTicks(p.X, width-3*lineHeight)
	levels := roundTicks(s.extremes())
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = levels[0].Value, levels[len(levels)-1].Value, levels
	p.Add(rules(levels))
	for series, estimates := range panel.Curves {
		p.Add(curve{pen: penFor(series), x: s.X, estimates: estimates})
	}
	return p
}

// extremes returns the range to show in every panel. It takes in zero unless
// that would flatten the curves into its top third.
func (s Sweep) extremes() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, panel := range s.Panels {
		for _, estimate := range slices.Concat(panel.Curves...) {
			low, high = min(low, estimate.Low), max(high, estimate.High)
		}
	}
	switch {
	case low == high:
		return min(low, 0), max(high, 0) + 1
	case low > 0 && low < high*2/3:
		return 0, high
	}
	return low, high
}
