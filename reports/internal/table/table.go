// Package table lays out one table as CSV, Markdown, LaTeX and cells for a page.
// CSV is streamed and holds every row; the others show a sample of a long table.
// It touches only the writers that it is given.
package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/verify/bundle"
)

// rowsShown bounds the rows kept in memory. TeX cannot set a much taller box.
const rowsShown = 1000

// A Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Names     Kind = iota // text, set flush left
	Numbers               // numbers, rounded alike and set flush right
	Estimates             // a mean with its interval: two columns for a reader, four in CSV
)

// A Column is a title and what stands under it.
type Column struct {
	Title string
	Kind  Kind
	Minor bool // left out of LaTeX, where the page is narrow
	// Of is set if the title is a user's name, and says what that names, such as
	// "param". Such a title is never broken into words.
	Of string
	// Group, if set, is a title over this column and its neighbours of the same group.
	Group string
	// Fields are the titles of what a Quoted cell has in CSV after its value.
	Fields []string
}

// A Cell is one entry of a row.
type Cell struct {
	text     string
	written  bool // text is its content, even if empty
	estimate stats.Estimate
	beside   string
	fields   []string
	places   Precision
}

// At gives a number or an estimate a precision for a reader, in place of its column's.
func (c Cell) At(places Precision) Cell {
	c.places = places
	return c
}

// Name is a cell of a Names column.
func Name(text string) Cell { return Cell{text: text} }

// Number is a cell of a Numbers column.
func Number[N int | int64 | float64](value N) Cell {
	return Cell{estimate: stats.Estimate{Mean: float64(value)}}
}

// Decimal is a cell of a Numbers column that is already decimal text, or is empty.
func Decimal(text string) Cell { return Cell{text: text, written: true} }

// Quoted is a cell of a Numbers column that is already worded: a value, what stands beside it in small type, and its fields in CSV.
func Quoted(value, beside string, fields []string) Cell {
	return Cell{text: value, beside: beside, fields: fields}
}

// Estimate is a cell of an Estimates column.
func Estimate(estimate stats.Estimate) Cell { return Cell{estimate: estimate} }

// A Table takes rows one at a time.
type Table struct {
	Name    string // the stem of its files
	Caption string
	columns []Column
	shown   sample
	most    int // of the rows that it keeps
	width   int // in points; 0 for its natural width
	paper   bool
	notes   []string
	rows    int
	csv     *csv.Writer
	record  []string
}

// New starts a table whose rows go to out as CSV. Call Flush after the last.
func New(name, caption string, columns []Column, out io.Writer) *Table {
	columns = distinct(columns)
	t := &Table{Name: name, Caption: caption, columns: columns, most: rowsShown, csv: csv.NewWriter(out)}
	titles := flatTitles(columns)
	for i, column := range columns {
		t.record = append(t.record, bundle.SpreadsheetText(titles[i]))
		for _, field := range column.Fields {
			t.record = append(t.record, bundle.SpreadsheetText(titles[i]+" "+field))
		}
		if column.Kind == Estimates {
			t.record = append(t.record, intervalTitles...)
		}
	}
	t.writeRecord()
	return t
}

// ForPaper makes a table that has no row yet keep them all, break across pages if it is long, and have a width and notes.
func (t *Table) ForPaper(width int, notes []string) {
	t.paper, t.most, t.width, t.notes = true, math.MaxInt32/2, width, notes
}

// flatTitles is for formats with one line of titles. It leaves out a group that tells no columns apart.
func flatTitles(columns []Column) (titles []string) {
	for _, column := range columns {
		if column.Group != "" && slices.ContainsFunc(columns, func(other Column) bool { return other.Group != "" && other.Group != column.Group }) {
			column.Title = column.Group + ": " + column.Title
		}
		titles = append(titles, column.Title)
	}
	return titles
}

var intervalTitles = []string{"low", "high", "no_interval"}

const intervalTitle = "95% interval"

// distinct puts what a user's name stands for before it, as in param_max, if
// another column has that title. Many readers of CSV ignore letter case.
func distinct(columns []Column) []Column {
	taken := map[string]bool{}
	for _, column := range columns {
		if column.Of == "" {
			taken[strings.ToLower(column.Title)] = true
		}
		if column.Kind == Estimates {
			for _, title := range append([]string{intervalTitle}, intervalTitles...) {
				taken[title] = true
			}
		}
	}
	var clashing []int
	for i, column := range columns {
		if title := strings.ToLower(column.Group + column.Title); column.Of != "" && taken[title] {
			clashing = append(clashing, i)
		} else {
			taken[title] = true
		}
	}
	columns = slices.Clone(columns)
	for _, i := range clashing {
		column := &columns[i]
		for taken[strings.ToLower(column.Group+column.Title)] {
			column.Title = column.Of + "_" + column.Title
		}
		taken[strings.ToLower(column.Group+column.Title)] = true
	}
	return columns
}

// Add appends a row, which has one cell for each column.
func (t *Table) Add(row ...Cell) {
	if len(row) != len(t.columns) {
		panic(fmt.Sprintf("table %s: a row of %d cells under %d columns", t.Name, len(row), len(t.columns)))
	}
	for i, cell := range row {
		t.record = cell.appendFields(t.record, t.columns[i].Kind)
	}
	t.writeRecord()
	t.shown.add(t.rows, row, t.most)
	t.rows++
}

func (t *Table) writeRecord() {
	_ = t.csv.Write(t.record) // the writer keeps its first error for Flush
	t.record = t.record[:0]
}

// Flush ends the CSV, and returns the first error in writing it.
func (t *Table) Flush() error {
	t.csv.Flush()
	return t.csv.Error()
}

func (c Cell) appendFields(record []string, kind Kind) []string {
	switch {
	case c.fields != nil:
		return append(record, c.fields...)
	case kind == Names:
		return append(record, bundle.SpreadsheetText(c.text))
	case c.written:
		return append(record, c.text)
	case kind == Numbers:
		return append(record, plain(c.estimate.Mean))
	case c.estimate.Absence != "":
		return append(record, plain(c.estimate.Mean), "", "", string(c.estimate.Absence))
	default:
		return append(record, plain(c.estimate.Mean), plain(c.estimate.Low), plain(c.estimate.High), "")
	}
}
