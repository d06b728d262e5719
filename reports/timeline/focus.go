package timeline

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// Brief tells a run up to one finding, and only what bears on it: the faults, the
// heads, and what the transitions that were struck or accused did. Of an operation
// that went as expected it shows the effect alone.
func (l Timeline) Brief(t trace.Trace, finding Mark) Story {
	if len(t) == 0 {
		return nil
	}
	finding.Event = finding.within(t)
	t = t[:finding.Event+1]
	if l.narrator != nil {
		return l.tell(t, l.subjects(t, finding), finding)
	}
	return l.tell(t, newFocus(t, finding).bears, finding).withoutEmptyHeadings()
}

// subjects is the focus of a scenario whose sentences say what they are about.
func (l Timeline) subjects(t trace.Trace, finding Mark) func(trace.Event, story.Sentence) bool {
	n, wanted := l.narrate(t), map[string]bool{"": true}
	named := " " + strings.Join(words.FindAllString(strings.ReplaceAll(finding.Text, ";", " "), -1), " ") + " "
	for i, event := range t {
		if said := n.sentence(event); said.Tone == story.Trouble || i == finding.Event || strings.Contains(named, " "+said.About+" ") {
			wanted[said.About] = true
		}
	}
	return func(_ trace.Event, said story.Sentence) bool { return wanted[said.About] && !said.Background }
}

// A focus is what a finding is about.
type focus struct {
	// transitions holds the coordinator of each proposal that has one, and
	// processes the coordinator that each process works for.
	transitions map[string]trace.Actor
	processes   map[trace.Actor]trace.Actor
	sends       map[trace.MessageID]trace.Event

	coordinators map[trace.Actor]bool
	operations   map[trace.OperationID]bool
	// accuses says that the finding itself names a transition.
	accuses bool
}

var words = regexp.MustCompile(`[^\s",:()\[\]{}]+`)

func newFocus(t trace.Trace, finding Mark) *focus {
	f := &focus{
		transitions: map[string]trace.Actor{}, processes: map[trace.Actor]trace.Actor{}, sends: map[trace.MessageID]trace.Event{},
		coordinators: map[trace.Actor]bool{}, operations: map[trace.OperationID]bool{},
	}
	for _, event := range t {
		f.enter(event)
	}
	last, _ := json.Marshal(t[finding.Event]) // an event that is in a trace has a JSON form
	for _, word := range words.FindAllString(finding.Text+" "+string(last), -1) {
		f.operations[stem(trace.OperationID(word))] = true
		for _, coordinator := range []trace.Actor{f.transitionOf(word), f.processes[trace.Actor(word)]} {
			f.coordinators[coordinator], f.accuses = true, f.accuses || coordinator != ""
		}
	}
	delete(f.operations, "")
	return f
}

func (f *focus) enter(event trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Launch:
		if body.Proposal != (trace.Digest{}) {
			f.transitions[digitsOf(body.Proposal)], f.processes[body.Coordinator] = body.Coordinator, body.Coordinator
		}
	case *trace.Replacement:
		f.processes[event.Actor] = f.processes[body.Of]
	case *trace.Send:
		f.sends[body.Message] = event
		if body.Op == trace.OpReconcile || body.Op == trace.OpSeal {
			f.operations[stem(body.Operation)] = true
		}
	case *trace.Fault:
		f.strike(event.Actor, body.Message)
	case *trace.Lost:
		f.strike(event.Actor, body.Message)
	}
}

func (f *focus) strike(actor trace.Actor, message trace.MessageID) {
	f.coordinators[f.processes[actor]] = true
	if send, ok := f.sends[message].Body.(*trace.Send); ok {
		f.coordinators[f.processes[send.To]], f.operations[stem(send.Operation)] = true, true
	}
}

// stem is an identity less its attempt, which a controller that retries under new identities adds.
func stem(operation trace.OperationID) trace.OperationID {
	before, _, _ := strings.Cut(string(operation), "#")
	return trace.OperationID(before)
}

// transitionOf returns the coordinator of the proposal that an identity or a digest starts with.
func (f *focus) transitionOf(text string) trace.Actor {
	return f.transitions[text[:min(len(text), identityDigits)]]
}

// follows reports whether a coordinator is of interest. One that is not a transition's always is.
func (f *focus) follows(coordinator trace.Actor) bool {
	return coordinator == "" || !f.accuses || f.coordinators[coordinator]
}

func (f *focus) followsProposal(proposal trace.Digest) bool {
	return f.follows(f.transitions[digitsOf(proposal)])
}

// bears reports whether an event belongs in a brief story.
func (f *focus) bears(event trace.Event, said story.Sentence) bool {
	switch body := event.Body.(type) {
	case *trace.Send:
		routine := body.What == trace.Request && !f.operations[stem(body.Operation)] && body.Op != trace.OpSwap
		return !routine && f.follows(f.processes[event.Actor]) && f.follows(f.processes[body.To])
	case *trace.Append:
		routine := slices.Contains([]trace.RecordType{trace.RecordAdmitted, trace.RecordIntent, trace.RecordReceipt}, body.Type)
		return (!routine || f.operations[stem(body.Operation)]) && f.followsProposal(body.Proposal)
	case *trace.Proposal:
		return f.followsProposal(body.Digest)
	case *trace.Effect:
		return f.followsProposal(body.Proposal)
	case *trace.Refusal:
		return f.followsProposal(body.Proposal)
	case *trace.Seal:
		return f.followsProposal(body.Proposal)
	case *trace.Job:
		return f.operations[stem(body.Resource)]
	case *trace.Launch:
		return body.Proposal == trace.Digest{}
	case *trace.Retire:
		return f.follows(f.processes[body.Coordinator])
	case *trace.Status:
		return f.follows(f.processes[event.Actor])
	}
	return !said.Background || !f.accuses
}

// withoutEmptyHeadings drops each phase in which nothing is told.
func (s Story) withoutEmptyHeadings() Story {
	var kept Story
	for i, line := range s {
		if empty := strings.HasPrefix(line.Text, "phase ") && i+1 < len(s) && s[i+1].Tone == Heading; line.Tone != Heading || !empty {
			kept = append(kept, line)
		}
	}
	return kept
}
