package table

import (
	"fmt"

	"github.com/morphsim/morphsim/internal/stats"
)

// A Layout is a table as a reader sees it: rounded, and not yet escaped.
type Layout struct {
	Columns []Column // only Names and Numbers
	Rows    [][]string
	Omitted string // says which rows are left out, if any are
}

// Layout rounds the table's first rows: at most as many as asked, or as it keeps.
func (t *Table) Layout(most int) Layout {
	shown := t.shown[:min(most, len(t.shown))]
	layout := Layout{Rows: make([][]string, len(shown))}
	for i, column := range t.columns {
		layout.Columns = append(layout.Columns, column.forReader()...)
		places := 0
		for _, row := range shown {
			places = max(places, Places(row[i].estimate.Mean, row[i].estimate.Low, row[i].estimate.High))
		}
		for r, row := range shown {
			layout.Rows[r] = append(layout.Rows[r], row[i].forReader(column.Kind, places)...)
		}
	}
	if t.rows > len(shown) {
		layout.Omitted = fmt.Sprintf("The first %s of %s rows; the CSV holds them all.", Count(len(shown)), Count(t.rows))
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
	switch {
	case kind == Names:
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
