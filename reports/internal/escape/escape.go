// Package escape keeps a user's text as text in LaTeX, Markdown, a shell
// command and a file name. HTML and SVG are left to their writers. It does no I/O.
package escape

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// LaTeX returns source that prints text, under any engine and font encoding
// and with no package loaded.
func LaTeX(text string) string {
	var out strings.Builder
	var previous rune
	for _, r := range text {
		if formsLigature(previous, r) {
			out.WriteString(`\kern0pt `)
		}
		if previous == ' ' && r == ' ' {
			out.WriteByte('\\') // TeX would drop a second space
		}
		out.WriteString(latexRune(r))
		previous = r
	}
	return out.String()
}

var latexSymbols = map[rune]string{
	'%': `\%`, '_': `\_`, '&': `\&`, '#': `\#`, '$': `\$`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`,
	'<':  `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	// The text fonts would make curly quotation marks and raised accents of these.
	'"': typewriter(34), '`': typewriter(18), '\'': typewriter(13), '^': typewriter(94), '~': typewriter(126),
	// After the end of a row or \item, these would be read as arguments.
	'[': `{[}`, ']': `{]}`, '*': `{*}`,
	'−': `\ensuremath{-}`, '×': `\ensuremath{\times}`, '≥': `\ensuremath{\geq}`, '≤': `\ensuremath{\leq}`,
	'–': `\textendash{}`, '—': `\textemdash{}`, '’': `'`, '…': `\dots{}`,
	'‘': "{`}", '“': `\textquotedblleft{}`, '”': `\textquotedblright{}`,
}

// typewriter sets a glyph of the one font that has it as an outline in every
// installation. It names the encoding, since the document's may have another glyph there.
func typewriter(slot int) string { return fmt.Sprintf(`\mbox{\usefont{OT1}{cmtt}{m}{n}\char%d}`, slot) }

// latexLetters are the letters past ASCII that pdfLaTeX sets in its default encoding.
const latexLetters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ" +
	"ĀāĂăĆćČčĎďĒēĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŸŹźŻżŽž"

func latexRune(r rune) string {
	if symbol, ok := latexSymbols[r]; ok {
		return symbol
	}
	switch {
	case unicode.IsSpace(r) || !unicode.IsPrint(r):
		return " "
	case r < unicode.MaxASCII || strings.ContainsRune(latexLetters, r):
		return string(r)
	default:
		// pdfTeX stops at a character that it has no glyph for, so it gets the code point.
		return fmt.Sprintf(`\ifx\Umathchar\undefined(U+%04X)\else{}%c\fi{}`, r, r)
	}
}

// formsLigature reports whether TeX would set the pair as one dash or other mark.
func formsLigature(previous, r rune) bool {
	return previous == r && strings.ContainsRune("-’,‘", r) || r == '‘' && strings.ContainsRune("!?", previous) || previous == '–' && r == '-'
}

// markdownSyntax matches what CommonMark or GitHub would act on within a line:
// punctuation, an underscore at the edge of a word, and the start of a bare link.
var markdownSyntax = regexp.MustCompile("[\\\\`*\\[\\]|~#$!@]|\\b_+|_+\\b|://|(?i:www\\.)")

var markdownEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", "\r", " ")

// Markdown returns source that shows text, within a line or a table's cell.
func Markdown(text string) string {
	return markdownEntities.Replace(markdownSyntax.ReplaceAllStringFunc(text, func(match string) string {
		var out strings.Builder
		for _, r := range match {
			if !unicode.IsLetter(r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
		return out.String()
	}))
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_./=,:+-]*$`)

// Shell returns text as one word of a POSIX shell command.
func Shell(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

var notInFileName = regexp.MustCompile(`[^a-z0-9_]+`)

const longestFileName = 60

// FileName returns a short stem that is safe on any file system and in LaTeX's
// \input. Different texts may give the same stem.
func FileName(text string) string {
	stem := strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if stem == "" {
		return "unnamed"
	}
	return stem[:min(len(stem), longestFileName)]
}
