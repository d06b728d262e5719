package figure

import (
	"bytes"
	"fmt"
	"regexp"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A measuringCanvas notes how wide each string is in the font that the layout assumes.
type measuringCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *measuringCanvas) FillString(face font.Face, at vg.Point, label string) {
	c.widths = append(c.widths, face.Width(label))
	c.Canvas.FillString(face, at, label)
}

var textTag = regexp.MustCompile(`<text [^>]*>`)

// SVG draws a figure as SVG, with its text as text. Each string states its width,
// so that it keeps its place in whatever font the viewer has.
func SVG(figure Figure) ([]byte, error) {
	canvas := &measuringCanvas{Canvas: vgsvg.New(size(figure))}
	paint(figure, canvas)
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	const family = "font-family:Liberation Sans"
	return textTag.ReplaceAllFunc(out.Bytes(), func(tag []byte) []byte {
		width := canvas.widths[0]
		canvas.widths = canvas.widths[1:]
		tag = bytes.Replace(tag[:len(tag)-1], []byte(family), []byte(family+",Arial,Helvetica,sans-serif"), 1)
		return fmt.Appendf(nil, `%s textLength="%.2f" lengthAdjust="spacingAndGlyphs">`, tag, width.Points())
	}), nil
}
