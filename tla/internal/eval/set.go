package eval

import (
	"math"
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// maxElements is the largest collection that is ever listed.
const maxElements = 4_000_000

func limitSize(size float64, e *syntax.Expr) {
	if size > maxElements {
		e.Pos.Fail("this has more than %d elements, which is too many to list", maxElements)
	}
}

func (c *compiler) elements(e *syntax.Expr, sc *scope) func() []value.Value {
	compute := c.value(e, sc)
	return func() []value.Value { return c.Store.Elements(c.require(value.Set, compute(), e)) }
}

// set compiles the operators that list a set, and returns nil for any other.
func (c *compiler) set(e *syntax.Expr, sc *scope) valueFunc {
	store := c.Store
	switch e.Op {
	case "BOOLEAN":
		return literal(store.Set(value.False, value.True))
	case "Nat", "Int", "STRING", "Seq":
		return func() value.Value {
			e.Pos.Fail("%s is an infinite set: it can be asked for a member, but not listed", e.Op)
			return 0
		}
	case syntax.Set:
		elements := c.values(e.Args, sc)
		return func() value.Value { return store.Set(evaluate(newRow(), elements)...) }
	case "..":
		return c.interval(e, sc)
	case `\cup`:
		a, b := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value {
			union := store.Union(c.require(value.Set, a(), e.Args[0]), c.require(value.Set, b(), e.Args[1]))
			limitSize(float64(len(store.Elements(union))), e)
			return union
		}
	case `\cap`, `\`:
		return c.restricted(e, sc)
	case syntax.Filter, syntax.Map:
		return c.comprehension(e, sc)
	case "UNION":
		return c.union(e, sc)
	case "SUBSET":
		return c.subsets(e, sc)
	case syntax.Product, syntax.Records, syntax.Functions:
		return c.functionSet(e, sc)
	case "Cardinality":
		elements := c.elements(e.Args[0], sc)
		return func() value.Value { return value.Int(int32(len(elements()))) }
	default:
		return nil
	}
}

func (c *compiler) listed(elements []value.Value, e *syntax.Expr) value.Value {
	set := c.Store.Set(elements...)
	limitSize(float64(len(c.Store.Elements(set))), e)
	return set
}

func (c *compiler) interval(e *syntax.Expr, sc *scope) valueFunc {
	from, to := c.integer(e.Args[0], sc), c.integer(e.Args[1], sc)
	return func() value.Value {
		low, high := from(), to()
		limitSize(float64(high-low+1), e)
		return c.Store.Interval(low, high)
	}
}

// restricted compiles an intersection or a difference. It lists only one side.
func (c *compiler) restricted(e *syntax.Expr, sc *scope) valueFunc {
	listed, asked, wanted := e.Args[0], e.Args[1], e.Op == `\cap`
	if wanted && c.isInfinite(listed, sc) {
		listed, asked = asked, listed
	}
	elements, has := c.elements(listed, sc), c.member(asked, sc)
	return func() value.Value {
		kept := newRow()
		for _, element := range elements() {
			if c.Store.Spend(1); has(element) == wanted {
				kept = append(kept, element)
			}
		}
		return c.Store.Ordered(kept)
	}
}

func (c *compiler) comprehension(e *syntax.Expr, sc *scope) valueFunc {
	over, inner := c.binder(e.Binds, sc)
	body := c.value(e.Args[0], inner)
	var found []value.Value
	collect := func() bool {
		if v := body(); e.Op == syntax.Map {
			found = append(found, v)
		} else if c.require(value.Boolean, v, e.Args[0]) == value.True {
			found = append(found, *over.ranges[0].element)
		}
		limitSize(float64(len(found)), e)
		return false
	}
	return func() value.Value {
		found = found[:0]
		over.any(collect)
		if e.Op == syntax.Filter {
			return c.Store.Ordered(found)
		}
		return c.Store.Set(found...)
	}
}

func (c *compiler) union(e *syntax.Expr, sc *scope) valueFunc {
	sets := c.elements(e.Args[0], sc)
	return func() value.Value {
		all := newRow()
		for _, set := range sets() {
			c.Store.Spend(1)
			all = append(all, c.Store.Elements(c.require(value.Set, set, e))...)
		}
		return c.listed(all, e)
	}
}

func (c *compiler) subsets(e *syntax.Expr, sc *scope) valueFunc {
	base := c.elements(e.Args[0], sc)
	return func() value.Value {
		elements := base()
		limitSize(math.Exp2(float64(len(elements))), e)
		subsets := []value.Value{c.Store.Set()}
		for _, element := range elements {
			for _, smaller := range subsets {
				subsets = append(subsets, c.Store.Ordered(append(c.Store.Elements(smaller), element)))
			}
		}
		return c.Store.Set(subsets...)
	}
}

// keysOf returns the keys of a tuple, a record or a set of them, in the order written.
func (c *compiler) keysOf(e *syntax.Expr) []value.Value {
	keys := make([]value.Value, len(e.Args))
	for i := range keys {
		if keys[i] = value.Int(int32(i + 1)); e.Fields != nil {
			keys[i] = c.Store.String(e.Fields[i])
		}
	}
	return keys
}

// functionSet lists a product, a set of records or a set of functions.
func (c *compiler) functionSet(e *syntax.Expr, sc *scope) valueFunc {
	operands, keys := each(e.Args, sc, c.elements), c.keysOf(e)
	return func() value.Value {
		if e.Op == syntax.Functions {
			domain := operands[0]()
			return c.allFunctions(domain, slices.Repeat([][]value.Value{operands[1]()}, len(domain)), e)
		}
		choices := make([][]value.Value, len(operands))
		for i, operand := range operands {
			choices[i] = operand()
		}
		return c.allFunctions(keys, choices, e)
	}
}

// allFunctions returns the set of the functions that give each key one of its choices.
func (c *compiler) allFunctions(keys []value.Value, choices [][]value.Value, e *syntax.Expr) value.Value {
	size := 1.0
	for _, choice := range choices {
		size = min(size, maxElements+1) * float64(len(choice))
	}
	limitSize(size, e)
	functions, results := make([]value.Value, int(size)), make([]value.Value, len(keys))
	for n := range functions {
		digits := n
		for i, choice := range slices.Backward(choices) {
			results[i], digits = choice[digits%len(choice)], digits/len(choice)
		}
		functions[n] = c.Store.Pairs(keys, results)
	}
	return c.Store.Set(functions...)
}
