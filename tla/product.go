package tla

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/eval"
)

// A product is the graph of states joined with a tableau. Its nodes are numbered breadth first.
type product struct {
	search *search
	graph
	states  []node        // of each node, in the search
	due     []obligations // of each node
	parents []node
	steps   []uint32 // of each edge, in the search's graph

	conditions []condition
	inside     bitset // the component that is being judged
}

// A condition asks that some edges be taken again and again, if nodes that enable it
// are the only ones that recur or, for a strong one, if any of them does.
type condition struct {
	strong  bool
	enabled func(node) bool
	taken   func(edge int) bool
}

// productNodeBytes is about what a node takes, in the product and in the search for its components.
const productNodeBytes = 64

func (p *product) fairness(strong bool, t truth) condition {
	return condition{
		strong:  strong,
		enabled: func(n node) bool { return t.nodes.has(int(p.states[n])) },
		taken:   func(edge int) bool { return t.edges.has(int(p.steps[edge])) },
	}
}

func (p *product) build(t *tableau, truths []truth) {
	s, g := p.search, p.search.graph
	// The nodes of one state are a list, from first through next.
	first, next := slices.Repeat([]node{noNode}, g.size()), []node{}
	nodeOf := func(state node, due obligations, parent node) node {
		for n := first[state]; n != noNode; n = next[n] {
			if p.due[n] == due {
				return n
			}
		}
		s.take(productNodeBytes)
		p.states, p.due, p.parents = append(p.states, state), append(p.due, due), append(p.parents, parent)
		next, first[state] = append(next, first[state]), node(len(next))
		return first[state]
	}
	for state := 0; state < g.size() && s.parents[state] == noNode; state++ {
		nodeOf(node(state), wholeFormula, noNode)
	}
	p.starts = []int{0}
	for n := 0; n < len(p.states); n++ {
		s.renew()
		state := p.states[n]
		var ways []obligations
		for edge, known := g.starts[state], uint64(0); edge < g.starts[state+1]; edge++ {
			if holding := literalsThatHold(t, truths, state, edge); holding != known || edge == g.starts[state] {
				known, ways = holding, t.after(p.due[n], holding)
			}
			for _, due := range ways {
				p.targets, p.steps = append(p.targets, nodeOf(g.targets[edge], due, node(n))), append(p.steps, uint32(edge))
			}
		}
		s.take(2 * edgeBytes * (len(p.targets) - p.starts[n]))
		p.starts = append(p.starts, len(p.targets))
	}
	// A behaviour goes on for ever, and puts off no <> for ever.
	p.conditions = slices.Insert(p.conditions, 0, condition{enabled: func(node) bool { return true }, taken: func(int) bool { return true }})
	for i, f := range t.formulas {
		if f.Is == eval.Eventually {
			p.conditions = append(p.conditions, condition{enabled: func(n node) bool { return p.due[n]>>i&1 == 1 }, taken: func(int) bool { return false }})
		}
	}
}

func literalsThatHold(t *tableau, truths []truth, state node, edge int) (holding uint64) {
	for i, literal := range t.literals {
		truth := truths[literal.Atom]
		where, at := truth.nodes, int(state)
		if literal.Taken {
			where, at = truth.edges, edge
		}
		if where.has(at) != literal.Negated {
			holding |= 1 << i
		}
	}
	return holding
}

// fairLasso returns the states of a path, and of a fair loop that begins with the last of them, or nil.
func (p *product) fairLasso() (path, loop []node) {
	component := p.fairComponent()
	if component == nil {
		return nil, nil
	}
	start := slices.Min(component)
	for n := start; n != noNode; n = p.parents[n] {
		path = append(path, p.states[n])
	}
	slices.Reverse(path)
	for _, n := range p.tour(start, component) {
		loop = append(loop, p.states[n])
	}
	return path, loop
}

// fairComponent returns a fair, strongly connected set of nodes, and leaves it in p.inside.
func (p *product) fairComponent() []node {
	all := make([]node, p.size())
	for n := range all {
		all[n] = node(n)
	}
	p.inside = newBitset(p.size())
	splitter := newSplitter(&p.graph)
	pending := splitter.components(all)
	for i := 0; i < len(pending); i++ {
		component := pending[i]
		for _, n := range component {
			p.inside.add(int(n))
		}
		rest := p.fairPart(component)
		if len(rest) == len(component) {
			return component
		}
		for _, n := range component {
			p.inside.remove(int(n))
		}
		pending = append(pending, splitter.components(rest)...)
	}
	return nil
}

// fairPart drops the nodes of a component that no fair behaviour within it visits again and again.
func (p *product) fairPart(component []node) []node {
	for _, c := range p.conditions {
		p.search.renew()
		switch {
		case slices.ContainsFunc(component, func(n node) bool { return p.meets(c, n) }):
		case !c.strong:
			return nil
		case slices.ContainsFunc(component, c.enabled):
			return slices.DeleteFunc(slices.Clone(component), c.enabled)
		}
	}
	return component
}

// meets reports whether returning to a node for ever is enough to satisfy a condition.
func (p *product) meets(c condition, n node) bool {
	return !c.strong && !c.enabled(n) || p.stepInside(c, n) != noNode
}

// stepInside returns where an edge that a condition asks for leads from a node without leaving the component.
func (p *product) stepInside(c condition, from node) node {
	for i, to := range p.successors(from) {
		if p.inside.has(int(to)) && c.taken(p.starts[from]+i) {
			return to
		}
	}
	return noNode
}

// tour returns a fair walk through a component, from a node and back to it.
func (p *product) tour(start node, component []node) []node {
	tour := []node{start}
	walk := func(isGoal func(node) bool) node {
		tour = append(tour, p.reach(tour[len(tour)-1], p.inside, isGoal)[1:]...)
		return tour[len(tour)-1]
	}
	for _, c := range slices.Backward(p.conditions) {
		p.search.renew()
		meets := func(n node) bool { return p.meets(c, n) }
		if !slices.ContainsFunc(component, meets) || len(tour) > 1 && p.isMetOn(tour, c) {
			continue // the first is strong, and never enabled here
		}
		if at := walk(meets); c.strong || c.enabled(at) {
			to := p.stepInside(c, at)
			if i := slices.Index(p.successors(at), at); i >= 0 && c.taken(p.starts[at]+i) {
				to = at
			}
			tour = append(tour, to)
		}
	}
	walk(func(n node) bool { return n == start })
	return tour
}

// isMetOn reports whether a walk already satisfies a condition.
func (p *product) isMetOn(walk []node, c condition) bool {
	for i, n := range walk[1:] {
		if edge := p.starts[walk[i]] + slices.Index(p.successors(walk[i]), n); c.taken(edge) || !c.strong && !c.enabled(n) {
			return true
		}
	}
	return false
}
