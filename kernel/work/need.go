package work

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A Need is an item that could run but has no implementation. It has no
// invocation and no output, and costs nothing.
type Need struct {
	Task      TaskID        `json:"task"`
	Revision  int           `json:"revision"`
	Graph     kernel.Digest `json:"graph"`
	Item      ItemID        `json:"item"`
	Operation Operation     `json:"operation"`
	// Arguments are the actual inputs, each with its source.
	Arguments []Argument `json:"arguments,omitempty"`
}

// Digest covers everything in the need.
func (n *Need) Digest() kernel.Digest { return digestOf("need", n) }

// An Acquirer meets needs. It is a protocol within the task's own: it decides from
// the view, and journals records of its own types, which the task passes over.
type Acquirer interface {
	// Acquire returns how a journalled need ended, or else nil and the next step towards that.
	Acquire(view *kernel.View, need *Need) (*Acquisition, kernel.Step)
}

// An Acquisition is an admitted implementation, or the reason why there is none.
type Acquisition struct {
	Implementation Implementation
	Refusal        kernel.Reason
}

// An Installation adds an implementation to the catalogue of one task.
type Installation struct {
	Need      kernel.Digest `json:"need"`
	Operation Operation     `json:"operation"`
	Implementation
}

// acquire journals an item's need, and then has it met, if anyone can.
func (p *protocol) acquire(view *kernel.View, item *Item) (kernel.Step, bool) {
	l := &p.ledger
	need := l.items[item.ID].need
	if need == nil {
		return fold.Write(NeedRecord, Need{
			Task: p.Task, Revision: l.revision.Number, Graph: l.graph.Digest(),
			Item: item.ID, Operation: item.Operation, Arguments: l.resolve(item),
		}), true
	}
	if p.Acquirer == nil {
		return kernel.Step{}, false
	}
	acquired, next := p.Acquirer.Acquire(view, need)
	switch {
	case acquired == nil:
		return next, true
	case acquired.Refusal != "":
		return fold.Write(FailureRecord, Failure{Item: item.ID, Reason: acquired.Refusal}), true
	}
	return fold.Write(InstallRecord, Installation{Need: need.Digest(), Operation: need.Operation, Implementation: acquired.Implementation}), true
}

func (p *protocol) implementation(operation Operation) (Implementation, bool) {
	if installed, ok := p.ledger.installed[operation]; ok {
		return installed, true
	}
	listed, ok := p.Catalogue[operation]
	return listed, ok
}
