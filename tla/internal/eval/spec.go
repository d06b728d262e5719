// Package eval compiles a parsed spec and its configuration into closures over
// compact values. It knows no spec in particular, and does no I/O.
//
// A formula that cannot be evaluated panics through syntax.Pos.Fail, so callers
// defer syntax.Recover. One that passes the store's budget panics with a value.Limit.
// A Spec is for one goroutine.
package eval

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// A Spec is a module compiled under a configuration.
type Spec struct {
	Store     *value.Store
	Variables []string
	// Init and Next are nil if the configuration has only assumptions to check.
	Init, Next    *Action
	Fairness      []Fairness
	Constraints   []*Predicate
	CheckDeadlock bool

	// What must hold: in every state, in the initial states, of every step, and in the long run.
	Invariants, Initially, Steps []*Predicate
	Promises                     []Promise

	globals       map[string]*scope
	variableIndex map[string]int
	assumptions   []*syntax.Expr
	nodes         int
}

// Fairness is one WF or SF condition.
type Fairness struct {
	Strong bool
	Steps  *Action
}

// A Promise is Trigger ~> Goal, or <>Goal if Trigger is nil.
type Promise struct{ Trigger, Goal *Predicate }

// Compile joins a module to its configuration.
func Compile(module *syntax.Module, config *syntax.Config) *Spec {
	s := &Spec{
		Store: &value.Store{}, CheckDeadlock: config.CheckDeadlock, assumptions: module.Assumptions,
		globals: map[string]*scope{}, variableIndex: map[string]int{},
	}
	for _, word := range slices.Concat(config.Words, module.Words) {
		s.Store.String(word)
	}
	for i, variable := range module.Variables {
		s.Variables, s.variableIndex[variable.Text] = append(s.Variables, variable.Text), i
	}
	for _, def := range module.Defs {
		s.globals[def.Name.Text] = &scope{body: def.Body, params: def.Params}
	}
	s.setConstants(module.Constants, config)
	s.setBehaviour(config)
	for _, name := range config.Constraints {
		s.Constraints = append(s.Constraints, s.predicate(name.Text, s.named(name), stateLevel))
	}
	for _, name := range config.Invariants {
		s.Invariants = append(s.Invariants, s.predicate(name.Text, s.named(name), stateLevel))
	}
	for _, name := range config.Properties {
		s.addProperty(name)
	}
	return s
}

// CheckAssumptions fails at the first ASSUME that is false.
func (s *Spec) CheckAssumptions() {
	for _, assumed := range s.assumptions {
		if s.Store.Renew(); !s.predicate("", term{expr: assumed}, constantLevel).Holds(nil) {
			assumed.Pos.Fail("this assumption is false")
		}
	}
}

func (s *Spec) setConstants(declared []syntax.Word, config *syntax.Config) {
	for _, given := range config.Constants {
		name := given.Name
		switch named := s.globals[name.Text]; {
		case named != nil && named.body != nil:
			name.Pos.Refuse("replacing the definition of " + name.Text)
		case named != nil:
			name.Pos.Fail("%s is given a value twice", name.Text)
		case slices.ContainsFunc(declared, func(w syntax.Word) bool { return w.Text == name.Text }):
			s.globals[name.Text] = &scope{constant: s.literal(given.Body)}
		case given.Body.Op != syntax.Name || given.Body.Text != name.Text: // `m = m` only introduces a model value
			name.Pos.Fail("the spec has no constant %s", name.Text)
		}
	}
	for _, name := range declared {
		if s.globals[name.Text] == nil {
			name.Pos.Fail("%s gives the constant %s no value", config.Start.File, name.Text)
		}
	}
}

func (s *Spec) literal(e *syntax.Expr) value.Value {
	switch e.Op {
	case syntax.Name:
		return s.Store.Model(e.Text)
	case syntax.Set:
		return s.Store.Set(each(e.Args, nil, func(e *syntax.Expr, _ *scope) value.Value { return s.literal(e) })...)
	default:
		return s.newCompiler(constantLevel).value(e, nil)()
	}
}

// named returns a use of the definition that a configuration names.
func (s *Spec) named(name syntax.Word) term {
	def := s.globals[name.Text]
	if def == nil || def.body == nil || def.params != nil {
		name.Pos.Fail("the spec has no definition of %s without parameters", name.Text)
	}
	return term{expr: &syntax.Expr{Op: syntax.Name, Pos: def.body.Pos, Text: name.Text}}
}

func (s *Spec) setBehaviour(config *syntax.Config) {
	hasSpec, hasInit, hasNext := config.Specification.Text != "", config.Init.Text != "", config.Next.Text != ""
	switch {
	case hasSpec && !hasInit && !hasNext:
		s.setSpecification(config.Specification)
	case !hasSpec && hasInit && hasNext:
		s.Init, s.Next = s.initial([]term{s.named(config.Init)}), s.successors(s.named(config.Next))
	case hasSpec || hasInit || hasNext || len(s.Variables)+len(config.Invariants)+len(config.Properties) > 0:
		config.Start.Fail("a configuration needs either SPECIFICATION, or both INIT and NEXT")
	}
}
