package saga

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Narrator returns the teller of one run, in the words of its world file.
func Narrator() story.Teller {
	n := &narrator{processes: map[trace.Actor]event.Saga{}, messages: map[trace.MessageID]message{}, struck: map[event.Saga]bool{}}
	return n.tell
}

type narrator struct {
	terms     *event.Terms
	calls     []*event.Call
	processes map[trace.Actor]event.Saga
	messages  map[trace.MessageID]message
	// struck holds the sagas that something has gone wrong for, whose every step is then worth telling.
	struck map[event.Saga]bool
}

// A message is one on the network.
type message struct {
	*trace.Send
	saga event.Saga
}

func (n *narrator) tell(e trace.Event) (story.Sentence, bool) {
	sentence, saga, known := n.ofSagas(e)
	if !known {
		sentence, saga, known = n.ofEngine(e)
	}
	if saga != 0 {
		sentence.About = n.terms.Name(saga)
		n.struck[saga] = n.struck[saga] || sentence.Tone == story.Trouble
	}
	return sentence, known
}

func (n *narrator) ofSagas(e trace.Event) (_ story.Sentence, about event.Saga, known bool) {
	switch body := e.Body.(type) {
	case *event.Terms:
		n.terms = body
		return story.Sentence{}, 0, true
	case *event.Start:
		n.processes[body.Process] = body.Saga
		return story.Say("starts %s: %s", n.terms.Name(body.Saga), n.terms.Plans[body.Plan].Name), body.Saga, true
	case *event.Call:
		n.calls = append(n.calls, body)
		return story.Say("asks %s %s", body.Owner, request(body)).Folding(), body.Saga, true
	case *event.Held:
		call := n.calls[body.Call-1]
		return story.Say("does not yet get the %s: it is held %s", verbOf(call), heldFor(body)).In(story.Trouble).Folding(), call.Saga, true
	case *event.Served:
		call := n.calls[body.Call-1]
		return n.served(call, body), call.Saga, true
	case *event.Heard:
		return story.Sentence{}, 0, true
	case *event.Timeout:
		if body.Call == 0 {
			return story.Say("has no answer from its journal").Folding(), 0, true
		}
		call := n.calls[body.Call-1]
		if body.Closed {
			return story.Say("has the connection of the %s closed, with no answer", verbOf(call)).Folding(), call.Saga, true
		}
		return story.Say("has no answer to the %s", verbOf(call)).Folding(), call.Saga, true
	case *event.Journalled:
		return n.journalled(body), body.Saga, true
	case *event.Cancel:
		return story.Say("is cancelled").In(story.Trouble), body.Saga, true
	case *event.Ended:
		return ended(body), body.Saga, true
	}
	return story.Sentence{}, 0, false
}

func request(call *event.Call) string {
	switch {
	case call.Ask == event.Lookup:
		return "what became of the key " + call.Key.Short()
	case call.Ask == event.Seal:
		return "to seal the key " + call.Key.Short()
	case call.Target != 0:
		return fmt.Sprintf("to %s %s #%d", call.Undo, call.Effect, call.Target)
	case call.Key == "":
		return "to " + verbOf(call) + ", with no key"
	}
	return "to " + verbOf(call) + ", with the key " + call.Key.Short()
}

func verbOf(call *event.Call) string {
	switch call.Ask {
	case event.Make:
		return call.Effect
	case event.Undo:
		return call.Undo
	default:
		return string(call.Ask)
	}
}

// does puts a user's verb in the third person: "charges", "dispatches", "notifies", "creates vm for".
func does(verb string) string {
	head, rest := verb, ""
	if at := strings.IndexAny(verb, "_-"); at > 0 {
		head, rest = verb[:at], strings.NewReplacer("_", " ", "-", " ").Replace(verb[at:])+" for"
	}
	last := len(head) - 1
	switch {
	case head != strings.ToLower(head) || strings.ContainsAny(head, "0123456789"):
		return "does " + verb + " for"
	case strings.ContainsAny(head[last:], "sxzo") || strings.HasSuffix(head, "ch") || strings.HasSuffix(head, "sh"):
		return head + "es" + rest
	case last > 0 && head[last] == 'y' && !strings.ContainsAny(head[last-1:last], "aeiou"):
		return head[:last] + "ies" + rest
	}
	return head + "s" + rest
}

