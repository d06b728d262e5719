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

// isTemporal reports whether a term is a temporal formula, or a conjunction with one in it.
func (c *compiler) isTemporal(t term) bool {
	defer c.descend(t.expr)()
	switch t = c.open(t); t.expr.Op {
	case syntax.Always, syntax.Sometime, syntax.LeadsTo, syntax.Weak, syntax.Strong:
		return true
	case syntax.ForAll:
		_, inner := c.binder(t.expr.Binds, t.scope)
		return c.isTemporal(term{t.expr.Args[0], inner})
	case syntax.And:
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
	if !s.newCompiler(actionLevel).isTemporal(t) {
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

// setSpecification reads Init /\ [][Next]_v /\ fairness.
func (s *Spec) setSpecification(name syntax.Word) {
	var initial []term
	for _, t := range s.conjuncts(s.named(name)) {
		switch t.expr.Op {
		case syntax.Weak, syntax.Strong:
			s.Fairness = append(s.Fairness, Fairness{Strong: t.expr.Op == syntax.Strong, Steps: s.changes(t)})
		case syntax.Always:
			step := s.open(t.arg(0))
			if step.expr.Op != syntax.Stutter || s.Next != nil {
				t.expr.Pos.Refuse("a specification with a [] other than its one [][Next]_v")
			}
			s.Next = s.successors(step.arg(0))
		default:
			initial = append(initial, t)
		}
	}
	if initial == nil || s.Next == nil {
		name.Pos.Fail("%s is not of the form Init /\\ [][Next]_v", name.Text)
	}
	s.Init = s.initial(initial)
}

func (s *Spec) addProperty(name syntax.Word) {
	state := func(t term) *Predicate { return s.predicate(name.Text, t, stateLevel) }
	for _, t := range s.conjuncts(s.named(name)) {
		switch t.expr.Op {
		case syntax.Sometime:
			s.Promises = append(s.Promises, Promise{Goal: state(t.arg(0))})
		case syntax.LeadsTo:
			s.Promises = append(s.Promises, Promise{Trigger: state(t.arg(0)), Goal: state(t.arg(1))})
		case syntax.Always:
			if body := s.open(t.arg(0)); body.expr.Op == syntax.Stutter {
				s.Steps = append(s.Steps, s.predicate(name.Text, body, actionLevel))
			} else {
				s.Invariants = append(s.Invariants, state(body))
			}
		default:
			s.Initially = append(s.Initially, state(t))
		}
	}
}
