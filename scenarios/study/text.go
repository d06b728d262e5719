package study

import (
	"bytes"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var indentWithTab = regexp.MustCompile(`(?m)^ *\t[ \t]*`)

// plainText turns a file as an editor saved it into UTF-8 that is indented with
// spaces. A tab counts as two, the width of the "- " under which a key is aligned.
func plainText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return indentWithTab.ReplaceAllFunc(text, func(indent []byte) []byte {
		return bytes.ReplaceAll(indent, []byte("\t"), []byte("  "))
	}), err
}
