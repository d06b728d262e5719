package yamltree

import (
	"bytes"
	"encoding/json"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	indentWithTab = regexp.MustCompile(`(?m)^ *\t[ \t]*`)
	// surrogatePair also matches an escaped backslash, which starts no escape.
	surrogatePair = regexp.MustCompile(`(?i)\\\\|\\ud[89ab]..\\ud[c-f]..`)
)

// PlainText turns a file as it was saved or pasted into text that YAML takes,
// line for line. A tab that indents counts as two spaces, the width of the "- "
// under which a key is aligned.
func PlainText(data []byte) ([]byte, error) {
	text, err := Unicode(data)
	if json.Valid(text) {
		text = surrogatePair.ReplaceAllFunc(text, joinSurrogates)
	}
	return indentWithTab.ReplaceAllFunc(text, func(indent []byte) []byte {
		return bytes.ReplaceAll(indent, []byte("\t"), []byte("  "))
	}), err
}

// Unicode turns a file into UTF-8 with no byte order mark and no no-break space.
func Unicode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" ")), err
}

// joinSurrogates rewrites the one escape that JSON has and YAML lacks.
func joinSurrogates(escape []byte) []byte {
	var character string
	if escape[1] == '\\' || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
		return escape
	}
	return []byte(character)
}

// lineOf returns a line of a text, counted from 1, without the space around it.
func lineOf(text []byte, number int) []byte {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return bytes.TrimSpace(line)
		}
	}
	return nil
}
