package trace

// The events of this file come from the engine, whatever the scenario.

// Format is the version of the trace format.
const Format = 1

// Begin opens a trace, and says how to judge it.
type Begin struct {
	Format     int    `json:"format"`
	Scenario   string `json:"scenario"`
	Controller string `json:"controller"`
	// Keeps lists the records that the controller says it keeps.
	Keeps []Keeping `json:"keeps,omitempty"`
}

// A Keeping is a class of records that a controller may keep in its journal.
type Keeping string

// The classes of records on which some invariants rest.
const (
	KeepsAdmissions Keeping = "admissions" // an admission before a transition's first intent
	KeepsIntents    Keeping = "intents"    // an intent before each effect
	KeepsEndings    Keeping = "endings"    // the cause of closing, and a terminal receipt
)

// End closes a trace.
type End struct {
	Cause EndCause `json:"cause"`
}

// An EndCause says why the engine stopped.
type EndCause string

// The reasons for a run to end.
const (
	EndQuiet    EndCause = "quiet"    // nothing was left to happen
	EndDeadline EndCause = "deadline" // the calm period ran out
)

// What is the class of a message, or of another point at which a fault can strike.
type What string

// The classes of message.
const (
	Request What = "request"
	Reply   What = "reply"
	Notice  What = "notice"
)

// An Op is what a request asks for: an effect's verb, or one of the constants below.
type Op string

// The requests that are not effects.
const (
	OpReconcile Op = "reconcile"
	OpSeal      Op = "seal"
	OpLoad      Op = "load"
	OpAppend    Op = "append"
	OpSwap      Op = "swap"
	OpLineage   Op = "lineage"
)

// An OperationID is the identity under which an effect is asked for.
type OperationID string

// An Outcome is the gist of a reply.
type Outcome string

// The outcomes of a request.
const (
	Applied Outcome = "applied"
	Refused Outcome = "refused"
	Absent  Outcome = "absent"
	Unknown Outcome = "unknown"
	NotYet  Outcome = "not_yet"
)

// A Label is all that the network, fault rules and the trace see of a message.
// A reply carries the Op of its request.
type Label struct {
	What      What        `json:"what"`
	Op        Op          `json:"op"`
	Operation OperationID `json:"operation,omitempty"`
	Outcome   Outcome     `json:"outcome,omitempty"`
}

// A MessageID numbers the messages of a run from 1, in the order of sending.
type MessageID int32

// Send is a message leaving its sender, who is the event's actor.
type Send struct {
	Message MessageID `json:"message"`
	To      Actor     `json:"to"`
	Label
}

// Deliver is a message reaching the event's actor. A duplicate reaches it twice.
type Deliver struct {
	Message MessageID `json:"message"`
}

// Lost is a message that will not reach the event's actor.
type Lost struct {
	Message MessageID `json:"message"`
	Cause   Action    `json:"cause"`
}

// An Action is a kind of fault.
type Action string

// The faults that the engine carries out itself. Scenarios add their own.
const (
	Drop      Action = "drop"
	Delay     Action = "delay"
	Duplicate Action = "duplicate"
	Crash     Action = "crash"
	Pause     Action = "pause"
	Partition Action = "partition"
	Down      Action = "down"
	Skew      Action = "skew"
)

// Fault is a fault that really fired. Its actor is the process that it struck,
// or the sender of the message that it struck.
type Fault struct {
	Do      Action    `json:"do"`
	Message MessageID `json:"message,omitempty"`
	What    What      `json:"what,omitempty"`
	// For is how long the fault lasts, or how far it moves a clock.
	For Time `json:"for,omitempty"`
	// Field, How and With say what a bend changed, as sim.Bending does.
	Field string `json:"field,omitempty"`
	How   string `json:"how,omitempty"`
	With  string `json:"with,omitempty"`
}

// Restart is a crashed process starting again with no memory.
type Restart struct{}

// Replacement is a second process starting beside a paused one, for the same job.
type Replacement struct {
	Of Actor `json:"of"`
}

// Calm is the moment from which no fault fires, and every lasting one is over.
type Calm struct{}

// Kind implements Body.
func (*Begin) Kind() Kind { return "begin" }

// Kind implements Body.
func (*End) Kind() Kind { return "end" }

// Kind implements Body.
func (*Send) Kind() Kind { return "send" }

// Kind implements Body.
func (*Deliver) Kind() Kind { return "deliver" }

// Kind implements Body.
func (*Lost) Kind() Kind { return "lost" }

// Kind implements Body.
func (*Fault) Kind() Kind { return "fault" }

// Kind implements Body.
func (*Restart) Kind() Kind { return "restart" }

// Kind implements Body.
func (*Replacement) Kind() Kind { return "replacement" }

// Kind implements Body.
func (*Calm) Kind() Kind { return "calm" }
