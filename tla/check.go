package tla

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// Options steer a search. The zero Options are the defaults.
type Options struct {
	// MaxStates is the most distinct states to visit.
	MaxStates int
	// MaxMemory replaces DefaultMaxMemory, if it is not 0.
	MaxMemory int64
	// Workers is how many goroutines search, or 0 for one on each core. The result is the same for any number.
	Workers int
	// Visit, if set, is called once for each distinct state, which is valid only during the call.
	Visit func(State)
}

// A node is the number of a state, in the order of discovery.
type node = uint32

const edgeBytes = 4

const noNode = node(math.MaxUint32)

// A search goes breadth first, in the order that TLC takes with one worker.
type search struct {
	spec    *eval.Spec
	options Options
	workers []*worker // the first has the model's own spec

	// states holds the states that workers have come upon, in no fixed order. keys holds
	// what tells them apart, and is the same table unless there is a VIEW or a SYMMETRY.
	states, keys *value.Table
	nodes        []node   // of each key, or noNode
	rows         []uint32 // of each node, in states
	parents      []node

	graph  *graph // nil if there is no liveness to check
	result Result
	// from is the state whose successors are being visited, and depth is theirs.
	from  node
	depth int
	kept  atomic.Int64 // the bytes that it has taken from the budget for itself
}

// halt unwinds a search that has found a violation.
type halt struct{}

// Check searches every reachable state. If it fails, the result still has the counts so far.
func (m *Model) Check(ctx context.Context, options Options) (Result, error) {
	if options.MaxStates <= 0 {
		options.MaxStates = DefaultMaxStates
	}
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	s := &search{states: &value.Table{}, spec: m.spec, options: options, from: noNode, result: Result{Checker: Embedded}}
	if len(m.spec.Promises) > 0 {
		s.graph = &graph{starts: []int{0}}
	}
	budget := &m.spec.Store.Budget
	budget.MaxBytes = max(options.MaxMemory, 0)
	stopped := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() { budget.Stop.Store(true); close(stopped) })
	defer func() { // the model may be used again
		if !disarm() {
			<-stopped
			budget.Stop.Store(false)
		}
	}()
	defer func() { budget.Keep(-s.kept.Load()) }()
	err := s.run()
	if errors.Is(err, ErrNoVerdict) {
		err = fmt.Errorf("%w%s", err, s.whereabouts())
	}
	s.result.Distinct = len(s.rows)
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return s.result, err
}

func (s *search) run() (err error) {
	defer syntax.Recover(&err)
	defer recoverLimit(&err)
	defer func() {
		if cause := recover(); cause != nil && cause != (halt{}) {
			panic(cause)
		}
	}()
	s.spec.CheckAssumptions()
	if s.spec.Init == nil {
		return nil
	}
	s.workers = []*worker{s.newWorker(s.spec)}
	if s.keys = s.states; s.spec.View != nil || s.workers[0].symmetry != nil {
		s.keys = &value.Table{}
	}
	s.depth = 1
	s.spec.Init.From(nil, s.visit)
	for first, end := 0, len(s.rows); first < end; first, end = end, len(s.rows) {
		s.depth++
		for ; first < end; first += batchSize {
			s.expandAll(node(first), node(min(first+batchSize, end)))
		}
	}
	if s.graph != nil {
		s.checkLiveness()
	}
	return nil
}

func (s *search) state(n node) eval.State { return s.states.Row(s.rows[n]) }

// renew gives the next state a whole budget of work.
func (s *search) renew() {
	s.spec.Store.Renew()
	s.spec.Store.Spend(1)
}

func (s *search) take(bytes int) {
	if bytes != 0 {
		s.kept.Add(int64(bytes))
		s.spec.Store.Keep(int64(bytes))
	}
}

// expandAll visits the successors of some nodes. Workers do that together where nothing
// is amiss. Anything else is left to expand, so the first fault in order is the one reported.
func (s *search) expandAll(first, end node) {
	if found, ok := s.explore(first, end); ok {
		for i, x := range found {
			s.from = first + node(i)
			s.result.Generated += x.generated
			for _, to := range x.successors {
				s.keep(to)
			}
			s.endNode()
		}
		return
	}
	for s.from = first; ; s.from++ {
		if s.expand(); s.from+1 == end {
			return
		}
	}
}

func (s *search) expand() {
	defer s.blameAssertion()
	s.renew()
	before := s.result.Generated
	s.spec.Next.From(s.state(s.from), s.visit)
	if s.spec.CheckDeadlock && s.result.Generated == before {
		s.violate(Deadlock, s.statesOf(s.pathTo(s.from)))
	}
	s.endNode()
}

// blameAssertion turns a false Assert into a violation, when it is deferred.
func (s *search) blameAssertion() {
	switch cause := recover().(type) {
	case nil:
	case eval.FailedAssertion:
		s.result.Assertion = cause.Fault.Error()
		s.violate(failedAssertion, s.statesOf(s.pathTo(s.from)))
	default:
		panic(cause)
	}
}

func (s *search) endNode() {
	if g := s.graph; g != nil {
		s.take(edgeBytes)
		g.targets = append(g.targets, s.from)
		found := len(g.targets)
		g.endNode()
		s.take(edgeBytes * (len(g.targets) - found))
	}
}

// visit takes one generated state. One that a constraint excludes is checked, but not kept.
func (s *search) visit(state eval.State) {
	s.result.Generated++
	var before eval.State
	if s.from != noNode {
		before = s.state(s.from)
	}
	w, unseen := s.workers[0], true
	if w.isWithin(before, state) {
		to, _ := w.place(state)
		unseen = s.keep(to)
	}
	if broken := w.firstBroken(before, state, unseen); broken != nil {
		s.violate(Verdict(broken.Name), append(s.statesOf(s.pathTo(s.from)), slices.Clone(state)))
	}
}

func firstFalse(predicates []*eval.Predicate, state, next eval.State) *eval.Predicate {
	for _, p := range predicates {
		if !p.HoldsOfStep(state, next) {
			return p
		}
	}
	return nil
}

// nodeOf returns the node of a key, or noNode.
func (s *search) nodeOf(key uint32) node {
	if int(key) >= len(s.nodes) {
		return noNode
	}
	return s.nodes[key]
}

func (s *search) keep(to place) (unseen bool) {
	for int(to.key) >= len(s.nodes) {
		s.nodes = append(s.nodes, noNode)
	}
	if unseen = s.nodes[to.key] == noNode; unseen {
		s.nodes[to.key], s.rows, s.parents = node(len(s.rows)), append(s.rows, to.row), append(s.parents, s.from)
		if len(s.rows) > s.options.MaxStates {
			panic(value.Limit(fmt.Sprint("the state limit of ", s.options.MaxStates)))
		}
		s.renew()
		if s.result.Depth = s.depth; s.options.Visit != nil {
			s.options.Visit(s.states.Row(to.row))
		}
	}
	if s.graph != nil && s.from != noNode {
		s.take(edgeBytes)
		s.graph.targets = append(s.graph.targets, s.nodes[to.key])
	}
	return unseen
}

// pathTo returns a shortest path from an initial state.
func (s *search) pathTo(last node) []node {
	var path []node
	for at := last; at != noNode; at = s.parents[at] {
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}

func (s *search) statesOf(path []node) []eval.State {
	states := make([]eval.State, len(path))
	for i, at := range path {
		states[i] = s.state(at)
	}
	return states
}
