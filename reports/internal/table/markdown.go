package table

import (
	"strings"
	"unicode/utf8"

	"github.com/morphsim/morphsim/reports/internal/escape"
)

// Markdown returns the caption and a pipe table, padded so that its source reads well too.
func (t *Table) Markdown() string { return t.Layout(t.most).Markdown(t.Caption) }

// Markdown is that of a Table, for rows that are already text.
func (layout Layout) Markdown(caption string) string {
	lines := make([][]string, 2+len(layout.Rows))
	titles := flatTitles(layout.Columns)
	for i, column := range layout.Columns {
		column.Title = titles[i]
		for line, text := range markdownColumn(column, layout.Rows, i) {
			lines[line] = append(lines[line], text)
		}
	}
	var out strings.Builder
	out.WriteString(escape.Markdown(caption) + "\n\n")
	if groups := layout.Groups(); len(groups) > 0 && titles[len(titles)-1] == layout.Columns[len(titles)-1].Title {
		out.WriteString(escape.Markdown(groups[len(groups)-1].Title) + "\n\n")
	}
	for _, line := range lines {
		out.WriteString("| " + strings.Join(line, " | ") + " |\n")
	}
	for _, note := range layout.Notes {
		out.WriteString("\n" + escape.Markdown(note) + "\n")
	}
	if layout.Omitted != "" {
		out.WriteString("\n" + escape.Markdown(layout.Omitted) + "\n")
	}
	return out.String()
}

// markdownColumn returns a column's title, rule and cells, all of one width.
func markdownColumn(column Column, rows [][]string, index int) []string {
	texts := []string{escape.Markdown(column.Title), "---"}
	for _, row := range rows {
		texts = append(texts, escape.Markdown(row[index]))
	}
	width := 0
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	texts[1] = strings.Repeat("-", width)
	if column.Numeric() {
		texts[1] = texts[1][1:] + ":"
	}
	for i, text := range texts {
		padding := strings.Repeat(" ", width-utf8.RuneCountInString(text))
		if column.Numeric() {
			texts[i] = padding + text
		} else {
			texts[i] = text + padding
		}
	}
	return texts
}
