package explore

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The judges read traces, and many runs lead to one state. So a state has a history,
// and the trace that the judges are shown is written from that history alone, by
// traceOf. Whatever two runs with one history differ in, be it an event, a time or an
// order, no judge can see. This file knows no scenario and no rule: a view says what
// goes into a history.

// A view is what a world's histories keep of its runs.
type view interface {
	// parts divides the events of a step, and leaves out those that are never kept.
	parts(d *recording) []part
	// place returns the lanes and the era of a part that follows some entries, or
	// false to leave it out.
	place(past []*entry, p *part) (at place, kept bool)
	// finishes returns the topics that a part finishes.
	finishes(p *part) topics
}

type (
	recordingID uint32
	partID      uint32
	entryID     uint32
	historyID   = node
)

// A recording is all that a trace holds of one move, without times and numbers of messages.
type recording struct {
	move   sim.Move
	events trace.Trace
	// sent holds the messages that it sent or told, oldest first.
	sent  []eventID
	parts []partID
}

// A part is some events of one step that stay side by side.
type part struct {
	events trace.Trace
	// until is the time that it leads to, if it is a wait.
	until sim.Time
	// sends is the message in flight, if the part is its sending and nothing else.
	sends *eventID
	// delivers says that its first event is the delivery of the step's own message.
	// Any other delivery is of the message that the part has just sent.
	delivers bool

	// text tells it from every other part, and puts parts in an order that no search changes.
	text     string
	finishes topics
}

// lanes is a set of sequences. A history keeps the order of two entries only if they
// share a lane, and the time of an entry only if it shares one with the waits.
type lanes uint64

const allLanes = ^lanes(0)

// A place is where a part stands in a history. A message that is sent again in the
// same place is entered once, and each copy counts as that one.
type place struct {
	lanes lanes
	era   int
}

type entryKey struct {
	partID partID
	place
	// sent is the sending of the message that it delivers.
	sent entryID
}

// An entry is a part in its place.
type entry struct {
	entryKey
	*part
}

// A turn is a recording after a history. sent is the sending of the message that caused it.
type turn struct {
	history   historyID
	recording recordingID
	sent      entryID
}

// An outcome is the history after a turn, and the recording's messages as sent in that history.
type outcome struct {
	history historyID
	sent    listID
}

type listID uint32

// A chronicle numbers histories. Each is a list of entries, in the least order that
// keeps every lane's, so runs that differ only across lanes have the same one.
type chronicle struct {
	view view
	// opening is the trace up to the first state, with which every history begins.
	opening trace.Trace

	recordings catalogue[recordingID, string, *recording]
	parts      catalogue[partID, string, *part]
	entries    catalogue[entryID, entryKey, *entry]
	lists      catalogue[listID, string, []eventID]
	histories  *stateSet
	finished   []topics // for each history
	turns      map[turn]outcome
	judged     map[[2]historyID]struct{}
}

func newChronicle(v view, opening trace.Trace) *chronicle {
	c := &chronicle{
		view: v, opening: slices.Clone(opening), histories: newStateSet(), finished: []topics{0},
		turns: map[turn]outcome{}, judged: map[[2]historyID]struct{}{},
	}
	c.histories.add(nil)
	c.entries.intern(entryKey{partID: ^partID(0)}, func() *entry { return nil }) // entry 0 is the sending of a message that no history keeps
	return c
}

// recordingOf reads the events that one move has caused.
func (s *searcher) recordingOf(move sim.Move, events trace.Trace, sent []eventID) recordingID {
	d := &recording{move: move, events: slices.Clone(events), sent: sent}
	for i := range d.events {
		d.events[i] = numbered(d.events[i], 0, 0)
	}
	return s.recordings.intern(fmt.Sprint(move, sent)+textOf(d.events), func() *recording {
		for _, p := range s.view.parts(d) {
			if p.text = fmt.Sprint(textOf(p.events), p.until, p.delivers); p.sends != nil {
				p.text += string(s.event(*p.sends).content[:])
			}
			p.finishes = s.view.finishes(&p)
			d.parts = append(d.parts, s.parts.intern(p.text, func() *part { return &p }))
		}
		return d
	})
}

func textOf(events trace.Trace) string {
	var text []byte
	for _, e := range events {
		text = e.AppendJSON(text)
	}
	return string(text)
}

