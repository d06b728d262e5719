package table

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/escape"
)

// longRows is the most rows of a study's own table that are set as one box.
const longRows = 40

// LaTeX returns a booktabs tabular, for the author to put in a float under a
// caption of their own. Ours is in a comment. A study's own table is a longtable if it is long.
func (t *Table) LaTeX() string {
	layout := t.Layout(t.most).withoutMinor()
	var out strings.Builder
	fmt.Fprintf(&out, "%% %s\n", strings.Join(strings.Fields(t.Caption), " "))
	opening, closing := t.environment(layout)
	out.WriteString(opening)
	besides := t.widestBesides(layout)
	for i, row := range layout.Rows {
		if layout.startsGroup(i) {
			out.WriteString("\\addlinespace\n")
		}
		out.WriteString(latexRow(row, besides))
	}
	out.WriteString("\\bottomrule\n")
	for _, note := range layout.Notes {
		fmt.Fprintf(&out, "\\multicolumn{%d}{@{}l@{}}{\\scriptsize %s} \\\\\n", len(layout.Columns), escape.LaTeX(note))
	}
	if layout.Omitted != "" {
		fmt.Fprintf(&out, "\\multicolumn{%d}{@{}l@{}}{%s} \\\\\n", len(layout.Columns), escape.LaTeX(layout.Omitted))
	}
	return out.String() + closing + "%\n"
}

// environment returns what stands before the rows, titles included, and after them.
func (t *Table) environment(layout Layout) (opening, closing string) {
	var alignment string
	var titles []string
	for _, column := range layout.Columns {
		alignment += latexAlignment(column)
		titles = append(titles, latexTitle(column))
	}
	head := "\\toprule\n" + latexGroups(layout.Groups()) + strings.Join(titles, " & ") + " \\\\\n\\midrule\n"
	switch long, stretched := t.paper && len(layout.Rows) > longRows, `{@{\extracolsep{\fill}}`+alignment+"@{}}\n"; {
	case long && t.width > 0:
		margins := fmt.Sprintf(`{\setlength\LTleft{\dimexpr(\linewidth-%dbp)/2\relax}\setlength\LTright{\LTleft}`, t.width)
		return margins + `\begin{longtable}` + stretched + head + "\\endhead\n", `\end{longtable}}`
	case long:
		return `\begin{longtable}{@{}` + alignment + "@{}}\n" + head + "\\endhead\n", `\end{longtable}`
	case t.width > 0:
		return fmt.Sprintf(`\begin{tabular*}{%dbp}`, t.width) + stretched + head, `\end{tabular*}`
	}
	return `\begin{tabular}{@{}` + alignment + "@{}}\n" + head, `\end{tabular}`
}

func latexGroups(groups []Group) string {
	if len(groups) == 0 {
		return ""
	}
	var titles []string
	rules, first := "", 1
	for _, group := range groups {
		titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, group.Span, escape.LaTeX(group.Title)))
		if group.Title != "" {
			rules += fmt.Sprintf(`\cmidrule(l){%d-%d}`, first, first+group.Span-1)
		}
		first += group.Span
	}
	return strings.Join(titles, " & ") + " \\\\\n" + rules + "\n"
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

// widestBesides returns, for each column, the longest text that stands beside a value.
func (t *Table) widestBesides(layout Layout) []string {
	widest := make([]string, len(layout.Columns))
	for _, row := range layout.Rows {
		for i, text := range row {
			if _, beside, _ := strings.Cut(text, besideMark); t.paper && layout.Columns[i].Numeric() && len(beside) > len(widest[i]) {
				widest[i] = beside
			}
		}
	}
	return widest
}

// latexRow gives what stands beside a value the same room in every row, so that the values line up.
func latexRow(row, besides []string) string {
	cells := make([]string, len(row))
	for i, text := range row {
		cells[i] = escape.LaTeX(text)
		if value, beside, _ := strings.Cut(text, besideMark); besides[i] != "" {
			cells[i] = fmt.Sprintf(`%s {\scriptsize\rlap{%s}\hphantom{%s}}`, escape.LaTeX(value), escape.LaTeX(beside), escape.LaTeX(besides[i]))
		}
	}
	return strings.Join(cells, " & ") + " \\\\\n"
}

// startsGroup reports whether a name in the first column changes at a row, after standing for several.
func (l Layout) startsGroup(row int) bool {
	return !l.Columns[0].Numeric() && row >= 2 && l.Rows[row][0] != l.Rows[row-1][0] && l.Rows[row-1][0] == l.Rows[row-2][0]
}

func (l Layout) withoutMinor() Layout {
	narrow := Layout{Rows: make([][]string, len(l.Rows)), Notes: l.Notes, Omitted: l.Omitted}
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
