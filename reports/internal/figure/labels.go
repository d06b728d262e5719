package figure

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// fitAll is fit for labels that a reader must tell apart. Those that would come
// out the same are cut around the place where they differ, or else numbered.
func fitAll(labels []string, size, width vg.Length) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(labels)))
	short := make([]string, len(distinct))
	for i, label := range distinct {
		short[i] = fit(label, size, width)
	}
	for _, i := range clashing(short) {
		shared := 0
		for _, neighbour := range []int{i - 1, i + 1} {
			if 0 <= neighbour && neighbour < len(distinct) {
				shared = max(shared, sharedStart([]rune(distinct[i]), []rune(distinct[neighbour])))
			}
		}
		short[i] = fitFrom([]rune(distinct[i]), shared, size, width)
	}
	for n, i := range clashing(short) {
		number := " " + strconv.Itoa(n+1)
		short[i] = fit(distinct[i], size, width-widthOf(number, size)) + number
	}
	fitted := make([]string, len(labels))
	for i, label := range labels {
		at, _ := slices.BinarySearch(distinct, label)
		fitted[i] = short[at]
	}
	return fitted
}

func clashing(labels []string) (positions []int) {
	for i, label := range labels {
		if slices.Index(labels, label) < i || slices.Contains(labels[i+1:], label) {
			positions = append(positions, i)
		}
	}
	return positions
}

func sharedStart(a, b []rune) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// fitFrom keeps a few runes from a position on, and then as much as fits before them and after.
func fitFrom(label []rune, position int, size, width vg.Length) string {
	cut := func(from, to int) string {
		text := string(label[from:to])
		if from > 0 {
			text = "…" + text
		}
		if to < len(label) {
			text += "…"
		}
		return text
	}
	const telling = 5
	from, to := position, min(position+telling, len(label))
	for from > 0 && widthOf(cut(from-1, to), size) <= width {
		from--
	}
	for to < len(label) && widthOf(cut(from, to+1), size) <= width {
		to++
	}
	return fit(cut(from, to), size, width)
}

// wrap breaks a sentence into lines that fit.
func wrap(words []string, size, width vg.Length) (lines []string) {
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && widthOf(lines[last]+" "+word, size) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(word, size, width))
		}
	}
	return lines
}

const noteHeight vg.Length = 8

func notesHeight(notes string, figureWidth vg.Length) vg.Length {
	return vg.Length(len(wrap(strings.Fields(notes), titleSize, figureWidth-2*margin))) * noteHeight
}

// drawNotes writes some sentences at the foot of a figure, and returns their height.
func drawNotes(canvas draw.Canvas, notes string) (height vg.Length) {
	for _, line := range slices.Backward(wrap(strings.Fields(notes), titleSize, canvas.Size().X)) {
		canvas.FillText(style(titleSize, text.XLeft, text.YBottom), canvas.Min.Add(vg.Point{Y: height}), line)
		height += noteHeight
	}
	return height
}
