package oracle

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file holds the kernel to the sums by which it says when it acts. A sum that is a few ticks
// short does harm only when several faults are at their extremes together, but it shows in any
// run that uses it. Each time is read on the clock of the process that acts.

const doubt trace.RecordType = "doubt"

// Timing is what the kernel is told of time.
type Timing struct {
	// Delay is the longest delay, or 0 if none is stated.
	Delay, Outage, Timeout trace.Time
	// Margin is the most that two clocks differ by, and Forever a time that never comes.
	Margin, Forever trace.Time
	Owners          map[string]Promises
}

// Promises are what the kernel is told of one owner.
type Promises struct {
	Life, LookupAge     trace.Time
	Lookup, KeepsErrors bool
}

// An identity is what a run has shown of one key that has an intent.
type identity struct {
	// Promises are known from the first call under it.
	*Promises
	// began is when its first intent was written, and deadline the latest of any.
	began, deadline trace.Time
	// latest is its latest intent.
	latest *event.Journalled
	// letIn counts the requests for the effect, less those that were throttled.
	letIn int
	// absent is when the latest lookup was asked that found nothing.
	absent trace.Time
	erred  bool
}

// A scoped name is a key or an owner, as one process knows it.
type scoped[T comparable] struct {
	process trace.Actor
	name    T
}

type timedCall struct {
	*event.Call
	at trace.Time
}

type timekeeper struct {
	*Timing
	skews      map[trace.Actor]trace.Time
	identities map[event.Key]*identity
	leave      map[scoped[event.Key]]trace.Time
	throttled  map[scoped[string]]trace.Time
	calls      []timedCall
	// inVain counts the identities of each step that were sent and are dead, and exhausted holds the sagas that have had too many.
	inVain    map[string]int
	exhausted map[event.Saga]bool
}

// Mistimed returns the index of the first event that comes too soon or too late, and why, or no detail.
// judged says that the run has an intent with which to compare anything.
func (t *Timing) Mistimed(run trace.Trace) (at int, detail string, judged bool) {
	k := timekeeper{
		Timing: t, skews: map[trace.Actor]trace.Time{}, identities: map[event.Key]*identity{},
		leave: map[scoped[event.Key]]trace.Time{}, throttled: map[scoped[string]]trace.Time{}, inVain: map[string]int{}, exhausted: map[event.Saga]bool{},
	}
	for i := range run {
		if detail := k.enter(&run[i]); detail != "" {
			return i, detail, true
		}
	}
	return 0, "", len(k.identities) > 0
}

func (k *timekeeper) enter(e *trace.Event) string {
	switch body := e.Body.(type) {
	case *trace.Fault:
		if body.Do == trace.Skew {
			k.skews[e.Actor] = body.For
		}
	case *trace.Restart:
		for owner := range k.Owners {
			delete(k.throttled, scoped[string]{e.Actor, owner})
		}
	case *event.Call:
		now := e.Time + k.skews[e.Actor]
		k.calls = append(k.calls, timedCall{body, now})
		return about(e.Actor, body.Key, k.call(e.Actor, body, now))
	case *event.Heard:
		k.hear(e.Actor, body, e.Time+k.skews[e.Actor])
	case *event.Journalled:
		return cmp.Or(k.count(body), about(body.By, body.Key, k.record(body)))
	}
	return ""
}

func about(process trace.Actor, key event.Key, fault string) string {
	if fault == "" {
		return ""
	}
	return fmt.Sprintf("%s, %s, %s", under(key), process, fault)
}

func (k *timekeeper) call(process trace.Actor, call *event.Call, now trace.Time) string {
	if until, told := k.throttled[scoped[string]{process, call.Owner}]; told && now < until {
		return fmt.Sprintf("calls %s %s too soon after it was throttled, allowing for clocks", call.Owner, (until - now).Duration())
	}
	id := k.identities[call.Key]
	if id == nil || call.Ask == event.Undo {
		return ""
	}
	if id.Promises == nil {
		id.Promises = new(k.Owners[call.Owner])
	}
	switch timeless := id.Life >= k.Forever && !id.KeepsErrors; {
	case call.Ask == event.Lookup:
		return k.givesUp(id, now)
	case call.Ask != event.Make || timeless:
		return ""
	}
	deadline, wrote := k.leave[scoped[event.Key]{process, call.Key}]
	switch id.letIn++; {
	case !wrote:
		return "sends a request with no intent of its own"
	case now >= deadline:
		return fmt.Sprintf("sends a request at %s, and its deadline is %s", now.Duration(), deadline.Duration())
	case id.letIn > 1 && id.deadline > k.lastRepeat(id):
		return "repeats a request, and one that is sent by the deadline may arrive after the key's life, allowing for clocks"
	}
	return ""
}

