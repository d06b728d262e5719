package table

import (
	"fmt"

	"github.com/morphsim/morphsim/internal/stats"
)

// A Layout is a table as a reader sees it: rounded, and not yet escaped.
type Layout struct {
	Columns []Column // only Names and Numbers
	Rows    [][]string
	Notes   []string // explain its marks
	Omitted string   // says which rows are left out, if any are
}

// Layout rounds the table's rows, or a sample of as many as asked.
func (t *Table) Layout(most int) Layout {
	var shown [][]Cell
	for _, row := range t.shown.best(min(most, t.most)) {
		shown = append(shown, row.cells)
	}
	layout := Layout{Notes: t.notes, Rows: make([][]string, len(shown))}
	for i, column := range t.columns {
		layout.Columns = append(layout.Columns, column.forReader()...)
		places := 0
		for _, row := range shown {
			if !row[i].places.set {
				places = max(places, Places(row[i].estimate.Mean, row[i].estimate.Low, row[i].estimate.High))
			}
		}
		for r, row := range shown {
			layout.Rows[r] = append(layout.Rows[r], row[i].forReader(column.Kind, places)...)
		}
	}
	if t.rows > len(shown) {
		layout.Omitted = fmt.Sprintf("%s of %s rows, spread over the table; the CSV holds them all.", Count(len(shown)), Count(t.rows))
	}
	return layout
}

func (c Column) forReader() []Column {
	if c.Kind != Estimates {
		return []Column{c}
	}
	return []Column{{Title: c.Title, Kind: Numbers, Minor: c.Minor}, {Title: intervalTitle, Kind: Numbers, Minor: c.Minor}}
}

func (c Cell) forReader(kind Kind, places int) []string {
	if c.places.set {
		places = c.places.places
	}
	switch {
	case c.beside != "":
		return []string{c.text + besideMark + c.beside}
	case kind == Names || c.fields != nil:
		return []string{c.text}
	case c.written:
		return []string{ShowDecimal(c.text)}
	case kind == Numbers:
		return []string{Show(c.estimate.Mean, places)}
	default:
		return []string{Show(c.estimate.Mean, places), ShowInterval(c.estimate, places)}
	}
}

// ShowInterval gives a reader an estimate's interval, or the reason why it has none.
func ShowInterval(estimate stats.Estimate, places int) string {
	if estimate.Absence != "" {
		return string(estimate.Absence)
	}
	return "[" + Show(estimate.Low, places) + ", " + Show(estimate.High, places) + "]"
}

// Numeric reports whether the column is set flush right.
func (c Column) Numeric() bool { return c.Kind != Names }

// besideMark is the space between a value and what stands beside it. No number holds one.
const besideMark = " "

// A Group is a title over some columns, or a gap over them.
type Group struct {
	Title string
	Span  int
}

// Groups returns the line of titles over the columns' own, if there is one.
func (l Layout) Groups() (groups []Group) {
	for _, column := range l.Columns {
		if last := len(groups) - 1; last >= 0 && groups[last].Title == column.Group {
			groups[last].Span++
		} else {
			groups = append(groups, Group{column.Group, 1})
		}
	}
	if len(groups) == 1 && groups[0].Title == "" {
		return nil
	}
	return groups
}
