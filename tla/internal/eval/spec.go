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
	Init, Next                     *Action
	Constraints, ActionConstraints []*Predicate
	CheckDeadlock                  bool
	// View and Alias are nil unless the configuration has them.
	View, Alias *Expression

	// What must hold: in every state, in the initial states, and of every step.
	Invariants, Initially, Steps []*Predicate
	// Assumed is what the specification says of the long run, and Promises what must hold in it.
	Assumed  []*Formula
	Promises []Promise
	// Atoms holds the formulas of one state or step that those are made of.
	Atoms []Atom

	module            *syntax.Module
	config            *syntax.Config
	globals           map[string]*scope
	variableIndex     map[string]int
	nodes, cacheWords int
	// tellsStepsApart is whether liveness asks more of an edge than that a fair action can take it.
	// Under a VIEW one edge stands for many steps.
	tellsStepsApart bool
}

// Compile turns a module and its configuration into closures that use a store.
func Compile(module *syntax.Module, config *syntax.Config, store *value.Store) *Spec {
	s := &Spec{
		Store: store, CheckDeadlock: config.CheckDeadlock, module: module, config: config,
		globals: map[string]*scope{}, variableIndex: map[string]int{},
	}
	for _, word := range slices.Concat(config.Words, module.Words) {
		s.Store.String(word)
	}
	for i, variable := range module.Variables {
		s.Variables, s.variableIndex[variable.Text] = append(s.Variables, syntax.Plain(variable.Text)), i
	}
	for i, name := range module.Mapped {
		s.variableIndex[name] = len(s.Variables) + i
	}
	for _, def := range module.Defs {
		s.globals[def.Name.Text] = &scope{body: def.Body, params: def.Params, recursive: def.Recursive}
	}
	s.setBehaviour(config)
	s.Constraints, s.ActionConstraints = s.predicates(config.Constraints, stateLevel), s.predicates(config.ActionConstraints, actionLevel)
	s.Invariants = s.predicates(config.Invariants, stateLevel)
	for _, name := range config.Properties {
		s.addProperty(name)
	}
	if config.View.Text != "" {
		s.View = s.expression(s.named(config.View), stateLevel)
	}
	if config.Alias.Text != "" {
		s.Alias = s.expression(s.named(config.Alias), actionLevel)
	}
	s.refuseUnsoundReductions()
	return s
}

// Fork compiles the spec again, for another goroutine. The two share their values.
func (s *Spec) Fork() *Spec { return Compile(s.module, s.config, s.Store.Fork()) }

func (s *Spec) predicates(names []syntax.Word, highest level) (predicates []*Predicate) {
	for _, name := range names {
		predicates = append(predicates, s.predicate(name.Text, s.named(name), highest))
	}
	return predicates
}

// refuseUnsoundReductions refuses liveness where the graph of states has lost what it needs.
func (s *Spec) refuseUnsoundReductions() {
	if symmetry := s.config.Symmetry; symmetry.Text != "" {
		if s.named(symmetry); s.Promises != nil {
			symmetry.Pos.Fail("SYMMETRY can hide a violation of the liveness property %s; check the two apart", s.Promises[0].Name)
		}
	}
	if s.View != nil && s.Promises != nil && s.tellsStepsApart {
		s.config.View.Pos.Refuse("VIEW with a liveness property of steps")
	}
}

// Symmetry evaluates the configuration's SYMMETRY, and is nil if it has none.
func (s *Spec) Symmetry() *value.Symmetry {
	name, store := s.config.Symmetry, s.Store
	if name.Text == "" {
		return nil
	}
	set := s.expression(s.named(name), constantLevel).Of(nil, nil)
	isOther := func(v value.Value) bool { return v.Kind() != value.Model }
	if set.Kind() != value.Set || slices.ContainsFunc(store.Elements(set), func(f value.Value) bool {
		if f.Kind() != value.Function {
			return true
		}
		domain, images := store.Parts(f)
		return slices.ContainsFunc(images, isOther) || store.Set(slices.Clone(images)...) != domain
	}) {
		name.Pos.Fail("%s is not a set of permutations of model values", name.Text)
	}
	return store.Symmetry(store.Elements(set))
}

// CheckAssumptions fails at the first ASSUME that is false.
func (s *Spec) CheckAssumptions() {
	for _, assumed := range s.module.Assumptions {
		if s.Store.Renew(); !s.predicate("", term{expr: assumed}, constantLevel).Holds(nil) {
			assumed.Pos.Fail("this assumption is false")
		}
	}
}

// named returns a use of the definition that a configuration names.
func (s *Spec) named(name syntax.Word) term {
	def := s.module.Named[name.Text]
	if def == nil || len(def.Params) > 0 {
		name.Pos.Fail("the spec has no definition of %s without parameters", name.Text)
	}
	return term{expr: &syntax.Expr{Op: syntax.Name, Pos: def.Body.Pos, Text: def.Name.Text}}
}

func (s *Spec) setBehaviour(config *syntax.Config) {
	hasSpec, hasInit, hasNext := config.Specification.Text != "", config.Init.Text != "", config.Next.Text != ""
	switch {
	case hasSpec && !hasInit && !hasNext:
		s.setSpecification(config.Specification)
	case !hasSpec && hasInit && hasNext:
		s.Init, s.Next = s.initial([]term{s.named(config.Init)}), s.successors(s.named(config.Next))
	case hasSpec || hasInit || hasNext || len(config.Invariants)+len(config.Properties) > 0 || len(s.Variables) > 0 && s.module.Assumptions == nil:
		config.Start.Fail("a configuration needs either SPECIFICATION, or both INIT and NEXT")
	}
}
