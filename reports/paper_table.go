package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/macro"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

const paperFolder = "paper/"

// DigitsDiffer is the kind of the warning that a study's tables round one quantity in two ways.
const DigitsDiffer study.WarningKind = "digits_differ"

// writePaper writes the study's own tables and figures.
func (r *report) writePaper() {
	for _, e := range r.exhibits {
		if e.Form != study.Table {
			r.ownFigures = append(r.ownFigures, r.writeOwnFigure(e))
			continue
		}
		t := r.writeOwnTable(e)
		r.ownTables = append(r.ownTables, page.Table{Stem: t.Name, Title: e.Name, Caption: t.Caption, Layout: t.Layout(mostTableRows)})
		for _, m := range e.Measures {
			if first := r.precision[m.Quantity]; m.Digits >= 0 && m.Digits != first {
				r.warnings = append(r.warnings, study.Warning{Kind: DigitsDiffer, Text: fmt.Sprintf(
					"The table %s gives %s %d digits, and everywhere else it has %d.", e.Name, m.Quantity, m.Digits, first)})
			}
		}
	}
}

func (r *report) placesOf(m study.Measure) int {
	if m.Digits >= 0 {
		return m.Digits
	}
	return r.precision[m.Quantity]
}

// caption is the author's, and then what a reader needs in order to read the values rightly.
func (r *report) caption(e study.Exhibit) string {
	var measures []string
	for _, m := range e.Measures {
		measures = append(measures, m.Text)
	}
	sentences := []string{cmp.Or(e.Caption, "The "+strings.Join(measures, "; the ")+"."), "Each cell has " + counted(r.seeds, "seed") + "."}
	if len(e.Pooled) > 0 {
		sentences = append(sentences, "Pooled over "+listed(e.Pooled)+".")
	}
	if slices.ContainsFunc(e.Entries, func(entry study.Entry) bool { return entry.Interval != nil && entry.Interval.Absence == "" }) {
		sentences = append(sentences, "Intervals are at "+percent(e.Confidence)+", over seeds.")
	}
	return strings.Join(sentences, " ")
}

func headings(d study.Dimension) (columns []table.Column) {
	for i, title := range d.Titles {
		column := table.Column{Title: title, Of: "axis"}
		if d.Axes[i].Numeric && slices.EqualFunc(d.Names, d.Labels, func(names, labels []string) bool { return names[i] == labels[i] }) {
			column.Kind = table.Numbers
		}
		columns = append(columns, column)
	}
	return columns
}

func headingCells(d study.Dimension, level int) (cells []table.Cell) {
	for i, column := range headings(d) {
		if label := d.Labels[level][i]; column.Kind == table.Numbers {
			cells = append(cells, table.Decimal(label))
		} else {
			cells = append(cells, table.Name(label))
		}
	}
	return cells
}

// standalone words a level where no title says what its axes are.
func standalone(d study.Dimension, level int) []string {
	words := slices.Clone(d.Labels[level])
	for i, axis := range d.Axes {
		if axis.IsParam() && words[i] == d.Names[level][i] {
			words[i] = d.Titles[i] + " = " + words[i]
		}
	}
	return words
}

func (r *report) writeOwnTable(e study.Exhibit) *table.Table {
	columns := headings(e.Rows)
	for level := range e.Columns.Labels {
		for i, m := range e.Measures {
			column := table.Column{Title: m.Label, Group: strings.Join(standalone(e.Columns, level), ", "), Kind: table.Numbers, Of: "value", Fields: fieldTitles(e, i)}
			if len(e.Measures) == 1 && column.Group != "" {
				column.Title, column.Group = column.Group, m.Label
			}
			columns = append(columns, column)
		}
	}
	t := r.folder.Table(paperFolder+e.Name, r.caption(e), columns...)
	t.ForPaper(e.Width, notesOf(e))
	across := len(e.Columns.Labels) * len(e.Measures)
	for level := range e.Rows.Labels {
		row := headingCells(e.Rows, level)
		for i, entry := range e.Entries[level*across:][:across] {
			row = append(row, r.entryCell(e, i%len(e.Measures), entry))
		}
		t.Add(row...)
	}
	return t
}

// fieldTitles names what CSV has beside a measure's value.
func fieldTitles(e study.Exhibit, measure int) (titles []string) {
	if e.Confidence > 0 {
		titles = append(titles, "low", "high", "no_interval")
	}
	if e.Entries[measure].Samples != nil {
		titles = append(titles, "finished", "unfinished")
	}
	return titles
}

const unexplained = "*"

