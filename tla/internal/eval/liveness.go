package eval

import "github.com/morphsim/morphsim/tla/internal/syntax"

// A Promise is one conjunct of a property that takes a whole behaviour to violate.
type Promise struct {
	Name string
	Pos  syntax.Pos
	// Broken holds of the behaviours that violate it.
	Broken *Formula
}

// A Connective is the sort of a Formula.
type Connective int

// The connectives, with the Parts that each has.
const (
	Literal    Connective = iota // none
	All                          // any number
	Any                          // any number
	Always                       // one
	Eventually                   // one
	Weak                         // none: WF of the Atom
	Strong                       // none: SF of the Atom
)

// A Formula is temporal, with negation only at its literals.
type Formula struct {
	Is    Connective
	Parts []*Formula
	// Atom is an index into Spec.Atoms.
	Atom    int
	Negated bool
	// Taken marks a literal that is about a step. Without it, an atom of Changes asks whether one is enabled.
	Taken bool
}

// An Atom has one of its fields. That of a WF or SF in an instance has two: whether its action is enabled, and taken.
type Atom struct {
	OfState, OfStep *Predicate
	// Changes yields the steps of the action of a WF or SF.
	Changes *Action
}

func join(is Connective, parts ...*Formula) *Formula { return &Formula{Is: is, Parts: parts} }

// Unfolded writes a WF or SF, or its negation, with [] and <>.
func (f *Formula) Unfolded() *Formula {
	some, always, sometime := duals(Any, All, f.Negated), duals(Always, Eventually, f.Negated), duals(Eventually, Always, f.Negated)
	disabled, taken := &Formula{Atom: f.Atom, Negated: !f.Negated}, &Formula{Atom: f.Atom, Negated: f.Negated, Taken: true}
	if f.Is == Weak {
		return join(always, join(sometime, join(some, disabled, taken)))
	}
	return join(some, join(sometime, join(always, disabled)), join(always, join(sometime, taken)))
}

func duals(plain, dual Connective, negated bool) Connective {
	if negated {
		return dual
	}
	return plain
}

func (s *Spec) atom(a Atom, negated bool) *Formula {
	s.tellsStepsApart = s.tellsStepsApart || a.OfStep != nil
	s.Atoms = append(s.Atoms, a)
	return &Formula{Atom: len(s.Atoms) - 1, Negated: negated}
}

// formula compiles a temporal formula, or its negation.
func (s *Spec) formula(t term, negated bool) *Formula {
	if !s.isTemporal(t) {
		return s.atom(Atom{OfState: s.predicate("", t, stateLevel)}, negated)
	}
	t = s.open(t)
	all, some := duals(All, Any, negated), duals(Any, All, negated)
	always, sometime := duals(Always, Eventually, negated), duals(Eventually, Always, negated)
	part := func(i int) *Formula { return s.formula(t.arg(i), negated) }
	opposite := func(i int) *Formula { return s.formula(t.arg(i), !negated) }
	switch op := t.expr.Op; op {
	case "~":
		return opposite(0)
	case "=>":
		return join(some, opposite(0), part(1))
	case "<=>":
		return join(all, join(some, opposite(0), part(1)), join(some, part(0), opposite(1)))
	case syntax.If:
		return join(all, join(some, opposite(0), part(1)), join(some, part(0), part(2)))
	case syntax.LeadsTo:
		return join(always, join(some, opposite(0), join(sometime, part(1))))
	case syntax.Always:
		return join(always, s.operand(t.arg(0), syntax.Stutter, negated))
	case syntax.Sometime:
		return join(sometime, s.operand(t.arg(0), syntax.Change, negated))
	case syntax.Weak, syntax.Strong:
		f := s.atom(s.fairness(t), negated)
		if f.Is = duals(Weak, Strong, op == syntax.Strong); negated {
			s.tellsStepsApart = true
			return f.Unfolded()
		}
		return f
	case syntax.And, syntax.Or:
		f := join(duals(all, some, op == syntax.Or))
		for i := range t.expr.Args {
			f.Parts = append(f.Parts, part(i))
		}
		return f
	case syntax.ForAll, syntax.Exists:
		f := join(duals(all, some, op == syntax.Exists))
		for _, instance := range s.instances(t) {
			f.Parts = append(f.Parts, s.formula(instance, negated))
		}
		return f
	default:
		t.expr.Pos.Refuse(string(op))
		return nil
	}
}

// fairness compiles the action of a WF or SF. In an instance, its steps cannot be generated as states of the spec.
func (s *Spec) fairness(t term) Atom {
	if t.expr.Fields == nil {
		return Atom{Changes: s.changes(t)}
	}
	change := &syntax.Expr{Op: syntax.Change, Pos: t.expr.Pos, Args: t.expr.Args}
	enabled := &syntax.Expr{Op: syntax.Enabled, Pos: t.expr.Pos, Args: []*syntax.Expr{change}, Fields: t.expr.Fields}
	return Atom{OfState: s.predicate("", term{enabled, t.scope}, stateLevel), OfStep: s.predicate("", term{change, t.scope}, actionLevel)}
}

// operand compiles what follows [] or <>, which may be an action of one form.
func (s *Spec) operand(t term, action syntax.Op, negated bool) *Formula {
	if s.open(t).expr.Op == action {
		f := s.atom(Atom{OfStep: s.predicate("", t, actionLevel)}, negated)
		f.Taken = true
		return f
	}
	return s.formula(t, negated)
}
