package eval

import "github.com/morphsim/morphsim/tla/internal/syntax"

// open expands the definitions at the top of a term. Its parts are compiled
// apart from each other, so the names that it adds remember nothing.
func (c *compiler) open(t term) term {
	for {
		c.descend(t.expr)()
		x, ok := c.expand(t.expr, t.scope)
		if !ok {
			return t
		}
		for sc, left := x.scope, x.added; left > 0; sc, left = sc.outer, left-1 {
			sc.memory = nil
		}
		t = term{x.body, x.scope}
	}
}

func (t term) arg(i int) term { return term{t.expr.Args[i], t.scope} }

// isTemporal reports whether a term is a temporal formula, or has one in it.
func (c *compiler) isTemporal(t term) bool {
	defer c.descend(t.expr)()
	switch t = c.open(t); t.expr.Op {
	case syntax.Always, syntax.Sometime, syntax.LeadsTo, syntax.Weak, syntax.Strong, "-+->":
		return true
	case syntax.ForAll, syntax.Exists:
		_, inner := c.binder(t.expr.Binds, t.scope)
		return c.isTemporal(term{t.expr.Args[0], inner})
	case syntax.And, syntax.Or, "~", "=>", "<=>", syntax.If:
		for i := range t.expr.Args {
			if c.isTemporal(t.arg(i)) {
				return true
			}
		}
	default:
	}
	return false
}

// conjuncts takes a temporal formula apart at each /\, and at each \A over a constant set.
func (s *Spec) conjuncts(t term) []term {
	if !s.isTemporal(t) {
		return []term{t}
	}
	var parts []term
	switch t = s.open(t); t.expr.Op {
	case syntax.And:
		for i := range t.expr.Args {
			parts = append(parts, s.conjuncts(t.arg(i))...)
		}
	case syntax.ForAll:
		for _, instance := range s.instances(t) {
			parts = append(parts, s.conjuncts(instance)...)
		}
	default:
		parts = []term{t}
	}
	return parts
}

func (s *Spec) open(t term) term { return s.newCompiler(actionLevel).open(t) }

func (s *Spec) isTemporal(t term) bool { return s.newCompiler(actionLevel).isTemporal(t) }

// instances returns the body of a quantifier once for each binding of its names.
func (s *Spec) instances(t term) []term {
	c := s.newCompiler(constantLevel)
	over, inner := c.binder(t.expr.Binds, t.scope)
	var instances []term
	for _, binding := range over.all() {
		over.restore(binding)
		known := t.scope
		for bound := inner; bound != t.scope; bound = bound.outer {
			known = &scope{name: bound.name, outer: known, constant: *c.slots[bound.slot]}
		}
		instances = append(instances, term{t.expr.Args[0], known})
	}
	return instances
}

// stepOf returns the [A]_v of [][A]_v.
func (s *Spec) stepOf(t term) (step term, ok bool) {
	if t.expr.Op != syntax.Always {
		return term{}, false
	}
	step = s.open(t.arg(0))
	return step, step.expr.Op == syntax.Stutter
}

// setSpecification reads Init /\ [][Next]_v /\ fairness.
func (s *Spec) setSpecification(name syntax.Word) {
	var initial []term
	for _, t := range s.conjuncts(s.named(name)) {
		switch step, isStep := s.stepOf(t); {
		case isStep && s.Next == nil:
			s.Next = s.successors(step.arg(0))
		case isStep, t.expr.Op == syntax.Always && !s.isTemporal(t.arg(0)) && s.open(t.arg(0)).expr.Op != syntax.Change:
			t.expr.Pos.Refuse("a specification with a [] of states or steps other than its one [][Next]_v")
		case !s.isTemporal(t):
			initial = append(initial, t)
		case s.config.Properties != nil:
			s.Assumed = append(s.Assumed, s.formula(t, false))
		}
	}
	if initial == nil || s.Next == nil {
		name.Pos.Fail("%s is not of the form Init /\\ [][Next]_v", name.Text)
	}
	s.Init = s.initial(initial)
}

// addProperty leaves to liveness only what no single state or step can violate.
func (s *Spec) addProperty(name syntax.Word) {
	for _, t := range s.conjuncts(s.named(name)) {
		switch step, isStep := s.stepOf(t); {
		case isStep:
			s.Steps = append(s.Steps, s.predicate(name.Text, step, actionLevel))
		case !s.isTemporal(t):
			s.Initially = append(s.Initially, s.predicate(name.Text, t, stateLevel))
		case t.expr.Op == syntax.Always && !s.isTemporal(t.arg(0)):
			s.Invariants = append(s.Invariants, s.predicate(name.Text, t.arg(0), stateLevel))
		default:
			s.Promises = append(s.Promises, Promise{Name: name.Text, Pos: t.expr.Pos, Broken: s.formula(t, true)})
		}
	}
}
