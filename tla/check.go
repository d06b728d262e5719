package tla

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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
	// Visit, if set, is called once for each distinct state, which is valid only during the call.
	Visit func(State)
}

// A node is the number of a state, in the order of discovery.
type node = uint32

const edgeBytes = 4

const noNode = node(math.MaxUint32)

// A search goes breadth first, in the order that TLC takes with one worker.
type search struct {
	model   *Model
	spec    *eval.Spec
	options Options
	states  value.Table
	parents []node
	graph   *graph // nil if there is no liveness to check
	result  Result
	// from is the state whose successors are being visited, and depth is theirs.
	from  node
	depth int
	kept  int64 // the bytes that it has taken from the budget for itself
}

// halt unwinds a search that has found a violation.
type halt struct{}

// Check searches every reachable state. If it fails, the result still has the counts so far.
func (m *Model) Check(ctx context.Context, options Options) (Result, error) {
	if options.MaxStates <= 0 {
		options.MaxStates = DefaultMaxStates
	}
	s := &search{model: m, spec: m.spec, options: options, from: noNode, result: Result{Checker: Embedded}}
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
	defer func() { budget.Keep(-s.kept) }()
	err := s.run()
	if errors.Is(err, ErrNoVerdict) {
		err = fmt.Errorf("%w%s", err, s.whereabouts())
	}
	s.result.Distinct = s.states.Len()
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
	s.depth = 1
	s.spec.Init.From(nil, s.visit)
	for first, end := 0, s.states.Len(); first < end; first, end = end, s.states.Len() {
		s.depth++
		for from := first; from < end; from++ {
			s.expand(node(from))
		}
	}
	if s.graph != nil {
		s.checkLiveness()
	}
	return nil
}

// renew gives the next state a whole budget of work.
func (s *search) renew() {
	s.spec.Store.Renew()
	s.spec.Store.Spend(1)
}

func (s *search) take(bytes int) {
	s.kept += int64(bytes)
	s.spec.Store.Keep(int64(bytes))
}

func (s *search) expand(from node) {
	s.renew()
	s.from = from
	before := s.result.Generated
	s.spec.Next.From(s.states.Row(from), s.visit)
	if s.spec.CheckDeadlock && s.result.Generated == before {
		s.violate(Deadlock, s.statesOf(s.pathTo(from)))
	}
	if s.graph != nil {
		found := len(s.graph.targets)
		s.graph.endNode()
		s.take(edgeBytes * (len(s.graph.targets) - found))
	}
}

// visit takes one generated state. One that a constraint excludes is checked, but not kept.
func (s *search) visit(state eval.State) {
	s.result.Generated++
	unseen := true
	if firstFalse(s.spec.Constraints, state, nil) == nil {
		unseen = s.keep(state)
	}
	var broken *eval.Predicate
	if unseen {
		broken = firstFalse(s.spec.Invariants, state, nil)
	}
	if broken == nil && s.from == noNode {
		broken = firstFalse(s.spec.Initially, state, nil)
	} else if broken == nil {
		broken = firstFalse(s.spec.Steps, s.states.Row(s.from), state)
	}
	if broken != nil {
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

func (s *search) keep(state eval.State) (unseen bool) {
	to, unseen := s.states.Add(state)
	if s.graph != nil && s.from != noNode && to != s.from {
		s.take(edgeBytes)
		s.graph.targets = append(s.graph.targets, to)
	}
	if !unseen {
		return false
	}
	if s.states.Len() > s.options.MaxStates {
		panic(value.Limit(fmt.Sprint("the state limit of ", s.options.MaxStates)))
	}
	s.renew()
	s.take(8 * max(len(state)-freeVariables, 0))
	s.parents, s.result.Depth = append(s.parents, s.from), s.depth
	if s.options.Visit != nil {
		s.options.Visit(state)
	}
	return true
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
		states[i] = s.states.Row(at)
	}
	return states
}

// The values of a counterexample share this many bytes of text, and are cut short past their share.
const maxCounterexampleText, minValueText = 64 << 20, 80

// violate ends the search with a counterexample.
func (s *search) violate(verdict Verdict, behaviour []eval.State) {
	s.result.Violated = verdict
	length := max(minValueText, maxCounterexampleText/len(behaviour)/max(len(s.spec.Variables), 1))
	for i, state := range behaviour {
		s.renew()
		step := Step{Action: "Init", State: map[string]string{}}
		for variable, v := range state {
			step.State[s.spec.Variables[variable]] = s.spec.Store.Abridge(length, v)
		}
		if i > 0 {
			step.Action, _ = s.spec.Next.Between(behaviour[i-1], state)
		}
		s.result.Counterexample = append(s.result.Counterexample, step)
	}
	panic(halt{})
}
