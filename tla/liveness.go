package tla

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/eval"
)

// P ~> Q is violated if a state of P leads, through states of ~Q, to a set of
// such states in which a behaviour can stay for ever and be fair. Any state can
// repeat, so a set of one will do.

// A condition is one WF or SF, evaluated over the whole graph.
type condition struct {
	strong  bool
	enabled bitset // of nodes
	taken   bitset // of edges
}

type liveness struct {
	*search
	conditions []condition
	splitter   *splitter
	inside     bitset // the component that is being judged
}

func (s *search) checkLiveness() {
	l := &liveness{search: s, splitter: newSplitter(s.graph), inside: newBitset(s.graph.size())}
	for _, fairness := range s.spec.Fairness {
		l.conditions = append(l.conditions, s.evaluate(fairness))
	}
	for _, promise := range s.spec.Promises {
		l.check(promise)
	}
}

func (s *search) evaluate(fairness eval.Fairness) condition {
	g := s.graph
	s.take((g.size() + len(g.targets)) / 8)
	c := condition{strong: fairness.Strong, enabled: newBitset(g.size()), taken: newBitset(len(g.targets))}
	var from node
	mark := func(next eval.State) {
		c.enabled.add(int(from))
		s.spec.Store.Spend(len(g.successors(from)))
		for i, to := range g.successors(from) {
			if slices.EqualFunc(next, s.states.Row(to), func(a, b Value) bool { return a == b || a == 0 }) {
				c.taken.add(g.starts[from] + i)
			}
		}
	}
	for from = range node(g.size()) {
		s.renew()
		fairness.Steps.From(s.states.Row(from), mark)
	}
	return c
}

func (l *liveness) check(promise eval.Promise) {
	waiting := newBitset(l.graph.size())
	var triggered []node
	for n := range node(l.graph.size()) {
		l.renew()
		state := l.states.Row(n)
		if promise.Goal.Holds(state) {
			continue
		}
		waiting.add(int(n))
		if promise.Trigger == nil && l.parents[n] == noNode || promise.Trigger != nil && promise.Trigger.Holds(state) {
			triggered = append(triggered, n)
		}
	}
	reached, _ := l.graph.reach(triggered, waiting, func(node) bool { return false })
	trap := l.fairComponent(reached)
	if trap == nil {
		return
	}
	_, approach := l.graph.reach(triggered, waiting, func(n node) bool { return l.inside.has(int(n)) })
	path := append(l.pathTo(approach[0]), approach[1:]...)
	l.result.Loop = len(path)
	l.violate(Verdict(promise.Goal.Name), l.statesOf(append(path, l.cycle(path[len(path)-1], trap)...)))
}

// fairComponent returns a fair, strongly connected set among some nodes, and leaves it in l.inside.
func (l *liveness) fairComponent(nodes []node) []node {
	pending := l.splitter.components(nodes)
	for i := 0; i < len(pending); i++ {
		l.renew()
		component := pending[i]
		for _, n := range component {
			l.inside.add(int(n))
		}
		rest := l.fairPart(component)
		if len(rest) == len(component) {
			return component
		}
		for _, n := range component {
			l.inside.remove(int(n))
		}
		pending = append(pending, l.splitter.components(rest)...)
	}
	return nil
}

// fairPart drops the nodes of a component that no fair behaviour within it visits again and again.
func (l *liveness) fairPart(component []node) []node {
	for _, c := range l.conditions {
		l.renew()
		isEnabled := func(n node) bool { return c.enabled.has(int(n)) }
		switch {
		case slices.ContainsFunc(component, func(n node) bool { return l.meets(c, n) }):
		case !c.strong:
			return nil
		case slices.ContainsFunc(component, isEnabled):
			return slices.DeleteFunc(slices.Clone(component), isEnabled)
		}
	}
	return component
}

// meets reports whether returning to a node for ever is enough to satisfy a condition.
func (l *liveness) meets(c condition, n node) bool {
	return !c.strong && !c.enabled.has(int(n)) || l.stepInside(c, n) != noNode
}

// stepInside returns where a step of the condition's action leads from a node without leaving the component.
func (l *liveness) stepInside(c condition, from node) node {
	for i, to := range l.graph.successors(from) {
		if l.inside.has(int(to)) && c.taken.has(l.graph.starts[from]+i) {
			return to
		}
	}
	return noNode
}

// cycle returns the nodes that a fair tour of a component passes between leaving start and returning.
func (l *liveness) cycle(start node, component []node) []node {
	tour := []node{start}
	walk := func(isGoal func(node) bool) node {
		_, path := l.graph.reach(tour[len(tour)-1:], l.inside, isGoal)
		tour = append(tour, path[1:]...)
		return tour[len(tour)-1]
	}
	for _, c := range l.conditions {
		l.renew()
		meets := func(n node) bool { return l.meets(c, n) }
		if !slices.ContainsFunc(component, meets) {
			continue // strong, and never enabled here
		}
		if to := l.stepInside(c, walk(meets)); to != noNode {
			tour = append(tour, to)
		}
	}
	walk(func(n node) bool { return n == start })
	return tour[1:max(1, len(tour)-1)]
}
