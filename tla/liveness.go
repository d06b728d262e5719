package tla

import (
	"slices"
	"sync/atomic"

	"github.com/morphsim/morphsim/tla/internal/eval"
)

// A promise is broken if a fair behaviour satisfies its negation. The graph of states is
// joined with the tableau of that negation, and such a behaviour is a path in the
// product to a strongly connected set in which it can stay for ever and be fair.

// A truth is an atom, evaluated over the whole graph. An action of WF or SF has
// both: the nodes where it is enabled, and the edges that take it.
type truth struct{ nodes, edges bitset }

func (s *search) checkLiveness() {
	truths := make([]truth, len(s.spec.Atoms))
	var taken atomic.Int64
	evaluate := func(w *worker) {
		for i := int(taken.Add(1)) - 1; i < len(truths); i = int(taken.Add(1)) - 1 {
			truths[i] = w.evaluate(w.spec.Atoms[i])
		}
	}
	if !s.together(evaluate) { // one worker finds the first fault in order
		taken.Store(0)
		evaluate(s.workers[0])
	}
	for _, promise := range s.spec.Promises {
		for _, broken := range alternatives(promise.Broken) {
			s.refute(promise, append([]*eval.Formula{broken}, s.spec.Assumed...), truths)
		}
	}
}

// alternatives splits a formula into some, of which one holds whenever it does.
func alternatives(f *eval.Formula) (split []*eval.Formula) {
	if f.Is != eval.Any {
		return []*eval.Formula{f}
	}
	for _, part := range f.Parts {
		split = append(split, alternatives(part)...)
	}
	return split
}

func (w *worker) evaluate(atom eval.Atom) truth {
	s, g := w.search, w.search.graph
	s.take((g.size() + len(g.targets)) / 8)
	t := truth{nodes: newBitset(g.size())}
	if atom.OfStep != nil || atom.Changes != nil {
		t.edges = newBitset(len(g.targets))
	}
	var from node
	mark := func(next eval.State) {
		t.nodes.add(int(from))
		w.markEdges(t.edges, from, next)
	}
	for from = range node(g.size()) {
		w.spec.Store.Renew()
		w.spec.Store.Spend(1)
		state := s.state(from)
		if atom.Changes != nil {
			atom.Changes.From(state, mark)
		}
		if atom.OfState != nil && atom.OfState.Holds(state) {
			t.nodes.add(int(from))
		}
		for i := g.starts[from]; atom.OfStep != nil && i < g.starts[from+1]; i++ {
			if atom.OfStep.HoldsOfStep(state, s.state(g.targets[i])) {
				t.edges.add(i)
			}
		}
	}
	return t
}

// markEdges adds the edges from a node to a state, in which a zero Value stands for any.
func (w *worker) markEdges(edges bitset, from node, next eval.State) {
	s, g := w.search, w.search.graph
	mark := func(state eval.State) {
		if key, found := s.keys.Find(w.keyOf(state)); found {
			if i, found := slices.BinarySearch(g.successors(from), s.nodeOf(key)); found {
				edges.add(g.starts[from] + i)
			}
		}
	}
	if !slices.Contains(next, 0) {
		mark(next)
		return
	}
	markIfSame := func(state eval.State) {
		if w.spec.Store.Spend(1); slices.EqualFunc(next, state, func(a, b Value) bool { return a == b || a == 0 }) {
			mark(state)
		}
	}
	if w.spec.View != nil { // a node's own state may not be the one that the step leads to
		w.spec.Next.From(s.state(from), markIfSame)
		return
	}
	for _, to := range g.successors(from) {
		markIfSame(s.state(to))
	}
}

// refute ends the search if some behaviour satisfies all of some formulas.
func (s *search) refute(promise eval.Promise, conjuncts []*eval.Formula, truths []truth) {
	kept := s.kept.Load()
	defer func() { s.take(int(kept - s.kept.Load())) }()
	p := &product{search: s}
	var rest []*eval.Formula
	for i := 0; i < len(conjuncts); i++ {
		switch f := conjuncts[i]; f.Is {
		case eval.All:
			conjuncts = append(conjuncts, f.Parts...)
		case eval.Weak, eval.Strong:
			p.conditions = append(p.conditions, p.fairness(f.Is == eval.Strong, truths[f.Atom]))
		default:
			rest = append(rest, f)
		}
	}
	p.build(newTableau(rest, promise.Pos), truths)
	path, loop := p.fairLasso()
	if path == nil {
		return
	}
	// Steps that only move the tableau are left out.
	path, loop = slices.Compact(path), slices.Compact(loop)
	if last := len(loop) - 1; last > 0 && loop[last] == loop[0] {
		loop = loop[:last]
	}
	s.result.Loop = len(path)
	s.violate(Verdict(promise.Name), s.statesOf(append(path, loop[1:]...)))
}
