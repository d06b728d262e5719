package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/morphsim/morphsim/internal/stats"
)

// A pen tells one series from the others by its dashes and its marker. Markers
// are open, or small, so that series that tie show through each other.
type pen struct {
	line   draw.LineStyle
	marker marker
}

// A marker is a regular polygon, or the spokes to its corners.
type marker struct {
	corners        int
	radius         vg.Length
	turn           float64 // of the first corner, in whole turns from the right
	filled, spokes bool
}

const largestMarker vg.Length = 3.4

var (
	markers = []marker{
		{corners: 4, radius: largestMarker, turn: 0.125},
		{corners: 3, radius: 2.9, turn: 0.25},
		{corners: 20, radius: 2.6},
		{corners: 20, radius: 1.3, filled: true},
		{corners: 4, radius: largestMarker},
		{corners: 4, radius: 3, turn: 0.125, spokes: true},
		{corners: 3, radius: 2.9, turn: 0.75},
		{corners: 4, radius: 3, spokes: true},
		{corners: 3, radius: 2, turn: 0.25, filled: true},
	}
	dashes = [][]vg.Length{nil, {4, 2}, {1, 1.5}, {5, 1.5, 1, 1.5}}
)

func penFor(series int) pen {
	return pen{
		line:   draw.LineStyle{Color: color.Black, Width: 0.7, Dashes: dashes[series%len(dashes)]},
		marker: markers[series%len(markers)],
	}
}

var thinLine = draw.LineStyle{Color: color.Black, Width: 0.5}

func (m marker) draw(canvas draw.Canvas, centre vg.Point) {
	var path vg.Path
	for corner := range m.corners {
		sin, cos := math.Sincos(2 * math.Pi * (m.turn + float64(corner)/float64(m.corners)))
		point := centre.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(m.radius))
		switch {
		case m.spokes:
			path.Move(centre)
			path.Line(point)
		case corner == 0:
			path.Move(point)
		default:
			path.Line(point)
		}
	}
	path.Close()
	canvas.SetLineStyle(thinLine)
	if m.filled {
		canvas.Fill(path)
	} else {
		canvas.Stroke(path)
	}
}

// A curve is one series in one panel, as a plot.Plotter.
type curve struct {
	pen       pen
	x         []float64
	estimates []stats.Estimate // one whose Mean is NaN is left out
	apart     bool             // x is names, so no line joins the points
}

func (c curve) Plot(canvas draw.Canvas, p *plot.Plot) {
	const markerSpacing, barSpacing, whisker vg.Length = 7, 4, 1.5
	toX, toY := p.Transforms(&canvas)
	var points []vg.Point
	var estimates []stats.Estimate
	for i, estimate := range c.estimates {
		if !math.IsNaN(estimate.Mean) {
			points, estimates = append(points, vg.Point{X: toX(c.x[i]), Y: toY(estimate.Mean)}), append(estimates, estimate)
		}
	}
	if !c.apart {
		canvas.StrokeLines(c.pen.line, points)
	}
	marked, barred := -markerSpacing, -barSpacing
	for i, point := range points {
		marks := point.X-marked >= markerSpacing
		// A marker with no bar means a constant, so a marked point always has its bar.
		if estimate := estimates[i]; estimate.Low < estimate.High && (marks || point.X-barred >= barSpacing) {
			barred = point.X
			low, high := toY(max(estimate.Low, p.Y.Min)), toY(estimate.High)
			canvas.StrokeLine2(thinLine, point.X, low, point.X, high)
			canvas.StrokeLine2(thinLine, point.X-whisker, low, point.X+whisker, low)
			canvas.StrokeLine2(thinLine, point.X-whisker, high, point.X+whisker, high)
		}
		if marks {
			marked = point.X
			c.pen.marker.draw(canvas, point)
		}
	}
}

// GlyphBoxes keeps room for a marker in the corners of the plot.
func (c curve) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	box := draw.GlyphStyle{Radius: largestMarker}.Rectangle()
	return []plot.GlyphBox{{X: 0, Y: 0, Rectangle: box}, {X: 1, Y: 1, Rectangle: box}}
}

// A legend names the series above the panels, where it hides no data.
type legend struct {
	names []string
	width vg.Length
}

const sampleWidth vg.Length = 18

func (l legend) entryWidth(name string) vg.Length {
	return min(sampleWidth+3+widthOf(name, smallSize)+7, l.width)
}

// places returns where each entry starts, from the top left: on one line if
// they fit, and otherwise in columns.
func (l legend) places() []vg.Point {
	places := make([]vg.Point, len(l.names))
	var total, widest vg.Length
	for i, name := range l.names {
		places[i].X = total
		total, widest = total+l.entryWidth(name), max(widest, l.entryWidth(name))
	}
	if total <= l.width {
		for i := range places {
			places[i].X += (l.width - total) / 2
		}
		return places
	}
	columns := int(l.width / widest)
	for i := range places {
		places[i] = vg.Point{X: l.width / vg.Length(columns) * vg.Length(i%columns), Y: -vg.Length(i/columns) * (lineHeight - 1)}
	}
	return places
}

// empty reports whether the one series has no name.
func (l legend) empty() bool { return len(l.names) == 1 && l.names[0] == "" }

func (l legend) height() vg.Length {
	if l.empty() {
		return 0
	}
	return lineHeight + panelGap - l.places()[len(l.names)-1].Y
}

func (l legend) draw(canvas draw.Canvas) {
	if l.empty() {
		return
	}
	names := fitAll(l.names, smallSize, l.width-sampleWidth-3)
	for series, place := range l.places() {
		at := place.Add(vg.Point{X: canvas.Min.X, Y: canvas.Max.Y - lineHeight/2})
		pen := penFor(series)
		canvas.StrokeLine2(pen.line, at.X, at.Y, at.X+sampleWidth, at.Y)
		pen.marker.draw(canvas, at.Add(vg.Point{X: sampleWidth / 2}))
		canvas.FillText(style(smallSize, text.XLeft, text.YCenter), at.Add(vg.Point{X: sampleWidth + 3}), names[series])
	}
}
