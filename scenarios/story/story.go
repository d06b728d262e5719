// Package story holds the sentences in which a scenario's events are told in a timeline.
package story

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// A Teller gives the sentence for an event, and reports whether it knows that event.
// An event that no teller knows is shown with its fields.
type Teller func(trace.Event) (Sentence, bool)

// A Sentence is what there is to say of an event, whose actor is its subject. The zero one leaves the event out.
type Sentence struct {
	Text string
	Tone Tone
	// Folds marks a sentence that changes nothing by being said again, so that repeats share a line.
	Folds bool
	// Background marks one that a failure's short timeline leaves out, if the failure is about one transition.
	Background bool
	// About, if set, names the one of many that it concerns, such as "order 7". A failure's short
	// timeline leaves out those that are neither named by the finding nor struck by a fault.
	About string
}

// A Tone says how a line stands out.
type Tone uint8

// The tones of a line.
const (
	Plain   Tone = iota
	Heading      // a phase, the calm or the end
	Trouble      // a fault, or a message that did not get through
	Finding      // a violation
)

// Say returns a plain sentence.
func Say(format string, args ...any) Sentence { return Sentence{Text: fmt.Sprintf(format, args...)} }

// In returns the sentence in another tone.
func (s Sentence) In(tone Tone) Sentence { s.Tone = tone; return s }

// Folding returns the sentence with Folds set.
func (s Sentence) Folding() Sentence { s.Folds = true; return s }

// Optional is a value after its prefix, or nothing for the zero value.
func Optional[T comparable](prefix string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(prefix, value)
}

// List joins names with commas.
func List[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

var longDigest = regexp.MustCompile(`(?:sha256:)?\b[0-9a-f]{64}\b`)

var unquoted = strings.NewReplacer(`\"`, "", `"`, "")

// Data shows a JSON value without its quotes, and cuts a long one short.
func Data(value string) string {
	const longest = 160
	text := []rune(unquoted.Replace(longDigest.ReplaceAllStringFunc(value, func(match string) string {
		return strings.TrimPrefix(match, "sha256:")[:12]
	})))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
