package table

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/escape"
)

// LaTeX returns a booktabs tabular, for the author to put in a float under a
// caption of their own. Ours is in a comment.
func (t *Table) LaTeX() string {
	layout := t.Layout(rowsShown).withoutMinor()
	var out strings.Builder
	var alignment string
	var titles []string
	for _, column := range layout.Columns {
		alignment += latexAlignment(column)
		titles = append(titles, latexTitle(column))
	}
	fmt.Fprintf(&out, "%% %s\n", strings.Join(strings.Fields(t.Caption), " "))
	fmt.Fprintf(&out, "\\begin{tabular}{@{}%s@{}}\n\\toprule\n%s \\\\\n\\midrule\n", alignment, strings.Join(titles, " & "))
	for i, row := range layout.Rows {
		if layout.startsGroup(i) {
			out.WriteString("\\addlinespace\n")
		}
		out.WriteString(latexRow(row))
	}
	out.WriteString("\\bottomrule\n")
	if layout.Omitted != "" {
		fmt.Fprintf(&out, "\\multicolumn{%d}{@{}l@{}}{%s} \\\\\n", len(titles), escape.LaTeX(layout.Omitted))
	}
	out.WriteString("\\end{tabular}%\n")
	return out.String()
}

func latexAlignment(column Column) string {
	if column.Numeric() {
		return "r"
	}
	return "l"
}

// longestTitleLine is the length past which the title of a numeric column is broken in two.
const longestTitleLine = 13

// latexTitle stacks a long title, so that a column is about as wide as its numbers.
func latexTitle(column Column) string {
	words := strings.FieldsFunc(column.Title, func(r rune) bool { return r == '_' || r == ' ' })
	if !column.Numeric() || column.Of != "" || len(column.Title) <= longestTitleLine || len(words) < 2 {
		return escape.LaTeX(column.Title)
	}
	half := (len(words) + 1) / 2
	return fmt.Sprintf(`\shortstack[r]{\strut %s\\[-3pt]\smash{%s}\vphantom{l}}`,
		escape.LaTeX(strings.Join(words[:half], " ")), escape.LaTeX(strings.Join(words[half:], " ")))
}

func latexRow(row []string) string {
	cells := make([]string, len(row))
	for i, text := range row {
		cells[i] = escape.LaTeX(text)
	}
	return strings.Join(cells, " & ") + " \\\\\n"
}

// startsGroup reports whether a name in the first column changes at a row, after standing for several.
func (l Layout) startsGroup(row int) bool {
	return !l.Columns[0].Numeric() && row >= 2 && l.Rows[row][0] != l.Rows[row-1][0] && l.Rows[row-1][0] == l.Rows[row-2][0]
}

func (l Layout) withoutMinor() Layout {
	narrow := Layout{Rows: make([][]string, len(l.Rows)), Omitted: l.Omitted}
	for i, column := range l.Columns {
		if column.Minor {
			continue
		}
		narrow.Columns = append(narrow.Columns, column)
		for r, row := range l.Rows {
			narrow.Rows[r] = append(narrow.Rows[r], row[i])
		}
	}
	return narrow
}
