package work

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// An ItemID names an item within its task.
type ItemID string

// An Operation names the function that an item computes or the effect that it has.
type Operation string

// A Resource is something outside the task that an item reads or drives.
type Resource string

// A Graph is the work of one revision. Of the items that can run, the one
// listed first runs first.
type Graph struct {
	Items []Item `json:"items"`
}

// An Item is one typed piece of work.
type Item struct {
	ID        ItemID    `json:"id"`
	Operation Operation `json:"operation"`
	// Inputs are the item's slots. An implementation gets them in this order.
	Inputs  []Input `json:"inputs,omitempty"`
	Outputs []Port  `json:"outputs,omitempty"`
	// After declares the item's edges. It must list every item that an input is bound to.
	After []ItemID `json:"after,omitempty"`
	Uses  []Use    `json:"uses,omitempty"`
	// Cost is charged to the task's budget for each attempt.
	Cost int64 `json:"cost"`
	// Effect marks an item that changes the world, and so needs an approval of its own.
	Effect bool `json:"effect,omitempty"`
}

// A Port is a named, typed input or output.
type Port struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// An Input is a literal or a binding: exactly one of the two is set.
type Input struct {
	Port
	Literal *string  `json:"literal,omitempty"`
	From    *Binding `json:"from,omitempty"`
}

// A Binding names an output of another item.
type Binding struct {
	// Task owns the result. Empty means the graph's own task, and no other is accepted.
	Task   TaskID `json:"task,omitempty"`
	Item   ItemID `json:"item"`
	Output string `json:"output"`
}

// A Use is an item's dependence on a resource. If the resource is lost the item
// runs again without it or, if it is essential, stays paused.
type Use struct {
	Resource  Resource `json:"resource"`
	Essential bool     `json:"essential,omitempty"`
}

// Literal returns an input that holds a value.
func Literal(name string, value Value) Input {
	return Input{Port: Port{Name: name, Type: value.Type}, Literal: &value.Data}
}

// Bound returns an input that is bound to an output of another item.
func Bound(name string, of Type, item ItemID, output string) Input {
	return Input{Port: Port{Name: name, Type: of}, From: &Binding{Item: item, Output: output}}
}

// Digest covers everything in the graph.
func (g Graph) Digest() kernel.Digest { return digestOf("graph", g) }

// Item finds an item by its id.
func (g Graph) Item(id ItemID) (*Item, bool) {
	for i := range g.Items {
		if g.Items[i].ID == id {
			return &g.Items[i], true
		}
	}
	return nil, false
}

// Dependents returns the items that changed selects and all that come after
// them, directly or not, in the graph's order.
func (g Graph) Dependents(changed func(*Item) bool) []ItemID {
	var seeds []ItemID
	for i := range g.Items {
		if changed(&g.Items[i]) {
			seeds = append(seeds, g.Items[i].ID)
		}
	}
	reached, successors := make(map[ItemID]bool), g.successors()
	for len(seeds) > 0 {
		id := seeds[0]
		if seeds = seeds[1:]; !reached[id] {
			reached[id] = true
			seeds = append(seeds, successors[id]...)
		}
	}
	return g.ids(func(item *Item) bool { return reached[item.ID] })
}

func (g Graph) successors() map[ItemID][]ItemID {
	successors := make(map[ItemID][]ItemID, len(g.Items))
	for _, item := range g.Items {
		for _, before := range item.After {
			successors[before] = append(successors[before], item.ID)
		}
	}
	return successors
}

func (g Graph) ids(selects func(*Item) bool) []ItemID {
	var ids []ItemID
	for i := range g.Items {
		if selects(&g.Items[i]) {
			ids = append(ids, g.Items[i].ID)
		}
	}
	return ids
}

func (i *Item) output(name string) int {
	return slices.IndexFunc(i.Outputs, func(port Port) bool { return port.Name == name })
}

func (i *Item) uses(resource Resource) bool {
	return slices.ContainsFunc(i.Uses, func(use Use) bool { return use.Resource == resource })
}