func heldFor(held *event.Held) string {
	switch sim.Event(held.Until) {
	case faults.UntilUndo:
		return "until its undo, or for " + held.For.Duration()
	case faults.UntilEnding:
		return "until the ending, or for " + held.For.Duration()
	case faults.UntilNext:
		return "until the next call, or for " + held.For.Duration()
	default:
		return "for " + held.For.Duration()
	}
}

func (n *narrator) served(call *event.Call, served *event.Served) story.Sentence {
	saga := n.terms.Name(call.Saga)
	var text string
	switch {
	case served.Made != 0:
		text = fmt.Sprintf("%s %s (%s #%d)", does(call.Effect), saga, call.Effect, served.Made)
	case len(served.Removed) > 0:
		text = fmt.Sprintf("%s %s (%s #%d", does(call.Undo), saga, call.Effect, served.Removed[0]) + story.Optional(" and more: ", len(served.Removed)-1) + ")"
	default:
		return unchanged(call, served, saga).Folding()
	}
	if served.Note == event.Forgotten {
		text += ", since it does not remember the key"
	}
	switch served.Status {
	case event.Failed:
		return story.Say("%s; the reply is an error", text).In(story.Trouble)
	case event.Silent:
		return story.Say("%s, and then falls silent", text).In(story.Trouble)
	default:
		return story.Sentence{Text: text}
	}
}

// unchanged tells of a call that changed no effect.
func unchanged(call *event.Call, served *event.Served, saga string) story.Sentence {
	what := fmt.Sprintf("the %s of %s", verbOf(call), saga)
	switch status := served.Status; {
	case served.Note == event.TooLate:
		return story.Say("never gets %s, which is later than the longest delay", what).In(story.Trouble)
	case status == event.Silent:
		return story.Say("never gets %s", what).In(story.Trouble)
	case status == event.Busy:
		return story.Say("is still at work on %s, and says so", what)
	case served.Note == event.Repeated:
		return story.Say("knows the key of %s, and repeats its first answer: %s", what, status)
	case status == event.Failed || status == event.Unavailable:
		return story.Say("answers %s with an error, and does nothing", what).In(story.Trouble)
	case status == event.Throttled:
		return story.Say("throttles %s: wait %s", what, served.RetryAfter.Duration()).In(story.Trouble)
	case status == event.Unsupported:
		return story.Say("cannot do %s by key", what)
	case served.Note == event.Stale:
		return story.Say("finds no %s for %s: the lookup is stale", call.Effect, saga).In(story.Trouble)
	case call.Ask == event.Make && served.Reason == event.Declined:
		return story.Say("refuses %s for good", what).In(story.Trouble)
	case call.Ask == event.Make:
		return story.Say("refuses %s: %s", what, strings.ReplaceAll(string(served.Reason), "_", " "))
	}
	text := fmt.Sprintf("finds no %s for %s", call.Effect, saga)
	if call.Ask == event.Undo {
		text = fmt.Sprintf("has nothing to %s for %s", call.Undo, saga)
	} else if served.Status == event.OK {
		text = fmt.Sprintf("finds %s #%d for %s", call.Effect, served.Effect, saga)
	}
	if served.Note == event.Sealing {
		text += ", and seals the key"
	}
	return story.Sentence{Text: text}
}

// journalled leaves out the records of a saga for which all has gone well so far.
func (n *narrator) journalled(record *event.Journalled) story.Sentence {
	if !n.struck[record.Saga] {
		return story.Sentence{}
	}
	text := fmt.Sprintf("journals for %s: %s", n.terms.Name(record.Saga), record.Type)
	if record.Key != "" {
		text += " " + record.Key.Short()
	}
	routine := record.Type == trace.RecordIntent || record.Type == trace.RecordReceipt || record.Type == trace.RecordAdmitted
	return story.Sentence{Text: text + story.Optional(", ", strings.ReplaceAll(record.Reason, "_", " ")), Background: routine}
}

func ended(e *event.Ended) story.Sentence {
	keys := make([]string, len(e.Keys))
	for i, key := range e.Keys {
		keys[i] = key.Short()
	}
	return story.Say("ends %s%s", strings.ReplaceAll(string(e.Ending), "_", " "), story.Optional(" of ", story.List(keys)))
}
