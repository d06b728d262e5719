package timeline

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// A narrator knows what a sentence about one event needs from the others.
type narrator struct {
	messages map[trace.MessageID]*message
	// names maps the digits that stand for a proposal in an identity to its name.
	names   map[string]string
	stages  map[trace.Actor]trace.Stage
	tellers []story.Teller
}

// identityDigits is how much of a proposal's digest starts each of its identities.
const identityDigits = 12

func digitsOf(proposal trace.Digest) string { return hex.EncodeToString(proposal[:identityDigits/2]) }

func newNarrator(t trace.Trace, own []story.Teller) *narrator {
	n := &narrator{messages: map[trace.MessageID]*message{}, names: map[string]string{}, stages: map[trace.Actor]trace.Stage{}}
	n.tellers = slices.Concat([]story.Teller{n.network}, own, []story.Teller{n.engine, n.coordinator, n.owner, n.store})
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

// sentence asks the scenario's tellers, and then those of the events that any trace may hold.
func (n *narrator) sentence(event trace.Event) story.Sentence {
	for _, tell := range n.tellers {
		if s, known := tell(event); known {
			return s
		}
	}
	return story.Sentence{Text: fields(event.Body)}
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
		text += fmt.Sprintf("%s%s %s", separator, key, story.Data(string(value)))
	}
	return text
}
