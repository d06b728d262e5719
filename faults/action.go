// Package faults says what goes wrong in a run: rules, named schedules and random
// schedules. One grammar of rules serves study files, the search and saved
// failures. It drives the engine of package sim, and knows no controller.
package faults

import (
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The faults that fixtures carry out, beside those of the engine.
const (
	Blind   trace.Action = "blind"
	Rotate  trace.Action = "rotate"
	Revoke  trace.Action = "revoke"
	Expire  trace.Action = "expire"
	Forge   trace.Action = "forge"
	Prolong trace.Action = "prolong"
	Lose    trace.Action = "lose"

	Withdraw trace.Action = "withdraw"
)

// The faults of plans and inventories, and the points that they strike.
const (
	Error  trace.Action = "error"
	Edit   trace.Action = "edit"
	Replay trace.Action = "replay"
	Rival  trace.Action = "rival"

	Content   trace.What = "content"
	Approval  trace.What = "approval"
	Promotion trace.What = "promotion"
)

// The points at which a fault can strike, beside messages.
const (
	Decision trace.What = "decision"
	Mandate  trace.What = "mandate"
	Job      trace.What = "job"
)

// The faults of a capability's services, and the points that they strike.
const (
	Corrupt    trace.Action = "corrupt"
	Truncate   trace.Action = "truncate"
	Substitute trace.Action = "substitute"
	Twin       trace.Action = "twin"
	Age        trace.Action = "age"

	Record   trace.What = "record"   // memory is searched, and has a record of the key
	Artifact trace.What = "artifact" // memory is read; the op is the trial that the bytes are for
	Module   trace.What = "module"   // a generator or an author writes one
	Review   trace.What = "review"
)

// The faults of real services, and the points that they strike. Each point is an
// owner's, and its subject is the saga that called.
const (
	Fail     trace.Action = "fail"
	Stale    trace.Action = "stale"
	Jam      trace.Action = "jam"
	Cancel   trace.Action = "cancel"
	Refuse   trace.Action = "refuse"
	Hold     trace.Action = "hold"
	Throttle trace.Action = "throttle"
	Forget   trace.Action = "forget"

	Call   trace.What = "call"   // any call arrives
	Step   trace.What = "step"   // a step that has had no effect is about to have one
	Undo   trace.What = "undo"   // an undo is about to be carried out
	Effect trace.What = "effect" // an effect has been made, or undone, and is not yet answered
	Key    trace.What = "key"    // an effect has been made under a key that an outage can outlast
	Lookup trace.What = "lookup" // a lookup is of an effect young enough to be missed
)

// What a held call can wait for.
const (
	UntilNext   sim.Event = "next"   // its saga's next call about that step has been served
	UntilUndo   sim.Event = "undo"   // an undo or a seal of that step has
	UntilEnding sim.Event = "ending" // its saga has ended
)

// A target is the class of thing that an action strikes.
type target uint8

const (
	aMessage     target = iota
	aCoordinator        // a volatile process, at a time or when a message sets it off
	anOwner             // a durable process, likewise
	aPoint              // something that a fixture offers up with sim.Context.Fault
	aValue              // something that it offers with sim.Bend
)

// An action is one kind of fault, with how rules may use it.
type action struct {
	name   trace.Action
	target target
	// points lists the values of "what" for an action that strikes points.
	points []trace.What
	// lasts says that the action needs a length.
	lasts bool
	// summary is the line that `morphsim list` shows.
	summary string
}

var actions = []action{
	{name: trace.Drop, target: aMessage, summary: "the message is lost"},
	{name: trace.Delay, target: aMessage, lasts: true, summary: "the message arrives late, perhaps behind later ones"},
	{name: trace.Duplicate, target: aMessage, summary: "a copy of the message arrives too"},
	{name: trace.Crash, target: aCoordinator, summary: "a coordinator loses its memory and the message, then restarts"},
	{name: trace.Pause, target: aCoordinator, lasts: true, summary: "a coordinator stalls, and wakes beside its replacement"},
	{name: trace.Partition, target: aCoordinator, lasts: true, summary: "nothing reaches or leaves a process"},
	{name: trace.Down, target: anOwner, lasts: true, summary: "nothing reaches an owner or the store"},
	{name: Blind, target: anOwner, lasts: true, summary: "an owner acts, but answers unknown when asked about an identity"},
	{name: trace.Skew, target: anOwner, summary: "a clock runs ahead or behind, within the declared bound"},
	{name: Rotate, target: anOwner, summary: "an owner moves to a new epoch, and refuses plans made for the old one"},
	{name: Lose, target: anOwner, summary: "an owner's next resource dies, such as the player's audio sink"},
	{name: Revoke, target: aCoordinator, summary: "a coordinator's mandate is revoked"},
	{name: Withdraw, target: aCoordinator, summary: "a transition is told to retire, whether or not it has won"},
	{name: Expire, target: aPoint, points: []trace.What{Mandate, Decision}, lasts: true, summary: "a grant is signed with a short life"},
	{name: Forge, target: aPoint, points: []trace.What{Mandate, Decision}, summary: "a grant bears a trusted issuer's name and another's signature"},
	{name: Prolong, target: aPoint, points: []trace.What{Job}, lasts: true, summary: "a job runs long"},
	{name: Error, target: anOwner, lasts: true, summary: "an owner, a plan's store, or the file system under an inventory, gives errors"},
	{name: Edit, target: aPoint, points: []trace.What{Content}, summary: "content changes just after a check, or in the middle of a walk"},
	{name: Replay, target: aPoint, points: []trace.What{Approval}, summary: "a gate is sent approvals that were not given for its candidate"},
	{name: Rival, target: aPoint, points: []trace.What{Promotion}, summary: "a second writer races a gate for the accepted pointer"},
	{name: Corrupt, target: aPoint, points: []trace.What{Artifact, Module}, summary: "memory serves a flipped bit, or a new module is wrong on one input"},
	{name: Truncate, target: aPoint, points: []trace.What{Artifact, Review}, summary: "a module's bytes, or a review's budget, are one byte short"},
	{name: Substitute, target: aPoint, points: []trace.What{Artifact, Record, Review}, summary: "another module takes the place of the one served, recorded or reviewed"},
	{name: Twin, target: aPoint, points: []trace.What{Record}, summary: "memory gains a second record of the same key"},
	{name: Age, target: aPoint, points: []trace.What{Record}, summary: "a record of memory expires"},
	{name: Fail, target: aPoint, points: []trace.What{Call, Effect}, summary: "the reply is an error, before the effect or after it"},
	{name: Stale, target: aPoint, points: []trace.What{Lookup}, summary: "a lookup misses an effect, within the declared age"},
	{name: Jam, target: aPoint, points: []trace.What{Undo}, lasts: true, summary: "an undo gets errors for a while"},
	{name: Cancel, target: aCoordinator, summary: "a saga is told to stop and undo, which may come too late"},
	{name: Refuse, target: aPoint, points: []trace.What{Step}, summary: "a step that has had no effect is turned down for good"},
	{name: Hold, target: aPoint, points: []trace.What{Call}, summary: "a request arrives only after some event, or at the last moment allowed"},
	{name: Throttle, target: aPoint, points: []trace.What{Call}, lasts: true, summary: "the reply is \"too many requests\", with a time to wait"},
	{name: Forget, target: aPoint, points: []trace.What{Key}, summary: "an owner makes an effect, and does not answer that saga until the key's life is over"},
	{name: Bend, target: aValue, summary: "one field of a value is made wrong, before it is signed or sent"},
}

func actionNamed(name trace.Action) (*action, bool) {
	for i := range actions {
		if actions[i].name == name {
			return &actions[i], true
		}
	}
	return nil, false
}

// Actions lists every kind of fault.
func Actions() []trace.Action {
	names := make([]trace.Action, len(actions))
	for i, a := range actions {
		names[i] = a.name
	}
	return names
}

// Summary says in a line what a kind of fault does.
func Summary(name trace.Action) string {
	if a, ok := actionNamed(name); ok {
		return a.summary
	}
	return ""
}
