package eval

import (
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

type valueFunc = func() value.Value

func literal(v value.Value) valueFunc { return func() value.Value { return v } }

// value compiles an expression. One that reads nothing is evaluated once, when first needed.
func (c *compiler) value(e *syntax.Expr, sc *scope) valueFunc {
	defer c.descend(e)()
	var compute valueFunc
	read := c.measure(func() { compute = c.valueOf(e, sc) })
	if read.isNothing() && (e.Args != nil || e.Binds != nil) {
		return remembering(new(value.Value), compute)
	}
	if c.isCostly(e, sc) {
		if cached := c.cached(read, compute); cached != nil {
			return cached
		}
	}
	return compute
}

func (c *compiler) valueOf(e *syntax.Expr, sc *scope) valueFunc {
	switch e.Op {
	case syntax.Name:
		return c.name(e, sc)
	case syntax.Let:
		return c.expanded(e, sc)
	case syntax.Number:
		return literal(value.Int(int32(e.Int)))
	case syntax.String:
		return literal(c.Store.String(e.Text))
	case syntax.Model:
		return literal(c.Store.Model(e.Text))
	case syntax.Refused:
		return refusal(e, e.Text)
	case "-+->", `\cdot`, "TLCGet", "TLCSet", "RandomElement", "JavaTime", "Any":
		return refusal(e, string(e.Op))
	case "TRUE", "FALSE":
		return literal(value.Bool(e.Op == "TRUE"))
	case syntax.Prime:
		return priming(c, e.Pos, func() valueFunc { return c.value(e.Args[0], sc) })
	case syntax.If, syntax.Case:
		arm := arms(c, e, sc, func(body *syntax.Expr) valueFunc { return c.value(body, sc) })
		return func() value.Value { return arm()() }
	case syntax.Choose:
		return c.choose(e, sc)
	case syntax.Always, syntax.Sometime, syntax.LeadsTo, syntax.Weak, syntax.Strong:
		e.Pos.Refuse("a temporal formula (" + string(e.Op) + ") in this place")
	default:
	}
	for _, compile := range []func(*syntax.Expr, *scope) valueFunc{c.arithmetic, c.set, c.function, c.sequence, c.tlc} {
		if compute := compile(e, sc); compute != nil {
			return compute
		}
	}
	holds := c.logic(e, sc)
	return func() value.Value { return value.Bool(holds()) }
}

// refusal refuses a construct only if its value is needed.
func refusal(e *syntax.Expr, construct string) valueFunc {
	return func() value.Value {
		e.Pos.Refuse(construct)
		return 0
	}
}

func (c *compiler) values(exprs []*syntax.Expr, sc *scope) []valueFunc {
	return each(exprs, sc, c.value)
}

func each[T any](exprs []*syntax.Expr, sc *scope, compile func(*syntax.Expr, *scope) T) []T {
	compiled := make([]T, len(exprs))
	for i, e := range exprs {
		compiled[i] = compile(e, sc)
	}
	return compiled
}

// evaluate appends the value of each function to a row.
func evaluate(row []value.Value, computes []valueFunc) []value.Value {
	for _, compute := range computes {
		row = append(row, compute())
	}
	return row
}

// newRow returns room for a few values, on the caller's stack.
func newRow() []value.Value { return make([]value.Value, 0, 16) }

func (c *compiler) require(kind value.Kind, v value.Value, e *syntax.Expr) value.Value {
	if v.Kind() != kind {
		c.mismatch(kind.String(), v, e)
	}
	return v
}

func (c *compiler) mismatch(wanted string, v value.Value, e *syntax.Expr) {
	e.Pos.Fail("expected %s, found %.200s", wanted, c.Store.Format(v))
}

// arms compiles an IF or a CASE into a function that picks the first arm whose guard holds.
func arms[T any](c *compiler, e *syntax.Expr, sc *scope, compile func(*syntax.Expr) T) func() T {
	var guards []func() bool
	var bodies []T
	for i, arg := range e.Args {
		if i%2 == 0 && i+1 < len(e.Args) {
			guards = append(guards, c.predicate(arg, sc))
		} else {
			bodies = append(bodies, compile(arg))
		}
	}
	return func() T {
		for i, guard := range guards {
			if guard() {
				return bodies[i]
			}
		}
		if len(bodies) == len(guards) {
			e.Pos.Fail("no arm of this CASE applies")
		}
		return bodies[len(guards)]
	}
}

func (c *compiler) choose(e *syntax.Expr, sc *scope) valueFunc {
	over, inner := c.binder(e.Binds, sc)
	holds := c.predicate(e.Args[0], inner)
	return func() value.Value {
		if !over.any(holds) {
			e.Pos.Fail("no element satisfies this CHOOSE")
		}
		return *over.ranges[0].element
	}
}
