package work

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A State is where an item stands.
type State string

// The states of an item.
const (
	Done     State = "done"
	Failed   State = "failed"  // until a change reaches it
	Paused   State = "paused"  // an essential resource is lost
	Waiting  State = "waiting" // for an item that comes before it
	InNeed   State = "needs_capability"
	Unfunded State = "over_budget" // an attempt would cost more than is left
	ready    State = "ready"
)

func (p *protocol) state(item *Item) State {
	l := &p.ledger
	so := l.items[item.ID]
	_, implemented := p.implementation(item.Operation)
	switch {
	case so.result != nil:
		return Done
	case so.failure != nil && (!so.failure.Passing || so.failures > p.Limits.Retries):
		return Failed
	case slices.ContainsFunc(item.Uses, func(use Use) bool { return use.Essential && slices.Contains(l.lost, use.Resource) }):
		return Paused
	case slices.ContainsFunc(item.After, func(before ItemID) bool { return l.items[before].result == nil }):
		return Waiting
	case !implemented:
		return InNeed
	case item.Cost > p.Limits.Budget-l.spent:
		return Unfunded
	}
	return ready
}

// schedule returns the step for the first item that can go on, if any can.
func (p *protocol) schedule(view *kernel.View) (kernel.Step, bool) {
	items := p.ledger.graph.Items
	for i := range items {
		switch item := &items[i]; p.state(item) {
		case ready:
			return fold.Write(InvocationRecord, p.invoke(item)), true
		case InNeed:
			if step, found := p.acquire(view, item); found {
				return step, true
			}
		default:
		}
	}
	return kernel.Step{}, false
}

func (p *protocol) invoke(item *Item) Invocation {
	l := &p.ledger
	invocation := Invocation{
		ID:   InvocationID(fmt.Sprintf("%s/%s/%d", p.Task, item.ID, l.attempts+1)),
		Task: p.Task, Revision: l.revision.Number, Item: item.ID, Operation: item.Operation,
		Arguments: l.resolve(item), Outputs: item.Outputs, Cost: item.Cost,
	}
	invocation.Implementation, _ = p.implementation(item.Operation)
	for _, use := range item.Uses {
		if slices.Contains(l.lost, use.Resource) {
			invocation.Lost = append(invocation.Lost, use.Resource)
		} else {
			invocation.Uses = append(invocation.Uses, use.Resource)
		}
	}
	return invocation
}
