package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Matrix shows one value for each cell: printed, on a ground that darkens as it grows.
type Matrix struct {
	Title   string
	Note    string   // a sentence under it
	Axes    []string // the titles of the labels before each row
	Columns []string
	Rows    []MatrixRow
	Show    func(float64) string
}

// A MatrixRow has a label for each of the matrix's Axes, and a value for each of its Columns.
type MatrixRow struct {
	Labels []string
	Values []float64
}

const (
	titleSize    vg.Length = 6.5 // of the columns' titles
	labelGap     vg.Length = 4
	groupGap     vg.Length = 3
	widestLabels           = 0.56 * columnWidth
	widestBox    vg.Length = 60
	tallestTitle vg.Length = 70
)

// labelWidths gives each label its natural width, then trims the widest until all fit.
func (m Matrix) labelWidths() (widths []vg.Length, total vg.Length) {
	for i, axis := range m.Axes {
		width := widthOf(axis, smallSize)
		for _, row := range m.Rows {
			width = max(width, widthOf(row.Labels[i], smallSize))
		}
		widths = append(widths, min(width, widestLabels)+labelGap)
		total += widths[i]
	}
	for ; total > widestLabels; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths, total
}

// columnWidths gives each column room for its title on the level, if all can have that;
// otherwise they share alike and the titles stand upright.
func (m Matrix) columnWidths() (widths []vg.Length, upright bool) {
	_, labels := m.labelWidths()
	room, count := columnWidth-2*margin-labels, vg.Length(len(m.Columns))
	var needed vg.Length
	for i, title := range m.Columns {
		width := widthOf(title, titleSize)
		for _, row := range m.Rows {
			width = max(width, widthOf(m.Show(row.Values[i]), smallSize))
		}
		widths = append(widths, width+3)
		needed += widths[i]
	}
	if needed > room {
		return slices.Repeat([]vg.Length{room / count}, len(widths)), true
	}
	// Widen the narrowest, so that the columns are as even as their titles allow.
	for ; needed+1 <= room && slices.Min(widths) < widestBox; needed++ {
		widths[slices.Index(widths, slices.Min(widths))]++
	}
	return widths, false
}

func (m Matrix) headHeight() vg.Length {
	height := lineHeight
	if _, upright := m.columnWidths(); upright {
		for _, title := range m.Columns {
			height = max(height, min(widthOf(title, titleSize), tallestTitle)+4)
		}
	}
	return height
}

// startsGroup reports whether a row's first label differs from the one above, with more labels beside it.
func (m Matrix) startsGroup(row int) bool {
	return row > 0 && len(m.Axes) > 1 && m.Rows[row].Labels[0] != m.Rows[row-1].Labels[0]
}

func (Matrix) width() vg.Length { return columnWidth }

func (m Matrix) height() vg.Length {
	height := lineHeight + groupGap + m.headHeight() + notesHeight(m.Note, columnWidth)
	for row := range m.Rows {
		height += lineHeight
		if m.startsGroup(row) {
			height += groupGap
		}
	}
	return height
}

func (m Matrix) draw(canvas draw.Canvas) {
	canvas.FillText(style(textSize, text.XLeft, text.YTop), vg.Point{X: canvas.Min.X, Y: canvas.Max.Y}, fit(m.Title, textSize, canvas.Size().X))
	drawNotes(canvas, m.Note)
	labels, indent := m.labelWidths()
	columns, upright := m.columnWidths()
	at := vg.Point{X: canvas.Min.X, Y: canvas.Max.Y - lineHeight - groupGap - m.headHeight()}
	boxes := vg.Point{X: indent}
	drawLabels(canvas, at, m.Axes, labels, grey(90))
	m.drawTitles(canvas, at.Add(boxes), columns, upright)
	low, high := m.extremes()
	fitted := m.fitLabels(labels)
	for i, row := range m.Rows {
		at.Y -= lineHeight
		if m.startsGroup(i) {
			at.Y -= groupGap
		}
		drawLabels(canvas, at, m.newLabels(i, fitted), labels, color.Black)
		corner := at.Add(boxes)
		for column, value := range row.Values {
			m.drawBox(canvas, corner, columns[column], value, (value-low)/max(high-low, math.SmallestNonzeroFloat64))
			corner.X += columns[column]
		}
	}
}

// fitLabels returns, for each axis, every row's label.
func (m Matrix) fitLabels(widths []vg.Length) (fitted [][]string) {
	for axis, width := range widths {
		var labels []string
		for _, row := range m.Rows {
			labels = append(labels, row.Labels[axis])
		}
		fitted = append(fitted, fitAll(labels, smallSize, width-labelGap+0.5))
	}
	return fitted
}

// newLabels returns a row's labels without the leading ones that repeat the row above.
func (m Matrix) newLabels(row int, fitted [][]string) []string {
	labels := make([]string, len(m.Axes))
	for axis := range labels {
		labels[axis] = fitted[axis][row]
	}
	for i := 0; row > 0 && i < len(labels)-1 && labels[i] == fitted[i][row-1]; i++ {
		labels[i] = ""
	}
	return labels
}

func (m Matrix) extremes() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, row := range m.Rows {
		low, high = min(low, slices.Min(row.Values)), max(high, slices.Max(row.Values))
	}
	return low, high
}

// baseline lifts small text to the middle of a line.
const baseline vg.Length = 2.3

func drawLabels(canvas draw.Canvas, at vg.Point, labels []string, widths []vg.Length, shade color.Color) {
	pen := style(smallSize, text.XLeft, text.YBottom)
	pen.Color = shade
	for i, label := range labels {
		canvas.FillText(pen, vg.Point{X: at.X, Y: at.Y + baseline}, fit(label, smallSize, widths[i]-labelGap+0.5))
		at.X += widths[i]
	}
}

func (m Matrix) drawTitles(canvas draw.Canvas, at vg.Point, widths []vg.Length, upright bool) {
	pen := style(titleSize, text.XCenter, text.YBottom)
	if upright {
		pen = style(titleSize, text.XLeft, text.YCenter)
		pen.Rotation = math.Pi / 2
	}
	for i, title := range fitAll(m.Columns, titleSize, max(slices.Max(widths), tallestTitle)) {
		canvas.FillText(pen, vg.Point{X: at.X + widths[i]/2, Y: at.Y + baseline}, title)
		at.X += widths[i]
	}
}

// drawBox draws one value, whose place between the least and the greatest is share.
func (m Matrix) drawBox(canvas draw.Canvas, corner vg.Point, width vg.Length, value, share float64) {
	const lightest, darkest, gap = 242, 70, 0.4
	level := uint8(math.Round(lightest - float64(share*(lightest-darkest))))
	fill(canvas, grey(level), vg.Rectangle{
		Min: corner.Add(vg.Point{X: gap, Y: gap}),
		Max: corner.Add(vg.Point{X: width - gap, Y: lineHeight - gap}),
	})
	label := m.Show(value)
	size := min(smallSize, smallSize*(width-2)/widthOf(label, smallSize))
	pen := style(size, text.XCenter, text.YBottom)
	if level < 128 {
		pen.Color = color.White
	}
	canvas.FillText(pen, corner.Add(vg.Point{X: width / 2, Y: baseline}), label)
}
