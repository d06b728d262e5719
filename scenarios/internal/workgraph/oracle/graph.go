package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

const maxItems, maxPorts, maxValueBytes = 256, 256, 1 << 20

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
func (g graph) flaws(owner trace.WorkTaskID) []objection {
	var r ruling
	if r.object(len(g) == 0, malformed, soundRevision, "items") || r.object(len(g) > maxItems, tooManyItems, soundRevision) {
		return r.objections
	}
	for i := range g {
		item, id := &g[i], string(g[i].ID)
		r.object(!wellFormed(item), malformed, soundRevision, id)
		r.object(g.item(item.ID) != item, duplicateID, soundRevision, id)
		for _, before := range item.After {
			r.object(g.item(before) == nil, unknownItem, soundRevision, id, string(before))
		}
		for _, input := range item.Inputs {
			if from := input.From; from != nil {
				source := g.item(from.Item)
				at, names := port(source, from.Output), []string{id, string(from.Item)}
				r.object(from.Task != "" && from.Task != owner, foreignResult, soundRevision, names...)
				r.object(!slices.Contains(item.After, from.Item), undeclaredEdge, soundRevision, names...)
				r.object(at < 0, unknownOutput, soundRevision, names...)
				r.object(at >= 0 && source.Outputs[at].Type != input.Type, typeMismatch, soundRevision, names...)
			}
		}
	}
	if r.objections != nil {
		return r.objections
	}
	runnable := g.marked(func(item *trace.WorkItem, set map[trace.WorkItemID]bool) bool {
		return !slices.ContainsFunc(item.After, func(before trace.WorkItemID) bool { return !set[before] })
	})
	for i := range g {
		r.object(!runnable[g[i].ID], cycle, soundRevision, string(g[i].ID))
	}
	return r.objections
}

func wellFormed(item *trace.WorkItem) bool {
	for _, count := range []int{len(item.Inputs), len(item.Outputs), len(item.After), len(item.Uses)} {
		if count > maxPorts {
			return false
		}
	}
	for at, output := range item.Outputs {
		if output.Name == "" || output.Type == "" || port(item, output.Name) != at {
			return false
		}
	}
	for slot, input := range item.Inputs {
		first := slices.IndexFunc(item.Inputs, func(other trace.WorkInput) bool { return other.Name == input.Name })
		literal := input.From == nil && input.Literal != nil && len(*input.Literal) <= maxValueBytes
		bound := input.From != nil && input.Literal == nil
		if input.Name == "" || input.Type == "" || first != slot || !literal && !bound {
			return false
		}
	}
	return item.ID != "" && item.Operation != "" && item.Cost > 0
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
