// Package macro names values as LaTeX commands, so that a paper types no number.
// It does no I/O.
package macro

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/morphsim/morphsim/reports/internal/escape"
)

// A File collects definitions that share a prefix, so that one paper can input several files.
type File struct {
	prefix  string
	defined map[string]int
	source  strings.Builder
	owners  map[string]Use // by command
	clashes []Clash
}

// A Use is a value with the command that it got.
type Use struct {
	What    string // the value, in words
	Text    string // what the command prints; empty if it is left undefined
	Command string
}

// A Clash is two values whose names come to the same command. The first got it.
type Clash struct{ First, Second Use }

// Clashes lists the clashes so far.
func (f *File) Clashes() []Clash { return f.clashes }

// New starts a file whose commands all begin with the letters of prefix.
func New(prefix string) *File {
	name := letters(prefix)
	if name == "" {
		name = "Study"
	}
	return &File{prefix: name, defined: map[string]int{}, owners: map[string]Use{}}
}

// Comment starts a part of the file.
func (f *File) Comment(text string) {
	if f.source.Len() > 0 {
		f.source.WriteByte('\n')
	}
	fmt.Fprintf(&f.source, "%% %s\n", oneLine(text))
}

// Define adds a command that prints text, and returns the command. Names that
// come to the same letters are told apart by a suffix: Again, AgainTwo, AgainThree.
func (f *File) Define(name, text, remark string) string {
	return f.DefineAs("the value "+name, name, text, remark)
}

// Reserve leaves a name's command undefined, so that no other value can answer to it.
func (f *File) Reserve(what, name string) { f.assign(name, Use{What: what}) }

// DefineAs is Define, with the words for the value in a Clash.
func (f *File) DefineAs(what, name, text, remark string) string {
	command := f.assign(name, Use{What: what, Text: text})
	source := escape.LaTeX(text)
	if strings.Trim(text, "−0123456789.,") == "" {
		source = strings.ReplaceAll(source, ",", "{,}") // in mathematics a bare comma is followed by a space
	}
	fmt.Fprintf(&f.source, `\newcommand{%s}{%s}`, command, source)
	if remark != "" {
		f.source.WriteString(" % " + oneLine(remark))
	}
	f.source.WriteByte('\n')
	return command
}

func (f *File) assign(name string, use Use) string {
	own := letters(name)
	if own == "" {
		own = "Value"
	}
	stem := `\` + f.prefix + own
	command := stem
	for f.defined[command] > 0 {
		command = stem + "Again"
		if repeats := f.defined[stem]; repeats > 1 {
			command += letters(strconv.Itoa(repeats))
		}
		f.defined[stem]++
	}
	use.Command = command
	f.defined[command], f.owners[command] = 1, use
	if command != stem {
		f.clashes = append(f.clashes, Clash{f.owners[stem], use})
	}
	return command
}

// String returns the file's source.
func (f *File) String() string { return f.source.String() }

var digitNames = [...]string{"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}

// letters turns a name into the ASCII letters that TeX allows in a command:
// each word capitalized, each digit spelled out, and accents and the rest dropped.
func letters(name string) string {
	var out strings.Builder
	startsWord := true
	for _, r := range norm.NFD.String(name) {
		isLetter := r < unicode.MaxASCII && unicode.IsLetter(r)
		switch {
		case unicode.IsMark(r):
			continue
		case '0' <= r && r <= '9':
			out.WriteString(digitNames[r-'0'])
		case isLetter && startsWord:
			out.WriteRune(unicode.ToUpper(r))
		case isLetter:
			out.WriteRune(r)
		}
		startsWord = !isLetter
	}
	return out.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
