package work

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// ChangeSignal is the type of the signal that carries a Change.
const ChangeSignal kernel.SignalType = "change"

// A ChangeID names a change within its task. Each gets one verdict, however often it is sent.
type ChangeID string

// A Way is a kind of change.
type Way string

// The ways in which a task can be asked to change. A missing capability is found
// by the task itself: see Acquirer.
const (
	Amendment    Way = "amendment"    // a wish changes a problem, by way of the adviser
	Validation   Way = "validation"   // an answer is checked, and nothing changes
	Continuation Way = "continuation" // the work goes on without a lost resource
	Retention    Way = "retained"     // some items are recomputed beside retained results
)

// A Change is a request to a running task.
type Change struct {
	ID  ChangeID `json:"id"`
	Way Way      `json:"way"`
	// Cause is the observation behind it. That of a Continuation has the lost resource as its Name.
	Cause kernel.Observation `json:"cause"`

	// Item, for an Amendment or a Validation, has a problem as a literal, and an answer as an output.
	Item ItemID `json:"item,omitempty"`
	Wish string `json:"wish,omitempty"`
	// Answer is the invocation whose result to validate. Empty is the item's standing one.
	Answer InvocationID `json:"answer,omitempty"`

	// A Retention recomputes the items of Redo, those in which Graph differs, and all
	// that come after them. With no Graph it stays within the revision.
	Graph *Graph   `json:"graph,omitempty"`
	Redo  []ItemID `json:"redo,omitempty"`
	// Retain lists results that must be kept, exactly as a Report gave them.
	Retain []Result `json:"retain,omitempty"`
}

// Signal returns the signal that asks for the change.
func (c *Change) Signal() kernel.Signal {
	return kernel.Signal{Type: ChangeSignal, Data: kernel.Encode(c)}
}

// asked returns the changes that have no verdict yet, in the order in which they came.
func (p *protocol) asked(view *kernel.View) (open []*Change) {
	for _, signal := range view.Signals()[len(p.changes):] {
		p.changes = append(p.changes, p.inbox.change(signal))
	}
	for _, change := range p.changes {
		if change.ID != "" && !slices.ContainsFunc(p.ledger.verdicts, func(v Verdict) bool { return v.Change == change.ID }) {
			open = append(open, change)
		}
	}
	return open
}

// An inbox outlives a crash, and spares decoding a signal that is sent again.
type inbox struct {
	signals []kernel.Signal
	changes []*Change // one for each signal
}

// change returns what a signal asks for. That has no ID if the signal is of another type.
func (i *inbox) change(signal kernel.Signal) *Change {
	if at := slices.Index(i.signals, signal); at >= 0 {
		return i.changes[at]
	}
	var change Change
	if signal.Type == ChangeSignal {
		var err error
		if change, err = kernel.Decode[Change](signal.Data); err != nil || change.ID == "" {
			change = Change{ID: ChangeID(signal.Data.Digest().String())} // it has no Way, and so is refused
		}
	}
	i.signals, i.changes = append(i.signals, signal), append(i.changes, &change)
	return &change
}

func (p *protocol) consider(view *kernel.View, change *Change) kernel.Step {
	if change.Cause.Name == "" && change.Way != Validation {
		return change.refuse(refuse(Malformed, "cause"))
	}
	switch change.Way {
	case Amendment:
		return p.amend(view, change)
	case Validation:
		return p.validate(change)
	case Continuation:
		return p.continueWithout(view, change)
	case Retention:
		return p.retain(change)
	}
	return change.refuse(refuse(Malformed, "way"))
}

func (c *Change) refuse(refusal *Refusal) kernel.Step {
	return fold.Write(VerdictRecord, Verdict{Change: c.ID, Way: c.Way, Refusal: refusal})
}

// revise journals an accepted change, if the task has a revision left for it.
func (p *protocol) revise(change *Change, revision Revision) kernel.Step {
	revision.Format, revision.Number, revision.Parent = Format, p.ledger.revision.Number, p.ledger.parent
	revision.Change, revision.Way, revision.Cause = change.ID, change.Way, change.Cause
	if revision.Graph != nil || revision.Lost != "" {
		revision.Number++
	}
	if revision.Number > p.Limits.Revisions {
		return change.refuse(refuse(TooManyRevisions))
	}
	return fold.Write(RevisionRecord, revision)
}
