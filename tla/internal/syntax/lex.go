package syntax

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	stringToken
	stepToken   // the number of a step of a proof
	symbolToken // punctuation, operators and reserved words
)

type token struct {
	kind    tokenKind
	text    string
	written string // before a synonym is replaced
	pos     Pos
	offset  int
}

func (t token) String() string {
	switch t.kind {
	case endToken:
		return t.text
	case stringToken:
		return "a string"
	default:
		return "`" + t.text + "`"
	}
}

const (
	rule      = "----"
	moduleEnd = "===="
	tabStop   = 8 // as TLC's parser counts columns
)

var (
	moduleHeader = regexp.MustCompile(`-{4,}\s*MODULE\s+(\w+)`)
	wordPattern  = regexp.MustCompile(`^(?:[WS]F_|\w+)`)
	stepPattern  = regexp.MustCompile(`^(<(\d+|[*+])>\w*\.*)(?:[^>]|$)`)
	// Alternatives that share a beginning stand longest first.
	symbolPattern = regexp.MustCompile(`^(?:-{4,}|={4,}|\\[a-zA-Z]+|-\+->|\(\\X\)|\([-+./]\)|<=>|\|->|>>_|\.\.\.|::=|` +
		`==|=>|=<|<=|>=|/=|/\\|\\/|~>|->|<-|<<|>>|<>|\[\]|\]_|\.\.|::|:=|:>|<:|@@|\+\+|\*\*|&&|\|\||` +
		`--|//|\^[\^+*#]|%%|##|\$\$|\?\?|!!|\|-|\|=|-\||=\||` +
		`[-+*/\\%^=#<>~'(){}\[\],.:!@&|$?])`)

	synonyms = map[string]string{
		`\land`: `/\`, `\lor`: `\/`, `\lnot`: "~", `\neg`: "~", `\equiv`: "<=>", "/=": "#",
		"=<": "<=", `\leq`: "<=", `\geq`: ">=", `\union`: `\cup`, `\intersect`: `\cap`,
		`\times`: `\X`, `\circ`: `\o`, `\forall`: `\A`, `\exists`: `\E`,
		"CONSTANTS": "CONSTANT", "VARIABLES": "VARIABLE", "ASSUMPTION": "ASSUME",
		"LEMMA": "THEOREM", "PROPOSITION": "THEOREM", "COROLLARY": "THEOREM", "AXIOM": "THEOREM",
		"(+)": `\oplus`, "(-)": `\ominus`, "(.)": `\odot`, "(/)": `\oslash`, `(\X)`: `\otimes`,
	}
	reserved = setOf(`MODULE EXTENDS CONSTANT VARIABLE ASSUME LET IN IF THEN ELSE CASE OTHER CHOOSE
		EXCEPT DOMAIN SUBSET UNION UNCHANGED TRUE FALSE BOOLEAN STRING WF_ SF_
		INSTANCE LOCAL RECURSIVE LAMBDA ENABLED WITH THEOREM PROOF PROVE BY OBVIOUS OMITTED QED USE HIDE`)
	escapes = map[byte]byte{'"': '"', '\\': '\\', 'n': '\n', 't': '\t', 'r': '\r', 'f': '\f'}
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// ModuleName returns the name in a spec's header, or "" if it has none.
func ModuleName(text string) string {
	if match := moduleHeader.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

type lexer struct {
	text   string
	offset int
	pos    Pos
}

// lex splits text into tokens, from an offset to the end of the module or of the file.
func lex(file, text string, from int) []token {
	l := &lexer{text: text, pos: Pos{File: file, Line: 1, Column: 1}}
	l.advance(from)
	var tokens []token
	for l.skipBlanks() {
		next := l.token()
		tokens = append(tokens, next)
		if next.kind == symbolToken && next.text == moduleEnd {
			break
		}
	}
	return append(tokens, token{kind: endToken, text: "the end of the file", pos: l.pos})
}

func (l *lexer) rest() string { return l.text[l.offset:] }

func (l *lexer) advance(bytes int) {
	for _, r := range l.rest()[:bytes] {
		switch r {
		case '\n':
			l.pos.Line, l.pos.Column = l.pos.Line+1, 1
		case '\t':
			l.pos.Column += tabStop - (l.pos.Column-1)%tabStop
		default:
			l.pos.Column++
		}
	}
	l.offset += bytes
}

// skipBlanks passes white space and comments, and reports whether any text is left.
func (l *lexer) skipBlanks() bool {
	for rest := l.rest(); rest != ""; rest = l.rest() {
		switch {
		case strings.IndexByte(" \t\r\n\f", rest[0]) >= 0:
			l.advance(1)
		case strings.HasPrefix(rest, `\*`):
			line, _, _ := strings.Cut(rest, "\n")
			l.advance(len(line))
		case strings.HasPrefix(rest, "(*"):
			l.skipComment()
		default:
			return true
		}
	}
	return false
}

func (l *lexer) skipComment() {
	rest, depth := l.rest(), 0
	for i := 0; i+1 < len(rest); i++ {
		switch rest[i : i+2] {
		case "(*":
			depth, i = depth+1, i+1
		case "*)":
			depth, i = depth-1, i+1
		}
		if depth == 0 {
			l.advance(i + 1)
			return
		}
	}
	l.pos.Fail("this comment is never closed")
}

func (l *lexer) token() token {
	t := token{kind: symbolToken, pos: l.pos, offset: l.offset}
	rest := l.rest()
	if rest[0] == '"' {
		t.kind, t.text = stringToken, l.quoted()
		return t
	}
	if rest[0] == '<' {
		if step := stepPattern.FindStringSubmatch(rest); step != nil {
			l.advance(len(step[1]))
			t.kind, t.text = stepToken, step[2]
			return t
		}
	}
	word := wordPattern.FindString(rest)
	if t.text = word; word == "" {
		t.text = symbolPattern.FindString(rest)
	}
	if t.text == "" {
		r, _ := utf8.DecodeRuneInString(rest)
		l.pos.Fail("unexpected character %q; TLA+ operators are written in ASCII", r)
	}
	l.advance(len(t.text))
	t.written = t.text
	if usual, ok := synonyms[t.text]; ok {
		t.text = usual
	}
	switch {
	case strings.HasPrefix(t.text, rule), strings.HasPrefix(t.text, moduleEnd):
		t.text = t.text[:len(rule)]
	case word == "" || reserved[t.text]:
	case strings.Trim(word, "0123456789") == "":
		t.kind = numberToken
	default:
		t.kind = wordToken
	}
	return t
}

func (l *lexer) quoted() string {
	var text strings.Builder
	rest := l.rest()
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		c := rest[i]
		if c == '"' {
			l.advance(i + 1)
			return text.String()
		}
		if c == '\\' && i+1 < len(rest) {
			i++
			if c = escapes[rest[i]]; c == 0 {
				l.pos.Fail("this string has the unknown escape %q", rest[i-1:i+1])
			}
		}
		text.WriteByte(c)
	}
	l.pos.Fail("this string is never closed")
	return ""
}
