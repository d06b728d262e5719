package refinement

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/tla"
)

// A graph holds the steps that Transition.tla has been asked about, and the model whose values they are made of.
// Nodes and steps refer to each other by number, so the collector has nothing to follow in them.
type graph struct {
	name string
	size atomic.Int64 // how many steps it holds

	mutex    sync.RWMutex // guards the rest
	model    *tla.Model
	nodes    []node
	steps    []step
	nodeOf   map[[4]tla.Value]nodeID
	launches map[string]stepID // by the proposal's outline
	details  table[string]
	answers  table[Answer]
}

type (
	nodeID int32
	stepID int32
)

const (
	unlaunched nodeID = 0
	noStep     stepID = 0
)

// A node is a state of the spec.
type node struct {
	values [4]tla.Value
	// in is the step that first led here, and out the first of those from here, which tends to be the commonest.
	in, out stepID
}

// A step is a change to a proposal, and what the spec says of it.
type step struct {
	from, to nodeID
	sibling  stepID // the next from the same node
	epochs   int32  // the length of the lineage after it

	kind           changeKind
	op             operation
	detail, answer int32 // in the graph's tables
}

// A table numbers distinct values.
type table[T comparable] struct {
	list    []T
	numbers map[T]int32
}

func (t *table[T]) number(value T) int32 {
	n, known := t.numbers[value]
	if !known {
		n = int32(len(t.list))
		t.list, t.numbers[value] = append(t.list, value), n
	}
	return n
}

func newGraph(spec tla.Source) (*graph, error) {
	constants := fmt.Sprintf(`Proposals = {p} Epochs = %s Lengths = %s Kinds = {%q, %q, %q, %q} MaxJobs = 1000000 Weakening = "none"`,
		numbered("", 0, maxEpoch), numbered("", 1, transition.MaxEffects), budget, worker, undoable, irreversible)
	model, err := compile(spec, constants, "proposal", "journal", "owners", "lineage")
	if err != nil {
		return nil, err
	}
	return &graph{
		name: spec.Name, model: model, nodes: make([]node, 1), steps: make([]step, 1), nodeOf: map[[4]tla.Value]nodeID{}, launches: map[string]stepID{},
		details: table[string]{numbers: map[string]int32{}}, answers: table[Answer]{numbers: map[Answer]int32{}},
	}, nil
}

func (g *graph) changeOf(s *step) change { return change{s.kind, s.op, g.details.list[s.detail]} }

func (g *graph) find(from nodeID, c change) stepID {
	if from == unlaunched {
		return g.launches[c.detail]
	}
	for id := g.nodes[from].out; id != noStep; id = g.steps[id].sibling {
		if s := &g.steps[id]; s.kind == c.kind && s.op == c.op && (c.kind != endingRecord || g.details.list[s.detail] == c.detail) {
			return id
		}
	}
	return noStep
}

// ask is called with the read lock held, and gives it up while the spec is evaluated.
func (g *graph) ask(from nodeID, c change, of *subject) (step, error) {
	if id := g.find(from, c); id != noStep {
		return g.steps[id], nil
	}
	g.mutex.RUnlock()
	defer g.mutex.RLock()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	next, answer, err := g.evaluate(from, c, of)
	if err != nil {
		return step{}, err
	}
	id := stepID(g.size.Add(1))
	s := step{from: from, kind: c.kind, op: c.op, detail: g.details.number(c.detail), answer: g.answers.number(answer)}
	if next != nil {
		if g.nodeOf[next.values] == unlaunched {
			g.nodeOf[next.values], g.nodes = nodeID(len(g.nodes)), append(g.nodes, node{values: next.values, in: id})
		}
		s.to, s.epochs = g.nodeOf[next.values], next.epochs
	}
	if g.steps = append(g.steps, s); from == unlaunched {
		g.launches[c.detail] = id
		return s, nil
	}
	last := &g.nodes[from].out
	for *last != noStep {
		last = &g.steps[*last].sibling
	}
	*last = id
	return s, nil
}

// evaluate returns the position to which a change leads, if the spec has one, and whether it may.
func (g *graph) evaluate(from nodeID, c change, of *subject) (next *position, a Answer, err error) {
	if from == unlaunched {
		if of.ExpectedEpoch > maxEpoch {
			return nil, a, fmt.Errorf("%s expects epoch %d, and conformance is checked up to epoch %d", of.Name, of.ExpectedEpoch, maxEpoch)
		}
		next = firstPosition(of)
		next.values = [4]tla.Value{proposalValue(g.model, of), next.journal(g.model), next.owners(g.model), next.lineage(g.model)}
		a.Refusal, err = InitialRefusal(g.name, g.model, next.values[:])
		return next, a, err
	}
	next, before := g.positionOf(from, of), g.nodes[from].values
	class := next.class(c, of)
	if !next.apply(c) {
		return nil, Answer{Refusal: g.name + " has no variable for this change"}, nil
	}
	switch next.evaluate(g.model, before, c.kind); {
	case next.values == before: // the spec allows a step that changes nothing, but this is no such step
		a.Refusal = g.name + " has no place for the same effect or record a second time"
	case c.kind != overtaken: // that step is the rival's, and is held to the spec as such
		a, err = ask(g.name, g.model, before[:], next.values[:], class)
	}
	return next, a, err
}

// positionOf makes again the changes that first led to a node.
func (g *graph) positionOf(id nodeID, of *subject) *position {
	in := &g.steps[g.nodes[id].in]
	if in.from == unlaunched {
		return firstPosition(of)
	}
	p := g.positionOf(in.from, of)
	p.apply(g.changeOf(in))
	return p
}
