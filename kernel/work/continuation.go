package work

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// continueWithout recomputes what depends on a lost resource. The observation says
// only what to recompute: each effect among it needs a new approval.
func (p *protocol) continueWithout(view *kernel.View, change *Change) kernel.Step {
	affected, refusal := p.loss(change.Cause, view.Now)
	if refusal != nil {
		return change.refuse(refusal)
	}
	return p.revise(change, Revision{Lost: Resource(change.Cause.Name), Recompute: affected})
}

// loss returns the items that a fresh observation of a loss affects.
func (p *protocol) loss(observed kernel.Observation, now kernel.Time) ([]ItemID, *Refusal) {
	resource := Resource(observed.Name)
	affected := p.ledger.graph.Dependents(func(item *Item) bool { return item.uses(resource) })
	var reason kernel.Reason
	switch {
	case observed.At < now-p.Limits.MaxAge, observed.At > now+2*p.Trust.SkewBound:
		reason = kernel.StaleObservation
	case affected == nil:
		reason = kernel.UnknownResource
	case slices.Contains(p.ledger.lost, resource):
		reason = NothingChanged
	default:
		return affected, nil
	}
	return nil, &Refusal{Reason: reason, Names: []string{observed.Name}}
}

// affectedByLoss reports whether a loss that waits for its verdict affects an item.
func (p *protocol) affectedByLoss(view *kernel.View, item ItemID) bool {
	return slices.ContainsFunc(p.asked(view), func(change *Change) bool {
		if change.Way != Continuation {
			return false
		}
		affected, _ := p.loss(change.Cause, view.Now)
		return slices.Contains(affected, item)
	})
}
