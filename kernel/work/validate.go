package work

import (
	"slices"
	"unicode/utf8"

	"github.com/morphsim/morphsim/kernel"
)

// The limits of a graph.
const (
	MaxItems = 256
	// MaxPorts bounds each of an item's inputs, outputs, edges and resources.
	MaxPorts = 256
	// MaxValueBytes bounds a literal and an output.
	MaxValueBytes = 1 << 20
)

// Validate refuses a graph that the named task could not run, and names the items at fault.
func (g Graph) Validate(task TaskID) *Refusal {
	if len(g.Items) > MaxItems {
		return refuse(TooManyItems)
	}
	if len(g.Items) == 0 {
		return refuse(Malformed, "items")
	}
	items := make(map[ItemID]*Item, len(g.Items))
	for i := range g.Items {
		item := &g.Items[i]
		if !item.wellFormed() {
			return refuse(Malformed, item.ID)
		}
		if items[item.ID] != nil {
			return refuse(DuplicateID, item.ID)
		}
		items[item.ID] = item
	}
	for i := range g.Items {
		if refusal := g.Items[i].checkEdges(task, items); refusal != nil {
			return refusal
		}
	}
	if stuck := g.unordered(); stuck != nil {
		return refuse(Cycle, stuck...)
	}
	return nil
}

func (i *Item) wellFormed() bool {
	if i.ID == "" || i.Operation == "" || i.Cost < 1 || max(len(i.Inputs), len(i.Outputs), len(i.After), len(i.Uses)) > MaxPorts {
		return false
	}
	inputs := make([]Port, len(i.Inputs))
	for slot, input := range i.Inputs {
		if (input.Literal == nil) == (input.From == nil) || input.Literal != nil && !fits(*input.Literal) {
			return false
		}
		inputs[slot] = input.Port
	}
	return distinctPorts(inputs) && distinctPorts(i.Outputs)
}

func distinctPorts(ports []Port) bool {
	for i, port := range ports {
		repeated := slices.ContainsFunc(ports[:i], func(other Port) bool { return other.Name == port.Name })
		if repeated || port.Name == "" || port.Type == "" {
			return false
		}
	}
	return true
}

func (i *Item) checkEdges(task TaskID, items map[ItemID]*Item) *Refusal {
	for _, before := range i.After {
		if items[before] == nil {
			return refuse(UnknownItem, i.ID, before)
		}
	}
	for _, input := range i.Inputs {
		if input.From == nil {
			continue
		}
		if reason := i.checkBinding(input, task, items[input.From.Item]); reason != "" {
			return refuse(reason, i.ID, input.From.Item)
		}
	}
	return nil
}

func (i *Item) checkBinding(input Input, task TaskID, source *Item) kernel.Reason {
	switch from := input.From; {
	case from.Task != "" && from.Task != task:
		return ForeignResult
	case !slices.Contains(i.After, from.Item):
		return UndeclaredEdge
	case source.output(from.Output) < 0:
		return UnknownOutput
	case source.Outputs[source.output(from.Output)].Type != input.Type:
		return TypeMismatch
	}
	return ""
}

// unordered returns the items that are on a cycle or after one.
func (g Graph) unordered() []ItemID {
	waiting := make(map[ItemID]int, len(g.Items))
	for _, item := range g.Items {
		waiting[item.ID] = len(item.After)
	}
	successors := g.successors()
	for ready := g.ids(func(item *Item) bool { return len(item.After) == 0 }); len(ready) > 0; ready = ready[1:] {
		for _, next := range successors[ready[0]] {
			if waiting[next]--; waiting[next] == 0 {
				ready = append(ready, next)
			}
		}
	}
	return g.ids(func(item *Item) bool { return waiting[item.ID] > 0 })
}

// fits reports whether data would come back from the journal as it went in.
func fits(data string) bool { return len(data) <= MaxValueBytes && utf8.ValidString(data) }
