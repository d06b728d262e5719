// Package child starts a user's command so that none of it outlives this process, and keeps its last output.
package child

import (
	"strings"
	"sync"
	"unicode"
)

// A Tail keeps the last Bytes written to it.
type Tail struct {
	Bytes int

	mutex sync.Mutex
	kept  []byte
}

func (t *Tail) Write(more []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, more...)
	t.kept = t.kept[max(0, len(t.kept)-t.Bytes):]
	return len(more), nil
}

func (t *Tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.kept)
}

// Printable keeps a program's output from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
