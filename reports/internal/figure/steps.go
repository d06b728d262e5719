package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// steps is one series' cumulative distribution, as a plot.Plotter.
type steps struct {
	pen    pen
	points [][2]float64 // each value, with the share that is no greater
	offset float64      // from 0 to 1: where its markers stand, so that series that tie show both
}

func (s steps) Plot(canvas draw.Canvas, p *plot.Plot) {
	if len(s.points) == 0 {
		return
	}
	const finest, markerCount = 0.2, 4
	toX, toY := p.Transforms(&canvas)
	at := func(value float64) vg.Length { return toX(max(value, p.X.Min)) } // a log scale has no 0
	line := []vg.Point{{X: at(s.points[0][0]), Y: toY(0)}}
	for i, point := range s.points {
		last, next := line[len(line)-1], vg.Point{X: at(point[0]), Y: toY(point[1])}
		if next.X-last.X >= finest || next.Y-last.Y >= finest || i == len(s.points)-1 {
			line = append(line, vg.Point{X: next.X, Y: last.Y}, next)
		}
	}
	canvas.StrokeLines(s.pen.line, line)
	marked := 0.0
	for _, point := range s.points {
		for ; marked < markerCount && (marked+s.offset)/markerCount <= point[1]; marked++ {
			s.pen.marker.draw(canvas, vg.Point{X: at(point[0]), Y: toY((marked + s.offset) / markerCount)})
		}
	}
}

// GlyphBoxes keeps room for a marker in the corners of the plot.
func (steps) GlyphBoxes(p *plot.Plot) []plot.GlyphBox { return curve{}.GlyphBoxes(p) }