// numbered returns an event at another time and, if it is about a message, with another number for that.
func numbered(e trace.Event, at sim.Time, message trace.MessageID) trace.Event {
	switch body := e.Body.(type) {
	case *trace.Send:
		e.Body = &trace.Send{Message: message, To: body.To, Label: body.Label}
	case *trace.Deliver:
		e.Body = &trace.Deliver{Message: message}
	case *trace.Lost:
		e.Body = &trace.Lost{Message: message, Cause: body.Cause}
	case *trace.Fault:
		fault := *body
		fault.Message, e.Body = message, &fault
	}
	e.Time = at
	return e
}

// after returns the outcome of a turn. The judges see it once for each history that it leads to.
func (s *searcher) after(t turn) outcome {
	if known, ok := s.turns[t]; ok {
		return known
	} else if s.ahead != nil {
		s.stop(nil)
	}
	past := s.entriesOf(t.history)
	added, sent := s.enter(past, t)
	result := outcome{t.history, s.lists.intern(string(appendNumbers(nil, sent)), func() []eventID { return sent })}
	if len(added) > 0 {
		result.history = s.extended(t.history, past, added)
		if _, done := s.judged[[2]historyID{t.history, result.history}]; !done {
			s.judged[[2]historyID{t.history, result.history}] = struct{}{}
			s.judgeLater(append(past, added...))
		}
	}
	s.turns[t] = result
	return result
}

// enter returns the entries that a turn adds, and its messages with their sendings.
func (s *searcher) enter(past []entryID, t turn) (added []entryID, sent []eventID) {
	d := s.recordings.values[t.recording]
	sent = slices.Clone(d.sent)
	before := make([]*entry, len(past), len(past)+len(d.parts))
	for i, id := range past {
		before[i] = s.entries.values[id]
	}
	for _, id := range d.parts {
		p, key := s.parts.values[id], entryKey{partID: id}
		var kept bool
		if key.place, kept = s.view.place(before, p); !kept {
			continue
		}
		if p.delivers {
			key.sent = t.sent
		}
		entered := s.entries.intern(key, func() *entry { return &entry{key, p} })
		if p.sends != nil {
			sent[slices.Index(sent, *p.sends)] = s.sentAs(*p.sends, entered)
		}
		if p.sends == nil || !slices.Contains(past, entered) && !slices.Contains(added, entered) {
			added, before = append(added, entered), append(before, s.entries.values[entered])
		}
	}
	return added, sent
}

func (c *chronicle) entriesOf(h historyID) []entryID {
	encoded := c.histories.at(h)
	return appendDecoded(make([]entryID, 0, len(encoded)+4), encoded)
}

// extended puts each new entry after the last with which it shares a lane, and from
// there before the first that is greater.
func (c *chronicle) extended(h historyID, past, added []entryID) historyID {
	order, finished := slices.Clone(past), c.finished[h]
	for _, id := range added {
		e, at := c.entries.values[id], len(order)
		for at > 0 && c.entries.values[order[at-1]].lanes&e.lanes == 0 {
			at--
		}
		for at < len(order) && c.entries.values[order[at]].text <= e.text {
			at++
		}
		order, finished = slices.Insert(order, at, id), finished|e.finishes
	}
	id, isNew := c.histories.add(appendNumbers(nil, order))
	if isNew {
		c.finished = append(c.finished, finished)
	}
	return id
}

// traceOf writes the trace that the judges are shown.
func (c *chronicle) traceOf(entries []entryID) trace.Trace {
	return c.traceAmong(c.entries.values, entries)
}

// traceAmong is traceOf for any goroutine, given the entries that were known at some time.
func (c *chronicle) traceAmong(known []*entry, entries []entryID) trace.Trace {
	run := append(make(trace.Trace, 0, len(c.opening)+3*len(entries)), c.opening...)
	now := run[len(run)-1].Time
	var last trace.MessageID
	for _, e := range run {
		if send, ok := e.Body.(*trace.Send); ok {
			last = send.Message
		}
	}
	numbers := make([]trace.MessageID, len(entries)) // of the message that each entry sent
	for i, id := range entries {
		entered := known[id]
		now = max(now, entered.until)
		events := entered.events
		if entered.delivers {
			if sending := slices.Index(entries[:i], entered.sent); sending >= 0 {
				run = append(run, numbered(events[0], now, numbers[sending]))
			}
			events = events[1:]
		}
		for _, e := range events {
			if _, sends := e.Body.(*trace.Send); sends {
				last++
			}
			run = append(run, numbered(e, now, last))
		}
		numbers[i] = last
	}
	return run
}
