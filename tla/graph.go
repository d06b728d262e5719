package tla

import "slices"

// A graph holds the steps between states, and the step from each to itself.
// An edge is an index into targets.
type graph struct {
	starts  []int // the edges of node n are starts[n] up to starts[n+1]
	targets []node
}

// endNode closes the list of edges that is being appended to targets.
func (g *graph) endNode() {
	start := g.starts[len(g.starts)-1]
	slices.Sort(g.targets[start:])
	g.targets = g.targets[:start+len(slices.Compact(g.targets[start:]))]
	g.starts = append(g.starts, len(g.targets))
}

func (g *graph) size() int { return len(g.starts) - 1 }

func (g *graph) successors(from node) []node { return g.targets[g.starts[from]:g.starts[from+1]] }

type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }
func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 == 1 }
func (b bitset) add(i int)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) remove(i int)   { b[i/64] &^= 1 << (i % 64) }

// reach goes breadth first from a node through those that are allowed, until
// it meets a goal. It returns the path to the goal or nil.
func (g *graph) reach(source node, allowed bitset, isGoal func(node) bool) (path []node) {
	seen := newBitset(g.size())
	met, parents := []node{source}, []int{-1} // indexes into met
	seen.add(int(source))
	for i := 0; i < len(met); i++ {
		if isGoal(met[i]) {
			for at := i; at >= 0; at = parents[at] {
				path = append(path, met[at])
			}
			slices.Reverse(path)
			return path
		}
		for _, to := range g.successors(met[i]) {
			if allowed.has(int(to)) && !seen.has(int(to)) {
				seen.add(int(to))
				met, parents = append(met, to), append(parents, i)
			}
		}
	}
	return nil
}

// A splitter finds strongly connected components by Tarjan's algorithm, without recursion.
type splitter struct {
	*graph
	open       bitset   // the nodes of the subgraph that are in no component yet
	order, low []uint32 // zero for a node not yet entered
}

func newSplitter(g *graph) *splitter {
	return &splitter{graph: g, open: newBitset(g.size()), order: make([]uint32, g.size()), low: make([]uint32, g.size())}
}

// components splits the subgraph on some nodes.
func (t *splitter) components(nodes []node) [][]node {
	for _, n := range nodes {
		t.open.add(int(n))
		t.order[n] = 0
	}
	var components [][]node
	for _, root := range nodes {
		if t.open.has(int(root)) {
			components = t.appendComponents(components, root)
		}
	}
	return components
}

func (t *splitter) appendComponents(components [][]node, root node) [][]node {
	type call struct {
		at           node
		edge, height int // the next edge to follow, and the node's place in stack
	}
	var calls []call
	var stack []node
	entered := uint32(0)
	enter := func(n node) {
		entered++
		t.order[n], t.low[n] = entered, entered
		calls, stack = append(calls, call{n, t.starts[n], len(stack)}), append(stack, n)
	}
	for enter(root); len(calls) > 0; {
		top := &calls[len(calls)-1]
		if top.edge < t.starts[top.at+1] {
			to := t.targets[top.edge]
			if t.open.has(int(to)) && t.order[to] == 0 {
				enter(to) // the edge is looked at again on return
				continue
			}
			if t.open.has(int(to)) {
				t.low[top.at] = min(t.low[top.at], t.low[to])
			}
			top.edge++
			continue
		}
		if t.low[top.at] == t.order[top.at] {
			for _, member := range stack[top.height:] {
				t.open.remove(int(member))
			}
			components, stack = append(components, slices.Clone(stack[top.height:])), stack[:top.height]
		}
		calls = calls[:len(calls)-1]
	}
	return components
}
