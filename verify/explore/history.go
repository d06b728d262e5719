package explore

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The judges read traces, and a state has many. This file gives each state a history:
// what the judges remember of a trace, in no order. Each distinct deed is judged
// once after each distinct history, on the first real trace that has both.

type (
	factID    uint32
	deedID    uint32
	historyID uint32
)

// topics is a set of the things that coordinators ask about: each operation, and
// for each coordinator the head. A topic is finished once its outcome is journalled.
type topics uint64

type topicKey struct {
	coordinator trace.Actor
	operation   trace.OperationID
}

// A history is what owners and the store have done, and what coordinators have
// asked for, heard and said.
type history struct {
	facts    []factID // sorted; a fact that happened twice is here twice
	notes    []factID // sorted; a note counts only the first time
	finished topics
}

// A deed is what one step adds to a history.
type deed = history

// nothingDone is the deed of a step that adds nothing.
const nothingDone deedID = 0

type turn struct {
	history historyID
	deed    deedID
}

func (s *searcher) topic(coordinator trace.Actor, operation trace.OperationID) topics {
	id := s.topics.intern(topicKey{coordinator, operation}, func() struct{} { return struct{}{} })
	return 1 << id // past 64 topics this is none, which is never finished
}

func (s *searcher) fact(text string) factID {
	return s.facts.intern(text, func() struct{} { return struct{}{} })
}

// deedOf reads the events that one move has caused.
func (s *searcher) deedOf(move sim.Move, events trace.Trace) deedID {
	var d deed
	var sequence []byte // unlike a history, a deed keeps its order and its time
	note := func(format string, who trace.Actor, what string) {
		d.notes = append(d.notes, s.fact(fmt.Sprintf(format, who, what)))
		sequence = fmt.Appendln(sequence, d.notes[len(d.notes)-1])
	}
	if move.What == trace.Reply && move.Operation != "" && (move.Outcome == trace.Applied || move.Outcome == trace.Refused) {
		note("%s knows the outcome of %s", move.To, string(move.Operation))
	}
	for _, e := range events {
		switch body := e.Body.(type) {
		case *trace.Deliver, *trace.Lost, *trace.Fault, *trace.Restart, *trace.Repeat:
		case *trace.Status:
			if body.Stage == trace.Holding || body.Stage == trace.Ended {
				note("%s says %s", e.Actor, string(body.Stage)+string(body.Resource))
			}
		case *trace.Send:
			if body.What == trace.Request && body.Op != trace.OpReconcile && body.Op != trace.OpSeal && (body.Operation != "" || body.Op == trace.OpSwap) {
				note("%s asks for %s", e.Actor, string(body.Op)+string(body.Operation))
			}
		default:
			d.finished |= s.finishedBy(body)
			sequence, e.Time = e.AppendJSON(sequence), 0
			d.facts = append(d.facts, s.fact(string(e.AppendJSON(nil))))
		}
	}
	return s.deeds.intern(string(sequence), func() deed { return d })
}

func (s *searcher) finishedBy(body trace.Body) topics {
	if record, ok := body.(*trace.Append); ok {
		switch record.Type {
		case trace.RecordReceipt, trace.RecordRefusal:
			return s.topic(s.coordinators[record.Proposal], record.Operation)
		case trace.RecordActivation, trace.RecordLost, trace.RecordAbort:
			return s.topic(s.coordinators[record.Proposal], "")
		default:
		}
	}
	return 0
}

// historyAfter notes that the chain must be judged, unless the like of its last action has been.
func (s *searcher) historyAfter(from historyID, done deedID) historyID {
	if done == nothingDone {
		return from
	}
	if known, judged := s.turns[turn{from, done}]; judged {
		return known
	}
	h, d := s.histories.values[from], s.deeds.values[done]
	after := history{slices.Concat(h.facts, d.facts), slices.Concat(h.notes, d.notes), h.finished | d.finished}
	slices.Sort(after.facts)
	slices.Sort(after.notes)
	after.notes = slices.Compact(after.notes)
	id := s.histories.intern(string(appendNumbers(appendNumbers(nil, after.facts), after.notes)), func() history { return after })
	s.turns[turn{from, done}], s.unjudged = id, true
	return id
}
