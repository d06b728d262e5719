package inventory

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var looksEscaped = regexp.MustCompile(`^\\x[0-9a-f]{2}`)

// Escape makes a path valid UTF-8 by writing each stray byte as \xNN. A
// backslash that would read as such an escape becomes \x5c, so that no two
// paths share a spelling.
func Escape(path string) string {
	var escaped strings.Builder
	for path != "" {
		r, width := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError && width == 1 || r == '\\' && looksEscaped.MatchString(path) {
			fmt.Fprintf(&escaped, `\x%02x`, path[0])
		} else {
			escaped.WriteString(path[:width])
		}
		path = path[width:]
	}
	return escaped.String()
}
