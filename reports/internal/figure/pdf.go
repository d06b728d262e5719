package figure

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A pdfCanvas is a vg.Canvas over fpdf. gonum's own garbles all text past ASCII,
// embeds the whole font in each file, and is reproducible only through fpdf's globals.
//
// vg has its origin at the bottom left, as PDF and its transformations do;
// fpdf takes points from the top left.
type pdfCanvas struct {
	document *fpdf.Fpdf
	height   float64
}

const pdfFont = "LiberationSans"

func newPDFCanvas(width, height vg.Length) *pdfCanvas {
	document := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	document.SetCreationDate(time.Unix(0, 0).UTC())
	document.SetModificationDate(time.Unix(0, 0).UTC())
	document.SetCatalogSort(true)
	// fpdf writes into the slice that it is given while it subsets the font.
	document.AddUTF8FontFromBytes(pdfFont, "", bytes.Clone(liberationsansregular.TTF))
	document.AddPage()
	document.SetFont(pdfFont, "", textSize.Points())
	canvas := &pdfCanvas{document: document, height: height.Points()}
	vg.Initialize(canvas)
	return canvas
}

func (c *pdfCanvas) bytes() ([]byte, error) {
	var out bytes.Buffer
	err := c.document.Output(&out)
	return out.Bytes(), err
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.document.SetLineWidth(width.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, dash := range pattern {
		dashes[i] = dash.Points()
	}
	c.document.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(shade color.Color) {
	level := int(color.GrayModel.Convert(shade).(color.Gray).Y)
	c.document.SetDrawColor(level, level, level)
	c.document.SetFillColor(level, level, level)
	c.document.SetTextColor(level, level, level)
}

func (c *pdfCanvas) Push() { c.document.TransformBegin() }
func (c *pdfCanvas) Pop()  { c.document.TransformEnd() }

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.document.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.document.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.document.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Stroke(path vg.Path) { c.trace(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)   { c.trace(path, "F") }

func (c *pdfCanvas) trace(path vg.Path, how string) {
	for _, part := range path {
		x, y := part.Pos.X.Points(), c.height-part.Pos.Y.Points()
		switch part.Type {
		case vg.MoveComp:
			c.document.MoveTo(x, y)
		case vg.LineComp:
			c.document.LineTo(x, y)
		case vg.CloseComp:
			c.document.ClosePath()
		default:
			panic("figure: a path with a curve")
		}
	}
	c.document.DrawPath(how)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, label string) {
	c.document.SetFontSize(face.Font.Size.Points())
	c.document.Text(at.X.Points(), c.height-at.Y.Points(), strings.Map(func(r rune) rune {
		if glyph, err := face.Face.GlyphIndex(nil, r); err != nil || glyph == 0 {
			return '□'
		}
		return r
	}, label))
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) { panic("figure: an image") }
