package eval

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// A State holds the value of each variable, in the order of their declaration.
type State = []value.Value

// A term is an expression with the names that it may use.
type term struct {
	expr  *syntax.Expr
	scope *scope
}

// A Predicate is a formula of one state, or of one step.
type Predicate struct {
	// Name is the invariant, property or constraint that the formula is part of.
	Name  string
	c     *compiler
	holds func() bool
}

func (s *Spec) predicate(name string, t term, highest level) *Predicate {
	c := s.newCompiler(highest)
	return &Predicate{Name: name, c: c, holds: c.predicate(t.expr, t.scope)}
}

// Holds evaluates a formula of one state.
func (p *Predicate) Holds(state State) bool { return p.HoldsOfStep(state, nil) }

// HoldsOfStep evaluates a formula of one step.
func (p *Predicate) HoldsOfStep(from, to State) bool {
	copy(p.c.current, from)
	copy(p.c.next, to)
	p.c.unassigned, p.c.instances, p.c.satisfied = 0, 0, false
	return p.holds()
}

// An Expression is a value of one state, or of one step.
type Expression struct {
	c       *compiler
	compute valueFunc
}

func (s *Spec) expression(t term, highest level) *Expression {
	c := s.newCompiler(highest)
	return &Expression{c: c, compute: c.value(t.expr, t.scope)}
}

// Of evaluates the expression.
func (x *Expression) Of(from, to State) value.Value {
	copy(x.c.current, from)
	copy(x.c.next, to)
	return x.compute()
}

// An Action is a formula that produces states: the initial ones, or those that follow another.
type Action struct {
	c      *compiler
	at     syntax.Pos
	search func()
	yield  func(State)
}

// initial compiles the conjunction of some state predicates.
func (s *Spec) initial(conjuncts []term) *Action {
	a := &Action{c: s.newCompiler(stateLevel), at: conjuncts[0].expr.Pos}
	a.c.primed = true
	a.search = a.yieldWhole
	for _, t := range slices.Backward(conjuncts[1:]) {
		a.search = a.c.laterAction(t.expr, t.scope, a.search)
	}
	a.search = a.c.action(conjuncts[0].expr, conjuncts[0].scope, false, a.search)
	return a
}

// successors compiles a next-state relation.
func (s *Spec) successors(t term) *Action {
	a := &Action{c: s.newCompiler(actionLevel), at: t.expr.Pos}
	a.search = a.c.action(t.expr, t.scope, true, a.yieldWhole)
	return a
}

// changes compiles the steps of the action of WF or SF that change its subscript.
// A variable about which the action says nothing is left as the zero Value.
func (s *Spec) changes(fairness term) *Action {
	a := &Action{c: s.newCompiler(actionLevel), at: fairness.expr.Pos}
	changed := not(a.c.same(fairness.expr.Args[1], fairness.scope))
	a.search = a.c.action(fairness.expr.Args[0], fairness.scope, false, guarded(changed, func() { a.yield(a.c.next) }))
	return a
}

func (a *Action) yieldWhole() {
	if c := a.c; c.unassigned > 0 {
		formula := "this formula"
		if c.label != nil {
			formula = c.label.name
		}
		a.at.Fail("%s gives no value to %s", formula, c.nextName(slices.Index(c.next, 0)))
	}
	a.yield(a.c.next)
}

// From calls yield with each state that the action leads to, once for each way
// of reaching it. The state is valid only during that call.
func (a *Action) From(state State, yield func(State)) {
	clear(a.c.next)
	a.run(state, len(a.c.next), yield)
}

// Between returns the name of the first alternative that allows a step, if any does.
func (a *Action) Between(from, to State) (name string, allowed bool) {
	copy(a.c.next, to)
	a.run(from, 0, func(State) {
		if !allowed {
			name, allowed, a.c.satisfied = a.name(), true, true
		}
	})
	return name, allowed
}

// Names lists the named alternatives, without their arguments.
func (a *Action) Names() []string { return slices.Clone(a.c.names) }

func (a *Action) run(from State, unassigned int, yield func(State)) {
	copy(a.c.current, from)
	a.c.unassigned, a.c.instances, a.c.label, a.yield = unassigned, 0, nil, yield
	a.c.satisfied = false
	a.search()
}

func (a *Action) name() string {
	l := a.c.label
	if l == nil {
		return "Next"
	}
	if len(l.args) == 0 {
		return l.name
	}
	return l.name + l.arguments(a.c.Store)
}

// arguments is empty if one cannot be evaluated: the action did not need it.
func (l *label) arguments(store *value.Store) string {
	var unneeded error
	defer syntax.Recover(&unneeded)
	return "(" + store.FormatList(evaluate(nil, l.args)) + ")"
}
