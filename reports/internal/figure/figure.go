// Package figure draws with gonum/plot, in black and grey, at the width of one
// column of a two-column paper. The same figure always gives the same bytes.
// It does no I/O.
package figure

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// ColumnWidth is a figure's width in points, unless it has its own.
const ColumnWidth = 240

// Lengths are in points.
const (
	columnWidth vg.Length = ColumnWidth
	margin      vg.Length = 2
	textSize    vg.Length = 8
	smallSize   vg.Length = 7
	lineHeight  vg.Length = 11
)

// A Figure is a Matrix or a Sweep.
type Figure interface {
	width() vg.Length
	height() vg.Length
	draw(draw.Canvas)
}

// PDF draws a figure as PDF, with the glyphs that it uses embedded.
func PDF(figure Figure) ([]byte, error) {
	canvas := newPDFCanvas(size(figure))
	paint(figure, canvas)
	return canvas.bytes()
}

func size(figure Figure) (width, height vg.Length) {
	return figure.width(), figure.height() + 2*margin
}

func paint(figure Figure, canvas vg.Canvas) {
	width, height := size(figure)
	page := draw.NewCanvas(canvas, width, height)
	fill(page, color.White, page.Rectangle)
	figure.draw(draw.Crop(page, margin, -margin, margin, -margin))
}

func fill(canvas draw.Canvas, shade color.Color, area vg.Rectangle) {
	canvas.SetColor(shade)
	canvas.Fill(area.Path())
}

func grey(level uint8) color.Color { return color.Gray{Y: level} }

func style(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign:  x,
		YAlign:  y,
		Handler: plot.DefaultTextHandler,
	}
}

func widthOf(label string, size vg.Length) vg.Length {
	return style(size, text.XLeft, text.YCenter).Width(label)
}

// longestLabel is more characters than fit across a figure at any size used.
const longestLabel = 160

// fit makes a label one printable line no wider than width. It cuts the middle,
// since names in one study tend to differ at their ends.
func fit(label string, size, width vg.Length) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, label))
	fitted := string(runes)
	for keep := min(len(runes)-1, longestLabel); keep > 0 && widthOf(fitted, size) > width; keep-- {
		fitted = string(runes[:keep-keep/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return fitted
}
