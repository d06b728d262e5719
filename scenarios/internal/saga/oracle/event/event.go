// Package event holds what a run of sagas adds to a trace. It says nothing of how
// calls travel or of what code makes them, so one judge serves every kind of caller.
package event

import "github.com/morphsim/morphsim/sim/trace"

// Kinds lists the events of this package.
var Kinds = trace.Kinds{new(Terms), new(Start), new(Call), new(Held), new(Served), new(Heard), new(Timeout), new(Journalled), new(Cancel), new(Ended)}

// A Saga numbers a run's sagas from 1, in the order of their starts.
type Saga int32

// A CallID numbers a run's calls from 1.
type CallID int32

// An EffectID numbers one owner's effects from 1.
type EffectID int32

// A Key is what a caller names an effect by. The empty one is none.
type Key string

// Terms say what a run is held to. They come before any other event of this package.
type Terms struct {
	// Noun is what the user calls a saga.
	Noun     string     `json:"noun"`
	Plans    []Plan     `json:"plans"`
	Sagas    int        `json:"sagas"`
	Rivals   int        `json:"rivals"`
	Patience trace.Time `json:"patience"`
	// OnDemand says that Sagas is only the most that may begin.
	OnDemand bool `json:"on_demand,omitempty"`
	// Loaded says that load may cause timeouts which no owner sees.
	Loaded bool `json:"loaded,omitempty"`
	// InDoubt says that a saga may end so.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Copies says that the network may copy a request, so that one which is throttled may still have had its effect.
	Copies bool `json:"copies,omitempty"`
}

// A Plan is the steps that a saga is to take.
type Plan struct {
	Name  string `json:"name"`
	Steps []Step `json:"steps"`
}

// A Step is one effect of one owner. Undo is empty if it has none.
type Step struct {
	Owner  string `json:"owner"`
	Effect string `json:"effect"`
	Undo   string `json:"undo,omitempty"`
}

func (s Step) String() string { return s.Owner + "." + s.Effect }

// Start is a saga beginning. Each Terms.Rivals sagas in a row race for one head.
type Start struct {
	Saga    Saga        `json:"saga"`
	Process trace.Actor `json:"process"`
	// Plan is a position in Terms.Plans.
	Plan int `json:"plan"`
}

// An Ask is what a call wants of an owner.
type Ask string

// The four calls that an owner knows.
const (
	Make   Ask = "effect"
	Undo   Ask = "undo"
	Lookup Ask = "lookup"
	Seal   Ask = "seal"
)

// Call is a process, the event's actor, calling an owner about a step.
type Call struct {
	ID   CallID `json:"call" sim:"-"`
	Saga Saga   `json:"saga"`
	Ask  Ask    `json:"ask"`
	Step
	Key Key `json:"key,omitempty"`
	// Target is the effect that an undo names by its id, if it does.
	Target EffectID `json:"target,omitempty"`
}

// A Status is the gist of an owner's answer.
type Status string

// The answers of an owner.
const (
	OK          Status = "ok"          // the effect is made, found, or not in force after an undo
	Refused     Status = "refused"     // for good
	NotFound    Status = "not_found"   // nothing is known of it so far
	Unsupported Status = "unsupported" // the owner has no such call
	Busy        Status = "busy"        // the key is still being worked on
	Failed      Status = "error"       // before the effect, or after it
	Unavailable Status = "unavailable" // an error that is never stored
	Throttled   Status = "throttled"
	Silent      Status = "silent" // no answer is sent
)

// A Reason says why a step is refused.
type Reason string

// The reasons for a refusal.
const (
	Declined   Reason = "declined"
	AtCapacity Reason = "at_capacity"
	Sealed     Reason = "sealed"
)

// An Answer is all that an owner tells its caller.
type Answer struct {
	Status Status `json:"status"`
	// Effect comes with OK, but for an undo.
	Effect     EffectID   `json:"id,omitempty"`
	Reason     Reason     `json:"reason,omitempty"`
	RetryAfter trace.Time `json:"retry_after,omitempty"`
}

// Served is an owner, the event's actor, dealing with a call.
type Served struct {
	Call CallID `json:"call"`
	Answer
	// Made is the effect that it made, and Removed those that it undid.
	Made    EffectID   `json:"made,omitempty"`
	Removed []EffectID `json:"removed,omitempty"`
	Note    Note       `json:"note,omitempty"`
}

// A Note says what was unusual about a call, which its caller cannot see.
type Note string

// What an owner can note.
const (
	Repeated  Note = "repeated"  // it gave the key's first answer again
	Forgotten Note = "forgotten" // it took a key for new that it had seen
	Stale     Note = "stale"     // it missed an effect that exists
	Sealing   Note = "sealed"    // the call sealed its key
	TooLate   Note = "too_late"  // the call came after the longest delay, and so never
)

// Held is a call being kept from its owner, the event's actor, for at most some time.
type Held struct {
	Call  CallID     `json:"call"`
	Until string     `json:"until,omitempty"`
	For   trace.Time `json:"for"`
}

// Heard is a process, the event's actor, getting the answer to a call.
type Heard struct {
	Call CallID `json:"call"`
	Answer
}

// Timeout is a process, the event's actor, ceasing to wait for an answer.
type Timeout struct {
	// Call is 0 for one to the journal of ordinary code.
	Call CallID `json:"call"`
	// Closed says that the connection closed.
	Closed bool `json:"closed,omitempty"`
}

// Journalled is a record of a saga's becoming durable. Only rules of discipline, specs and timelines read it.
type Journalled struct {
	Saga   Saga             `json:"saga"`
	Type   trace.RecordType `json:"type"`
	Key    Key              `json:"key,omitempty"`
	Reason string           `json:"reason,omitempty"`
	// By is the machine that wrote it, and At the time on its clock when it did.
	By trace.Actor `json:"by,omitempty" sim:"-"`
	At trace.Time  `json:"at,omitempty" sim:"-"`
	// Deadline is the time from which nothing is to be sent under an intent, or 0 if there is none.
	Deadline trace.Time `json:"deadline,omitempty" sim:"-"`
}

// Cancel is a saga being told to stop and undo.
type Cancel struct {
	Saga Saga `json:"saga"`
}

// An Ending is how a saga says that it ended.
type Ending string

// The three endings.
const (
	Done    Ending = "done"
	Undone  Ending = "undone"
	InDoubt Ending = "in_doubt"
)

// Ended is a process, the event's actor, reporting its saga's ending. Keys come with InDoubt.
type Ended struct {
	Saga   Saga   `json:"saga"`
	Ending Ending `json:"ending"`
	Keys   []Key  `json:"keys,omitempty"`
}

// Kind implements trace.Body.
func (*Terms) Kind() trace.Kind { return "saga_terms" }

// Kind implements trace.Body.
func (*Start) Kind() trace.Kind { return "saga_start" }

// Kind implements trace.Body.
func (*Call) Kind() trace.Kind { return "saga_call" }

// Kind implements trace.Body.
func (*Held) Kind() trace.Kind { return "saga_held" }

// Kind implements trace.Body.
func (*Served) Kind() trace.Kind { return "saga_served" }

// Kind implements trace.Body.
func (*Heard) Kind() trace.Kind { return "saga_heard" }

// Kind implements trace.Body.
func (*Timeout) Kind() trace.Kind { return "saga_timeout" }

// Kind implements trace.Body.
func (*Journalled) Kind() trace.Kind { return "saga_journalled" }

// Kind implements trace.Body.
func (*Cancel) Kind() trace.Kind { return "saga_cancel" }

// Kind implements trace.Body.
func (*Ended) Kind() trace.Kind { return "saga_ended" }
