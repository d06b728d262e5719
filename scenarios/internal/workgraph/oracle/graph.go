package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

const maxItems = 256

type graph []trace.WorkItem

func (g graph) item(id trace.WorkItemID) *trace.WorkItem {
	for i := range g {
		if g[i].ID == id {
			return &g[i]
		}
	}
	return nil
}

// marked returns the least set that holds each item of which a rule is true, given the set.
func (g graph) marked(rule func(item *trace.WorkItem, set map[trace.WorkItemID]bool) bool) map[trace.WorkItemID]bool {
	set := map[trace.WorkItemID]bool{}
	for grown := true; grown; {
		grown = false
		for i := range g {
			if item := &g[i]; !set[item.ID] && rule(item, set) {
				set[item.ID], grown = true, true
			}
		}
	}
	return set
}

// dependents returns the changed items and all that come after them, in the graph's order.
func (g graph) dependents(changed func(*trace.WorkItem) bool) (ids []trace.WorkItemID) {
	reached := g.marked(func(item *trace.WorkItem, set map[trace.WorkItemID]bool) bool {
		return slices.ContainsFunc(item.After, func(before trace.WorkItemID) bool { return set[before] }) || changed(item)
	})
	for i := range g {
		if reached[g[i].ID] {
			ids = append(ids, g[i].ID)
		}
	}
	return ids
}

// users returns the items that use a resource, and all that come after them.
func (g graph) users(resource trace.WorkResource) []trace.WorkItemID {
	return g.dependents(func(item *trace.WorkItem) bool { return uses(item, resource) })
}

// flaws returns every reason for which a task must refuse the graph.
func (g graph) flaws(owner trace.WorkTaskID) (found []trace.Reason) {
	switch {
	case len(g) == 0:
		return []trace.Reason{malformed}
	case len(g) > maxItems:
		return []trace.Reason{tooManyItems}
	}
	note := func(reason trace.Reason, holds bool) {
		if holds {
			found = append(found, reason)
		}
	}
	for i := range g {
		item := &g[i]
		note(malformed, item.ID == "" || item.Operation == "" || item.Cost < 1)
		note(duplicateID, g.item(item.ID) != item)
		note(unknownItem, slices.ContainsFunc(item.After, func(before trace.WorkItemID) bool { return g.item(before) == nil }))
		for at, output := range item.Outputs {
			note(malformed, port(item, output.Name) != at)
		}
		for slot, input := range item.Inputs {
			note(malformed, (input.Literal == nil) == (input.From == nil))
			note(malformed, slices.ContainsFunc(item.Inputs[:slot], func(other trace.WorkInput) bool { return other.Name == input.Name }))
			if from := input.From; from != nil {
				source := g.item(from.Item)
				at := port(source, from.Output)
				note(foreignResult, from.Task != "" && from.Task != owner)
				note(undeclaredEdge, !slices.Contains(item.After, from.Item))
				note(unknownOutput, at < 0)
				note(typeMismatch, at >= 0 && source.Outputs[at].Type != input.Type)
			}
		}
	}
	runnable := g.marked(func(item *trace.WorkItem, set map[trace.WorkItemID]bool) bool {
		return !slices.ContainsFunc(item.After, func(before trace.WorkItemID) bool { return !set[before] })
	})
	note(cycle, found == nil && len(runnable) < len(g))
	return found
}

// port returns the place of a named output of an item, which may be nil, or else -1.
func port(item *trace.WorkItem, name string) int {
	if item == nil {
		return -1
	}
	return slices.IndexFunc(item.Outputs, func(p trace.WorkPort) bool { return p.Name == name })
}

func uses(item *trace.WorkItem, resource trace.WorkResource) bool {
	return slices.ContainsFunc(item.Uses, func(use trace.WorkUse) bool { return use.Resource == resource })
}

// hasEffect reports whether some item has an operation as its effect.
func (g graph) hasEffect(operation trace.Op) bool {
	return slices.ContainsFunc(g, func(item trace.WorkItem) bool { return item.Effect && item.Operation == operation })
}

// covers reports whether an item needs no resource and no effect beyond the graph's, and hides no effect.
func (g graph) covers(item *trace.WorkItem) bool {
	for _, use := range item.Uses {
		if !slices.ContainsFunc(g, func(other trace.WorkItem) bool { return uses(&other, use.Resource) }) {
			return false
		}
	}
	return item.Effect == g.hasEffect(item.Operation)
}
