package eval

import (
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// A FailedAssertion is the cause of the panic with which a false Assert ends an evaluation.
type FailedAssertion struct{ Fault *syntax.Error }

// tlc compiles the native operators of the module TLC, and returns nil for any other.
func (c *compiler) tlc(e *syntax.Expr, sc *scope) valueFunc {
	store := c.Store
	switch e.Op {
	case ":>":
		key, result := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value { return store.Function(store.Set(key()), []value.Value{result()}) }
	case "@@":
		first, second := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value {
			return c.merged(c.require(value.Function, first(), e.Args[0]), c.require(value.Function, second(), e.Args[1]))
		}
	case "ToString":
		compute := c.value(e.Args[0], sc)
		return func() value.Value {
			v := compute()
			if v.Kind() >= value.Set { // TLC's text depends on how the value was made
				e.Pos.Refuse("ToString of a set or a function")
			}
			return store.Computed(store.Format(v))
		}
	case "Assert":
		holds, message := c.predicate(e.Args[0], sc), c.value(e.Args[1], sc)
		return func() value.Value {
			if !holds() {
				panic(FailedAssertion{&syntax.Error{Pos: e.Pos, Message: "this assertion is false: " + store.Abridge(200, message())}})
			}
			return value.True
		}
	default:
		return nil
	}
}

func (c *compiler) merged(first, second value.Value) value.Value {
	store := c.Store
	a, ofA := store.Parts(first)
	b, ofB := store.Parts(second)
	domain, results := store.Union(a, b), newRow()
	for _, key := range store.Elements(domain) {
		if at := store.Index(a, key); at >= 0 {
			results = append(results, ofA[at])
		} else {
			results = append(results, ofB[store.Index(b, key)])
		}
	}
	return store.Function(domain, results)
}
