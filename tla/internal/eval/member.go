package eval

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

type memberFunc = func(value.Value) bool

func (c *compiler) every(values []value.Value, has memberFunc) bool {
	for _, v := range values {
		c.Store.Spend(1)
		if !has(v) {
			return false
		}
	}
	return true
}

// member compiles a test for membership. It follows the shape of the set and
// does not list it, so the set may be huge or infinite.
func (c *compiler) member(e *syntax.Expr, sc *scope) memberFunc {
	defer c.descend(e)()
	if x, ok := c.expand(e, sc); ok {
		has := c.member(x.body, x.scope)
		if forget := x.forgetter(); forget != nil {
			return func(v value.Value) bool { forget(); return has(v) }
		}
		return has
	}
	switch e.Op {
	case "Int":
		return c.ofKind(value.Integer, e, func(value.Value) bool { return true })
	case "STRING":
		return c.ofKind(value.String, e, func(value.Value) bool { return true })
	case "Nat":
		return c.ofKind(value.Integer, e, func(v value.Value) bool { return v.Int() >= 0 })
	case "..":
		low, high := c.integer(e.Args[0], sc), c.integer(e.Args[1], sc)
		return c.ofKind(value.Integer, e, func(v value.Value) bool { return low() <= v.Int() && v.Int() <= high() })
	case "SUBSET":
		has := c.member(e.Args[0], sc)
		return c.ofKind(value.Set, e, func(v value.Value) bool { return c.every(c.Store.Elements(v), has) })
	case "Seq", syntax.Functions, syntax.Product, syntax.Records:
		return c.ofKind(value.Function, e, c.functionMember(e, sc))
	case `\cup`, `\cap`, `\`:
		return combined(e.Op, c.member(e.Args[0], sc), c.member(e.Args[1], sc))
	case "UNION":
		return c.unionMember(e, sc)
	case syntax.Filter:
		return c.filterMember(e, sc)
	case syntax.If, syntax.Case:
		arm := arms(c, e, sc, func(body *syntax.Expr) memberFunc { return c.member(body, sc) })
		return func(v value.Value) bool { return arm()(v) }
	default:
		return c.listedMember(e, sc)
	}
}

// ofKind guards a test that makes sense for one kind. A model value is in no such set.
func (c *compiler) ofKind(kind value.Kind, e *syntax.Expr, has memberFunc) memberFunc {
	return func(v value.Value) bool { return v.Kind() != value.Model && has(c.require(kind, v, e)) }
}

func combined(op syntax.Op, a, b memberFunc) memberFunc {
	if op == `\cup` {
		return func(v value.Value) bool { return a(v) || b(v) }
	}
	wanted := op == `\cap`
	return func(v value.Value) bool { return a(v) && b(v) == wanted }
}

func (c *compiler) listedMember(e *syntax.Expr, sc *scope) memberFunc {
	compute := c.value(e, sc)
	return func(v value.Value) bool {
		set := c.require(value.Set, compute(), e)
		if c.Store.Index(set, v) >= 0 {
			return true
		}
		elements := c.Store.Elements(set)
		return len(elements) > 0 && c.equal(v, elements[len(elements)-1], e) // never equal, but it may be of the wrong kind
	}
}

func (c *compiler) unionMember(e *syntax.Expr, sc *scope) memberFunc {
	family := e.Args[0]
	if family.Op == syntax.Set {
		tests := each(family.Args, sc, c.member)
		return func(v value.Value) bool {
			return slices.ContainsFunc(tests, func(has memberFunc) bool { return has(v) })
		}
	}
	if family.Op != syntax.Map {
		return c.listedMember(e, sc)
	}
	over, inner := c.binder(family.Binds, sc)
	has := c.member(family.Args[0], inner)
	return func(v value.Value) bool { return over.any(func() bool { return has(v) }) }
}

func (c *compiler) filterMember(e *syntax.Expr, sc *scope) memberFunc {
	has := c.member(e.Binds[0].Set, sc)
	over, inner := c.binder(e.Binds, sc)
	holds := c.predicate(e.Args[0], inner)
	return func(v value.Value) bool {
		if !has(v) {
			return false
		}
		over.assign(&over.ranges[0], v)
		return holds()
	}
}

func (c *compiler) functionMember(e *syntax.Expr, sc *scope) memberFunc {
	store := c.Store
	switch e.Op {
	case "Seq":
		has := c.member(e.Args[0], sc)
		return func(v value.Value) bool {
			items, isSequence := store.Items(v)
			return isSequence && c.every(items, has)
		}
	case syntax.Functions:
		wanted, has := c.value(e.Args[0], sc), c.member(e.Args[1], sc)
		return func(v value.Value) bool {
			domain, results := store.Parts(v)
			return domain == c.require(value.Set, wanted(), e.Args[0]) && c.every(results, has)
		}
	default:
		keys, tests := c.keysOf(e), each(e.Args, sc, c.member)
		wanted := store.Set(slices.Clone(keys)...)
		return func(v value.Value) bool {
			domain, results := store.Parts(v)
			for i, key := range keys {
				if domain != wanted || !tests[i](results[store.Index(domain, key)]) {
					return false
				}
			}
			return true
		}
	}
}

// isInfinite reports whether a set is plainly infinite.
func (c *compiler) isInfinite(e *syntax.Expr, sc *scope) bool {
	defer c.descend(e)()
	if x, ok := c.expand(e, sc); ok {
		return c.isInfinite(x.body, x.scope)
	}
	return e.Op == "Nat" || e.Op == "Int" || e.Op == "STRING"
}

func (c *compiler) isFinite(e *syntax.Expr, sc *scope) func() bool {
	if c.isInfinite(e, sc) {
		return func() bool { return false }
	}
	list := c.elements(e, sc)
	return func() bool { list(); return true }
}
