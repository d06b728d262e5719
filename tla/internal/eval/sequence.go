package eval

import (
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

func (c *compiler) items(e *syntax.Expr, sc *scope) func() []value.Value {
	compute := c.value(e, sc)
	return func() []value.Value {
		v := compute()
		if v.Kind() == value.String {
			e.Pos.Refuse("a string as a sequence")
		}
		items, isSequence := c.Store.Items(v)
		if !isSequence {
			c.mismatch("a sequence", v, e)
		}
		return items
	}
}

// sequence compiles the operators of Sequences, and returns nil for any other.
func (c *compiler) sequence(e *syntax.Expr, sc *scope) valueFunc {
	switch e.Op {
	case "Len":
		items := c.items(e.Args[0], sc)
		return func() value.Value { return value.Int(int32(len(items()))) }
	case "Head", "Tail":
		return c.split(e, sc)
	case "Append":
		items, last := c.items(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value { return c.Store.Tuple(append(append(newRow(), items()...), last())...) }
	case `\o`:
		front, back := c.items(e.Args[0], sc), c.items(e.Args[1], sc)
		return func() value.Value {
			joined := append(append(newRow(), front()...), back()...)
			limitSize(float64(len(joined)), e)
			return c.Store.Tuple(joined...)
		}
	case "SubSeq":
		return c.subSequence(e, sc)
	case syntax.SelectSeq:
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

func (c *compiler) selection(e *syntax.Expr, sc *scope) valueFunc {
	const item = "the item" // no name of a spec has a space
	sequence := c.items(e.Args[0], sc)
	inner, cell := c.bind(item, sc)
	test := *e.Args[1]
	test.Args = []*syntax.Expr{{Op: syntax.Name, Pos: e.Pos, Text: item}}
	holds := c.predicate(&test, inner)
	return func() value.Value {
		kept := newRow()
		for _, v := range sequence() {
			c.Store.Spend(1)
			if *cell = v; holds() {
				kept = append(kept, v)
			}
		}
		return c.Store.Tuple(kept...)
	}
}
