package eval

import (
	"unicode/utf16"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

func (c *compiler) items(e *syntax.Expr, sc *scope) func() []value.Value {
	compute := c.value(e, sc)
	return func() []value.Value { return c.itemsOf(compute(), e) }
}

func (c *compiler) itemsOf(v value.Value, e *syntax.Expr) []value.Value {
	items, isSequence := c.Store.Items(v)
	if v.Kind() == value.String {
		e.Pos.Refuse("a string as a sequence, other than in Len and \\o,")
	} else if !isSequence {
		c.mismatch("a sequence", v, e)
	}
	return items
}

// sequence compiles the operators of Sequences, and returns nil for any other.
func (c *compiler) sequence(e *syntax.Expr, sc *scope) valueFunc {
	switch e.Op {
	case "Len":
		compute := c.value(e.Args[0], sc)
		return func() value.Value {
			v := compute()
			if v.Kind() == value.String {
				return value.Int(int32(len(utf16.Encode([]rune(c.Store.Text(v))))))
			}
			return value.Int(int32(len(c.itemsOf(v, e.Args[0]))))
		}
	case "Head", "Tail":
		return c.split(e, sc)
	case "Append":
		items, last := c.items(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value { return c.Store.Tuple(append(append(newRow(), items()...), last())...) }
	case `\o`:
		return c.concatenation(e, sc)
	case "SubSeq":
		return c.subSequence(e, sc)
	case "SetToSeq":
		elements := c.elements(e.Args[0], sc)
		return func() value.Value { return c.Store.Tuple(elements()...) }
	case "FoldLeft":
		return c.fold(e, sc)
	case "SelectSeq":
		return c.selection(e, sc)
	default:
		return nil
	}
}

func (c *compiler) split(e *syntax.Expr, sc *scope) valueFunc {
	sequence := c.items(e.Args[0], sc)
	return func() value.Value {
		items := sequence()
		if len(items) == 0 {
			e.Pos.Fail("the empty sequence has no %s", e.Op)
		}
		if e.Op == "Head" {
			return items[0]
		}
		return c.Store.Tuple(items[1:]...)
	}
}

func (c *compiler) subSequence(e *syntax.Expr, sc *scope) valueFunc {
	sequence, from, to := c.items(e.Args[0], sc), c.integer(e.Args[1], sc), c.integer(e.Args[2], sc)
	return func() value.Value {
		items, first, last := sequence(), from(), to()
		if first > last {
			return c.Store.Tuple()
		}
		if first < 1 || last > int64(len(items)) {
			e.Pos.Fail("%d..%d is not within a sequence of %d", first, last, len(items))
		}
		return c.Store.Tuple(items[first-1 : last]...)
	}
}

// operator compiles an operator that is an argument, and returns the slots of its parameters.
func (c *compiler) operator(lambda *syntax.Expr, sc *scope) (body valueFunc, params []*value.Value) {
	for _, param := range lambda.Defs[0].Params {
		var cell *value.Value
		sc, cell = c.bind(param.Text, sc)
		params = append(params, cell)
	}
	return c.value(lambda.Defs[0].Body, sc), params
}

func (c *compiler) selection(e *syntax.Expr, sc *scope) valueFunc {
	sequence := c.items(e.Args[0], sc)
	test, params := c.operator(e.Args[1], sc)
	return func() value.Value {
		kept := newRow()
		for _, v := range sequence() {
			c.Store.Spend(1)
			if *params[0] = v; c.require(value.Boolean, test(), e.Args[1]) == value.True {
				kept = append(kept, v)
			}
		}
		return c.Store.Tuple(kept...)
	}
}

func (c *compiler) fold(e *syntax.Expr, sc *scope) valueFunc {
	combine, params := c.operator(e.Args[0], sc)
	base, sequence := c.value(e.Args[1], sc), c.items(e.Args[2], sc)
	return func() value.Value {
		result := base()
		for _, v := range sequence() {
			c.Store.Spend(1)
			*params[0], *params[1] = result, v
			result = combine()
		}
		return result
	}
}

// concatenation joins two sequences, or two strings.
func (c *compiler) concatenation(e *syntax.Expr, sc *scope) valueFunc {
	front, back := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
	return func() value.Value {
		a, b := front(), back()
		if a.Kind() == value.String && b.Kind() == value.String {
			return c.Store.Computed(c.Store.Text(a) + c.Store.Text(b))
		}
		joined := append(append(newRow(), c.itemsOf(a, e.Args[0])...), c.itemsOf(b, e.Args[1])...)
		limitSize(float64(len(joined)), e)
		return c.Store.Tuple(joined...)
	}
}