func (k *timekeeper) hear(process trace.Actor, heard *event.Heard, now trace.Time) {
	call := k.calls[heard.Call-1]
	if heard.Status == event.Throttled {
		owner := scoped[string]{process, call.Owner}
		k.throttled[owner] = max(k.throttled[owner], now+heard.RetryAfter+k.Margin)
	}
	switch id := k.identities[call.Key]; {
	case id == nil:
	case call.Ask == event.Lookup && heard.Status == event.NotFound:
		id.absent = max(id.absent, call.at)
	case call.Ask == event.Make && heard.Status == event.Throttled:
		id.letIn--
	case call.Ask == event.Make && (heard.Status == event.Failed || heard.Status == event.Unavailable):
		id.erred = true
	}
}

// mostInVain is how many identities of one step are sent in vain before its saga is given up.
const mostInVain = 8

func (k *timekeeper) count(record *event.Journalled) string {
	step, _, _ := strings.Cut(string(record.Key), "#")
	switch {
	case record.Key != "" && (record.Reason == "sealed" || record.Reason == "never_arrived"):
		if k.inVain[step]++; k.inVain[step] == mostInVain {
			k.exhausted[record.Saga] = true
		}
	case record.Type == trace.RecordIntent && k.inVain[step] >= mostInVain:
		return about(record.By, record.Key, fmt.Sprintf("goes on after %d identities were sent in vain", mostInVain))
	case record.Type == trace.RecordAbort && (record.Reason == "sealed" || record.Reason == "never_arrived" || record.Reason == "unsent"):
		return fmt.Sprintf("%s gives up because an identity is %s, and could try another", record.By, record.Reason)
	case record.Type == trace.RecordAbort && record.Reason == "unavailable" && !k.exhausted[record.Saga]:
		return fmt.Sprintf("%s calls an owner unavailable before %d identities were sent in vain", record.By, mostInVain)
	}
	return ""
}

func (k *timekeeper) record(record *event.Journalled) string {
	id := k.identities[record.Key]
	if record.Type == trace.RecordIntent {
		return k.intend(id, record)
	}
	if id == nil || id.Promises == nil {
		return ""
	}
	quiet := id.deadline + k.Delay + k.Margin + id.LookupAge
	switch {
	case record.Reason == "never_arrived" && id.absent < quiet:
		return fmt.Sprintf("believes \"absent\" of a lookup that it asked %s too soon, allowing for clocks", (quiet - id.absent).Duration())
	case record.Type == doubt && record.At < quiet:
		return fmt.Sprintf("declares doubt %s too soon, allowing for clocks", (quiet - record.At).Duration())
	case record.Type == doubt:
		return k.givesUp(id, record.At)
	}
	return ""
}

func (k *timekeeper) intend(id *identity, record *event.Journalled) string {
	deadline := cmp.Or(record.Deadline, k.Forever)
	k.leave[scoped[event.Key]{record.By, record.Key}] = deadline
	if id == nil {
		k.identities[record.Key] = &identity{began: record.At, deadline: deadline, latest: record}
		return ""
	}
	before := id.latest
	if id.latest = record; record.By != before.By && record.At < before.At+k.Timeout {
		return fmt.Sprintf("takes over from %s, which has not had a timeout in which to act", before.By)
	}
	if id.deadline = max(id.deadline, deadline); id.Promises != nil && id.deadline > k.lastRepeat(id) {
		return fmt.Sprintf("takes leave to repeat a request for %s too long: it may arrive after the key's life, allowing for clocks", (id.deadline - k.lastRepeat(id)).Duration())
	}
	return ""
}

// lastRepeat is the latest deadline by which a request surely finds its key remembered.
func (k *timekeeper) lastRepeat(id *identity) trace.Time {
	switch {
	case id.Life >= k.Forever:
		return k.Forever
	case k.Delay == 0:
		return id.began
	}
	return id.began + id.Life - k.Delay - k.Margin
}

// givesUp judges a lookup or a doubt, which are for when asking again is unsafe or can bring no news.
func (k *timekeeper) givesUp(id *identity, now trace.Time) string {
	last := k.lastRepeat(id)
	stored := id.KeepsErrors && id.erred && (id.Lookup || now > id.began+k.Outage)
	if now < last && last > id.began+k.Timeout && !stored {
		return "stops asking again while a repeat is safe"
	}
	return ""
}
