package event

import (
	"regexp"
	"strconv"
)

// Name returns what the user calls a saga, such as "order 7".
func (t *Terms) Name(saga Saga) string { return t.Noun + " " + strconv.Itoa(int(saga)) }

var proposalPrefix = regexp.MustCompile(`^[0-9a-f]{12}/\d+/`)

// Short returns a key as people read it. An identity of the kernel's loses its digest.
func (k Key) Short() string {
	const longest = 48
	text := []rune(proposalPrefix.ReplaceAllString(string(k), ""))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return strconv.Quote(string(text))
}