func lacksInterval(entry study.Entry) bool {
	return entry.Interval != nil && !slices.Contains([]stats.Absence{"", stats.Constant, stats.OneSeed}, stats.Absence(entry.Interval.Absence))
}

func hasUnfinished(entry study.Entry) bool {
	return entry.Samples != nil && entry.Samples.Unfinished > 0
}

func (r *report) entryCell(e study.Exhibit, measure int, entry study.Entry) table.Cell {
	const csvPlaces = 6
	places, stored := r.placesOf(e.Measures[measure]), csvPlaces
	if e.Measures[measure].Digits >= 0 {
		stored = places
	}
	value, fields := "–", map[string]string{}
	var beside []string
	if entry.Value != nil {
		value, fields[""] = table.ShowDecimal(rounded(entry.Value, places)), rounded(entry.Value, stored)
	}
	if i := entry.Interval; i != nil && i.Absence == "" {
		beside, fields["low"], fields["high"] = append(beside, showInterval(i, places)), roundedEnd(i.Low, stored), roundedEnd(i.High, stored)
	} else if i != nil {
		fields["no_interval"] = i.Absence
	}
	if lacksInterval(entry) {
		beside = append(beside, unexplained)
	}
	if c := entry.Samples; c != nil {
		fields["finished"], fields["unfinished"] = strconv.FormatInt(c.Finished, 10), strconv.FormatInt(c.Unfinished, 10)
	}
	if hasUnfinished(entry) {
		beside = append(beside, "(+"+table.Count(entry.Samples.Unfinished)+")")
	}
	record := []string{fields[""]}
	for _, title := range fieldTitles(e, measure) {
		record = append(record, fields[title])
	}
	return table.Quoted(value, strings.Join(beside, " "), record)
}

// notesOf explains the marks of a table.
func notesOf(e study.Exhibit) (notes []string) {
	var absences []string
	for _, entry := range e.Entries {
		if lacksInterval(entry) && !slices.Contains(absences, entry.Interval.Absence) {
			absences = append(absences, entry.Interval.Absence)
		}
	}
	if len(absences) > 0 {
		notes = append(notes, unexplained+" No interval: "+strings.Join(absences, ", or ")+".")
	}
	if slices.ContainsFunc(e.Entries, hasUnfinished) {
		notes = append(notes, "(+n): n more samples never finished.")
	}
	return notes
}

// defineExhibits names each caption, and each value of a table, so that the text quotes what the table shows.
func (r *report) defineExhibits(file *macro.File) {
	for _, e := range r.exhibits {
		if e.Form != study.Table {
			file.Comment("The figure " + e.Name + ".")
			file.Define("figure "+e.Name+" caption", r.caption(e), "")
			continue
		}
		file.Comment("The table " + e.Name + ".")
		file.Define("table "+e.Name+" caption", r.caption(e), "")
		eachEntry(e, func(_, row, column, measure int, entry study.Entry) {
			words := slices.Concat([]string{"table", e.Name}, e.Rows.Names[row], e.Columns.Names[column])
			if len(e.Measures) > 1 {
				words = append(words, e.Measures[measure].Name)
			}
			name, places := strings.ReplaceAll(strings.Join(words, " "), ".", " point "), r.placesOf(e.Measures[measure])
			if entry.Value == nil {
				file.Reserve("the value "+name, name)
			} else {
				file.Define(name, table.ShowDecimal(rounded(entry.Value, places)), "")
			}
			defineBeside(file, name, entry.Interval, entry.Samples, places)
		})
	}
}

// defineBeside names the ends of a value's interval, and how many of its samples never finished.
func defineBeside(file *macro.File, name string, i *study.Interval, samples *study.SampleCount, places int) {
	if i != nil && i.Absence == "" {
		file.Define(name+" low", table.ShowDecimal(roundedEnd(i.Low, places)), "")
		file.Define(name+" high", table.ShowDecimal(roundedEnd(i.High, places)), "")
	} else if i != nil {
		file.Reserve("the value "+name+" low", name+" low")
		file.Reserve("the value "+name+" high", name+" high")
	}
	if samples != nil {
		file.Define(name+" unfinished", table.Count(samples.Unfinished), "")
	}
}

func eachEntry(e study.Exhibit, visit func(panel, row, column, measure int, entry study.Entry)) {
	rows, columns, measures := len(e.Rows.Names), len(e.Columns.Names), len(e.Measures)
	for i, entry := range e.Entries {
		visit(i/measures/columns/rows, i/measures/columns%rows, i/measures%columns, i%measures, entry)
	}
}
