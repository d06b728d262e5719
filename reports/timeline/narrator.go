package timeline

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// A narrator knows what a sentence about one event needs from the others.
type narrator struct {
	messages map[trace.MessageID]*message
	// names maps the digits that stand for a proposal in an identity to its name.
	names  map[string]string
	stages map[trace.Actor]trace.Stage
}

// A sentence is what there is to say about an event. With no text, that is nothing.
type sentence struct {
	text string
	tone Tone
	// folds marks a sentence that changes nothing by being said again.
	folds bool
}

func say(format string, args ...any) sentence { return sentence{text: fmt.Sprintf(format, args...)} }

func (s sentence) in(tone Tone) sentence { s.tone = tone; return s }
func (s sentence) folding() sentence     { s.folds = true; return s }

// identityDigits is how much of a proposal's digest starts each of its identities.
const identityDigits = 12

func digitsOf(proposal trace.Digest) string { return hex.EncodeToString(proposal[:identityDigits/2]) }

func newNarrator(t trace.Trace) *narrator {
	n := &narrator{messages: map[trace.MessageID]*message{}, names: map[string]string{}, stages: map[trace.Actor]trace.Stage{}}
	taken := map[string]int{}
	for _, event := range t {
		proposal, ok := event.Body.(*trace.Proposal)
		if !ok || proposal.Name == "" {
			continue
		}
		digits := digitsOf(proposal.Digest)
		if n.names[digits] != "" {
			continue
		}
		n.names[digits] = proposal.Name
		if taken[proposal.Name]++; taken[proposal.Name] > 1 {
			n.names[digits] += fmt.Sprintf("#%d", taken[proposal.Name])
		}
		n.names[proposal.Digest.Short()] = n.names[digits]
	}
	return n
}

func (n *narrator) sentence(event trace.Event) sentence {
	for _, tell := range tellers {
		if s, known := tell(n, event); known {
			return s
		}
	}
	return sentence{text: fields(event.Body)}
}

// tellers holds one function for each family of events. Each reports whether it knows the event.
var tellers = []func(*narrator, trace.Event) (sentence, bool){
	(*narrator).network,
	(*narrator).capability,
	(*narrator).engine,
	(*narrator).coordinator,
	(*narrator).owner,
	(*narrator).plan,
	(*narrator).inventory,
	(*narrator).work,
	(*narrator).store,
	(*narrator).mission,
}

var digests = regexp.MustCompile(`(?:sha256:)?\b[0-9a-f]{64}\b|\b[0-9a-f]{12}\b|\b[0-9a-f]{8}\b`)

// readable puts proposals' names in place of their digests, and shortens other digests.
func (n *narrator) readable(text string) string {
	return printable(digests.ReplaceAllStringFunc(text, func(match string) string {
		digits := strings.TrimPrefix(match, "sha256:")
		digits = digits[:min(len(digits), identityDigits)]
		return cmp.Or(n.names[digits], digits)
	}))
}

// fields shows any event as its kind and its fields, in their order.
func fields(body trace.Body) string {
	text := strings.ReplaceAll(string(body.Kind()), "_", " ")
	object, _ := json.Marshal(body) // a body that is in a trace has a JSON form
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token() // the opening brace
	for separator := ": "; decoder.More(); separator = ", " {
		key, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		text += fmt.Sprintf("%s%s %s", separator, key, brief(string(value)))
	}
	return text
}

var unquoted = strings.NewReplacer(`\"`, "", `"`, "")

// brief shows a JSON value without its quotes, and cuts a long one short.
func brief(value string) string {
	const longest = 160
	text := []rune(unquoted.Replace(digests.ReplaceAllStringFunc(value, func(match string) string {
		digits := strings.TrimPrefix(match, "sha256:")
		return digits[:min(len(digits), identityDigits)]
	})))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

func list[T ~string](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ", ")
}

// Readable words a text about a run as its story would, with names in place of digests.
func Readable(t trace.Trace, text string) string { return newNarrator(t).readable(text) }

// Sentences returns what a story says of each event of a trace, unfolded. It is
// empty for an event that a story leaves out.
func Sentences(t trace.Trace) []string {
	n, texts := newNarrator(t), make([]string, len(t))
	for i, event := range t {
		texts[i] = n.readable(n.sentence(event).text)
	}
	return texts
}
