package eval

import (
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// predicate compiles an expression that must be a boolean.
func (c *compiler) predicate(e *syntax.Expr, sc *scope) func() bool {
	defer c.descend(e)()
	if !c.isCostly(e, sc) { // a costly one is compiled as a value, which has a cache
		if holds := c.logic(e, sc); holds != nil {
			return holds
		}
	}
	compute := c.value(e, sc)
	return func() bool { return c.require(value.Boolean, compute(), e) == value.True }
}

// logic compiles the operators whose result is a boolean, and returns nil for any other.
func (c *compiler) logic(e *syntax.Expr, sc *scope) func() bool {
	switch e.Op {
	case syntax.And, syntax.Or:
		return junction(each(e.Args, sc, c.predicate), e.Op == syntax.Or)
	case "~":
		return not(c.predicate(e.Args[0], sc))
	case "=>":
		p, q := c.predicate(e.Args[0], sc), c.predicate(e.Args[1], sc)
		return func() bool { return !p() || q() }
	case "<=>":
		p, q := c.predicate(e.Args[0], sc), c.predicate(e.Args[1], sc)
		return func() bool { return p() == q() }
	case syntax.Exists:
		over, inner := c.binder(e.Binds, sc)
		holds := c.predicate(e.Args[0], inner)
		return func() bool { return over.any(holds) }
	case syntax.ForAll:
		over, inner := c.binder(e.Binds, sc)
		fails := not(c.predicate(e.Args[0], inner))
		return func() bool { return !over.any(fails) }
	case syntax.Unchanged:
		return c.same(e.Args[0], sc)
	case syntax.Stutter:
		return junction([]func() bool{c.predicate(e.Args[0], sc), c.same(e.Args[1], sc)}, true)
	case syntax.Change:
		return junction([]func() bool{c.predicate(e.Args[0], sc), not(c.same(e.Args[1], sc))}, false)
	case syntax.Enabled:
		return c.isEnabled(e, sc)
	default:
		return c.relation(e, sc)
	}
}

func (c *compiler) relation(e *syntax.Expr, sc *scope) func() bool {
	switch e.Op {
	case "=", "#":
		a, b, wanted := c.value(e.Args[0], sc), c.value(e.Args[1], sc), e.Op == "="
		return func() bool {
			x, y := a(), b()
			if x.Kind() == y.Kind() {
				return (x == y) == wanted
			}
			return c.equal(x, y, e) == wanted
		}
	case "<", ">", "<=", ">=":
		return c.comparison(e, sc)
	case `\in`, `\notin`:
		element, has, wanted := c.value(e.Args[0], sc), c.member(e.Args[1], sc), e.Op == `\in`
		return func() bool { return has(element()) == wanted }
	case `\subseteq`:
		elements, has := c.elements(e.Args[0], sc), c.member(e.Args[1], sc)
		return func() bool { return c.every(elements(), has) }
	case "IsFiniteSet":
		return c.isFinite(e.Args[0], sc)
	default:
		return nil
	}
}

func not(holds func() bool) func() bool { return func() bool { return !holds() } }

// junction stops at the first part whose value is decisive: false for a conjunction.
func junction(parts []func() bool, decisive bool) func() bool {
	return func() bool {
		for _, part := range parts {
			if part() == decisive {
				return decisive
			}
		}
		return !decisive
	}
}

// same compiles UNCHANGED e as a test.
func (c *compiler) same(e *syntax.Expr, sc *scope) func() bool {
	if t := c.open(term{e, sc}); t.expr.Op == syntax.Tuple {
		return junction(each(t.expr.Args, t.scope, c.same), false)
	}
	before, after := c.value(e, sc), priming(c, e.Pos, func() valueFunc { return c.value(e, sc) })
	return func() bool { return before() == after() }
}

// equal refuses, as TLC does, to compare values of different kinds unless one is a model value.
func (c *compiler) equal(a, b value.Value, e *syntax.Expr) bool {
	if a.Kind() != b.Kind() && a.Kind() != value.Model && b.Kind() != value.Model {
		e.Pos.Fail("cannot compare %.200s with %.200s", c.Store.Format(a), c.Store.Format(b))
	}
	return a == b
}
