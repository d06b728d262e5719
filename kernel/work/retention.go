package work

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// retain recomputes the changed items, and holds each result that the change
// wants retained against the journal.
func (p *protocol) retain(change *Change) kernel.Step {
	l := &p.ledger
	graph := l.graph
	if change.Graph != nil {
		graph = *change.Graph
		if refusal := p.checkSuccessor(graph); refusal != nil {
			return change.refuse(refusal)
		}
	}
	for _, id := range change.Redo {
		if _, known := graph.Item(id); !known {
			return change.refuse(refuse(UnknownItem, id))
		}
	}
	recompute := graph.Dependents(func(item *Item) bool {
		before, _ := l.graph.Item(item.ID)
		return slices.Contains(change.Redo, item.ID) || item != before && kernel.Encode(item) != kernel.Encode(before)
	})
	if recompute == nil && len(graph.Items) == len(l.graph.Items) {
		return change.refuse(refuse(NothingChanged))
	}
	for _, claim := range change.Retain {
		if reason := p.checkRetained(claim, graph, recompute); reason != "" {
			return change.refuse(refuse(reason, claim.Item))
		}
	}
	return p.revise(change, Revision{Graph: change.Graph, Recompute: recompute})
}

func (p *protocol) checkRetained(claim Result, graph Graph, recompute []ItemID) kernel.Reason {
	record := p.ledger.items[claim.Item].result
	_, remains := graph.Item(claim.Item)
	switch {
	case claim.Task != p.Task:
		return ForeignResult
	case record == nil || record.Provenance != claim.Provenance || !slices.Equal(record.Outputs, claim.Outputs):
		return RecordMismatch
	case !remains || slices.Contains(recompute, claim.Item):
		return NotRetainable
	}
	return ""
}

// checkSuccessor refuses a graph that is invalid, reaches beyond revision 0, or
// gets around the rules for amending a problem.
func (p *protocol) checkSuccessor(graph Graph) *Refusal {
	if refusal := graph.Validate(p.Task); refusal != nil {
		return refusal
	}
	if beyond := graph.ids(func(item *Item) bool { return !p.Graph.covers(item) }); beyond != nil {
		return refuse(ScopeWidened, beyond...)
	}
	edited := p.ledger.graph.ids(func(before *Item) bool {
		_, problem := before.problem()
		after, remains := graph.Item(before.ID)
		if !remains {
			return problem != Value{}
		}
		_, next := after.problem()
		return problem != next
	})
	if edited != nil {
		return refuse(ProblemEdited, edited...)
	}
	return nil
}

// covers reports whether the graph already has an item's resources and its effect.
// An operation that is an effect here stays one.
func (g Graph) covers(item *Item) bool {
	for _, use := range item.Uses {
		if !slices.ContainsFunc(g.Items, func(other Item) bool { return other.uses(use.Resource) }) {
			return false
		}
	}
	return item.Effect == slices.ContainsFunc(g.Items, func(other Item) bool { return other.Effect && other.Operation == item.Operation })
}
