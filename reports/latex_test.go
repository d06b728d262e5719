//go:build latex

package reports

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/reports/internal/escape"
)

// typeset compiles a body with pdfLaTeX in a folder, and returns the text of the PDF.
func typeset(t *testing.T, dir, body string) string { return typesetAfter(t, dir, "", body) }

func typesetAfter(t *testing.T, dir, preamble, body string) string {
	return typesetWith(t, "pdflatex", dir, preamble, body)
}

func typesetWith(t *testing.T, engine, dir, preamble, body string) string {
	source := `\documentclass{article}\usepackage[paperwidth=60cm,paperheight=60cm,margin=1cm]{geometry}` +
		`\usepackage{booktabs,graphicx,longtable}` + preamble + `\begin{document}` + "\n" + body + "\n\\end{document}\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "test.tex"), []byte(source), 0o666))
	var printed []byte
	for _, words := range [][]string{{engine, "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "test.tex"}, {"pdftotext", "-layout", "test.pdf", "-"}} {
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = dir
		var err error
		printed, err = command.CombinedOutput()
		require.NoError(t, err, "%s", printed[max(0, len(printed)-1500):])
	}
	return string(printed)
}

func TestLaTeXSetsEveryFileOfAHostileReport(t *testing.T) {
	result := reported(t, "testdata/hostile.yaml")
	var body strings.Builder
	for _, name := range result.Files {
		switch path.Ext(name) {
		case ".tex":
			fmt.Fprintf(&body, "\\input{%s}\\par\n", name)
		case ".pdf":
			fmt.Fprintf(&body, "\\includegraphics{%s}\\par\n", name)
		}
	}
	for _, defined := range regexp.MustCompile(`(?m)^\\newcommand\{(\\\w+)\}`).FindAllStringSubmatch(read(t, result.Dir, "macros.tex"), -1) {
		fmt.Fprintf(&body, "%s{} $%[1]s$\n", defined[1])
	}
	text := typeset(t, result.Dir, body.String())
	for _, name := range []string{`<script>alert(3)</script>`, `=1+2, "quoted"`, `@SUM(A1) \input{x} </td>`, `[1pt] %`, `& # $ { }`, `(U+65E5)(U+672C)*`} {
		assert.Contains(t, text, name)
	}
}

func TestLaTeXSetsEveryCharacter(t *testing.T) {
	var body strings.Builder
	for _, block := range [][2]rune{{0, 0x500}, {0x2000, 0x2300}, {0x1F600, 0x1F610}} {
		for r := block[0]; r < block[1]; r++ {
			body.WriteString(escape.LaTeX(string(r)) + "\n")
		}
	}
	assert.Contains(t, typeset(t, t.TempDir(), body.String()), "(U+1F600)")
}

// Pairs show the ligatures. The default encoding draws _ as a rule, which is no text to read back.
func TestLaTeXKeepsEveryPairOfMarks(t *testing.T) {
	const marks = "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~‘’“”–—"
	for preamble, marks := range map[string]string{"": marks, `\usepackage[T1]{fontenc}\usepackage{lmodern}`: marks + "_"} {
		var body strings.Builder
		var want []string
		for _, first := range marks {
			for _, second := range marks {
				want = append(want, string([]rune{'x', first, second, 'x'}))
				body.WriteString(escape.LaTeX(want[len(want)-1]) + "\\par\n")
			}
		}
		got := strings.Fields(strings.ReplaceAll(typesetAfter(t, t.TempDir(), preamble+`\pagestyle{empty}`, body.String()), " ", ""))
		require.Len(t, got, len(want), preamble)
		for i := range want {
			assert.Equal(t, want[i], got[i], preamble)
		}
	}
}

func TestLaTeXBreaksALongTableAcrossPages(t *testing.T) {
	dir := reported(t, "mission").Dir
	text := typeset(t, dir, `\Huge{\let\tabular\longtable \let\endtabular\endlongtable \input{tables/claims}}`)
	assert.Greater(t, strings.Count(text, "\f"), 2)
}

func TestLaTeXSetsAStudysOwnTablesUnderBothEngines(t *testing.T) {
	paper, long := reported(t, "testdata/paper.yaml").Dir, reportedText(t, awkward).Dir
	for _, engine := range []string{"pdflatex", "lualatex"} {
		text := typesetWith(t, engine, paper, `\input{macros}`, `\input{paper/main}\par\input{paper/times}\par\includegraphics{paper/tail}\TailsFigureTailCaption`)
		assert.Regexp(t, `fault +Ours +durable`, text)
		text = typesetWith(t, engine, long, `\input{macros}`, `\Huge\input{paper/long}\input{paper/alone}`)
		assert.Greater(t, strings.Count(text, "=a & b"), 1, "the titles are repeated on each page")
	}
}
