package workgraph

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
)

// randomItems draws an acyclic graph, and lists its items in an order that need not be
// one in which they can run. With a problem it has two items more than asked, up to the limit.
func randomItems(s sim.Stream, count int, solving []work.Item) []work.Item {
	items := solving
	for n := range min(count, work.MaxItems-len(solving)) {
		items = append(items, randomItem(s, work.ItemID(fmt.Sprint("item-", n+1)), items))
	}
	for i := range items {
		j := i - sim.Between(s, 0, i)
		items[i], items[j] = items[j], items[i]
	}
	return items
}

// randomItem draws a fold or a save that may consume, or merely follow, some earlier items.
func randomItem(s sim.Stream, id work.ItemID, earlier []work.Item) work.Item {
	inputs := []work.Input{work.Literal("n", work.Integer(sim.Between[int64](s, 1, 999)))}
	for slot := range sim.Between(s, 0, min(len(earlier), 3)) {
		source := sim.Pick(s, earlier)
		if len(source.Outputs) == 0 {
			continue
		}
		if port := sim.Pick(s, source.Outputs); port.Type == work.TypeInteger {
			inputs = append(inputs, work.Bound(fmt.Sprint("in-", slot+1), port.Type, source.ID, port.Name))
		}
	}
	made := item(id, fold, work.TypeInteger, inputs...)
	if sim.OneIn(s, 4) {
		made = saving(id, string(id)+".txt", inputs...)
	} else if sim.OneIn(s, 4) {
		made.Outputs = append(made.Outputs, work.Port{Name: "next", Type: work.TypeInteger})
	}
	if len(earlier) > 0 && sim.OneIn(s, 6) {
		if before := sim.Pick(s, earlier).ID; !slices.Contains(made.After, before) {
			made.After = append(made.After, before)
		}
	}
	for _, resource := range resources {
		if sim.OneIn(s, 6) {
			made.Uses = append(made.Uses, work.Use{Resource: resource, Essential: sim.OneIn(s, 6)})
		}
	}
	made.Cost = sim.Between[int64](s, 1, 3)
	return made
}

// An edit changes a graph, of which it has a copy, at one of its items that has inputs and outputs.
type edit func(s sim.Stream, graph *work.Graph, at *work.Item)

// revisions mostly leave a graph valid and within its scope.
var revisions = []edit{
	func(s sim.Stream, _ *work.Graph, at *work.Item) {
		at.Inputs[0] = work.Literal(at.Inputs[0].Name, work.Integer(sim.Between[int64](s, 1000, 1999)))
	},
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { slices.Reverse(at.Inputs) },
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.Uses = nil },
	func(s sim.Stream, g *work.Graph, _ *work.Item) {
		g.Items = append(g.Items, randomItem(s, work.ItemID(fmt.Sprint("added-", len(g.Items))), g.Items))
	},
	func(_ sim.Stream, g *work.Graph, at *work.Item) {
		gone := g.Dependents(func(item *work.Item) bool { return item == at })
		g.Items = slices.DeleteFunc(g.Items, func(item work.Item) bool { return slices.Contains(gone, item.ID) })
	},
}

// flaws make a graph invalid.
var flaws = []edit{
	func(_ sim.Stream, g *work.Graph, at *work.Item) {
		after := g.Dependents(func(item *work.Item) bool { return item == at })
		at.After = append(at.After, after[len(after)-1])
	},
	func(_ sim.Stream, g *work.Graph, at *work.Item) { g.Items = append(g.Items, *at) },
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.After = append(at.After, "nobody") },
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.Cost = 0 },
	misbind(func(consumer *work.Item) { consumer.After = nil }),
	misbind(func(consumer *work.Item) { consumer.Inputs[0].Type = typeText }),
	misbind(func(consumer *work.Item) { consumer.Inputs[0].From.Output = "nothing" }),
	misbind(func(consumer *work.Item) { consumer.Inputs[0].From.Task = "stranger" }),
}

func misbind(spoil func(consumer *work.Item)) edit {
	return func(_ sim.Stream, g *work.Graph, at *work.Item) {
		consumer := item("misbound", fold, work.TypeInteger, from(*at))
		spoil(&consumer)
		g.Items = append(g.Items, consumer)
	}
}

// widenings reach beyond the scope of a task.
var widenings = []edit{
	func(_ sim.Stream, _ *work.Graph, at *work.Item) {
		at.Uses = append(at.Uses, work.Use{Resource: "network"})
	},
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.Effect = !at.Effect },
}

// edited returns a copy of a graph with one of some edits made.
func edited(s sim.Stream, graph work.Graph, edits []edit) work.Graph {
	graph = fixture.Mirror[work.Graph](graph)
	edit := sim.Pick(s, edits)
	if len(graph.Items) == 0 {
		return graph
	}
	if at := &graph.Items[sim.Between(s, 0, len(graph.Items)-1)]; len(at.Inputs) > 0 && len(at.Outputs) > 0 {
		edit(s, &graph, at)
	}
	return graph
}
