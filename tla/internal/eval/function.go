package eval

import (
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// function compiles the operators on functions, records and tuples, and returns nil for any other.
func (c *compiler) function(e *syntax.Expr, sc *scope) valueFunc {
	switch e.Op {
	case syntax.Tuple:
		items := c.values(e.Args, sc)
		domain := c.Store.Interval(1, int64(len(items)))
		return func() value.Value { return c.Store.Function(domain, evaluate(newRow(), items)) }
	case syntax.Record:
		keys, fields := c.keysOf(e), c.values(e.Args, sc)
		return func() value.Value { return c.Store.Pairs(keys, evaluate(newRow(), fields)) }
	case syntax.Function:
		return c.constructor(e, sc)
	case syntax.Apply:
		return c.application(e, sc)
	case syntax.Except:
		return c.except(e, sc)
	case "DOMAIN":
		function := c.value(e.Args[0], sc)
		return func() value.Value {
			domain, _ := c.Store.Parts(c.require(value.Function, function(), e))
			return domain
		}
	default:
		return nil
	}
}

func (c *compiler) constructor(e *syntax.Expr, sc *scope) valueFunc {
	over, inner := c.binder(e.Binds, sc)
	body := c.value(e.Args[0], inner)
	var keys, results []value.Value
	collect := func() bool {
		key := *over.ranges[0].element
		if len(over.ranges) > 1 {
			key = c.Store.Tuple(over.bound()...)
		}
		keys, results = append(keys, key), append(results, body())
		limitSize(float64(len(keys)), e)
		return false
	}
	return func() value.Value {
		keys, results = keys[:0], results[:0]
		over.any(collect)
		return c.Store.Pairs(keys, results)
	}
}

func (c *compiler) application(e *syntax.Expr, sc *scope) valueFunc {
	function, argument := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
	return func() value.Value {
		f, key := c.require(value.Function, function(), e), argument()
		domain, results := c.Store.Parts(f)
		index := c.Store.Index(domain, key)
		if index < 0 {
			e.Pos.Fail("%.200s is not in the domain of %.200s", c.Store.Format(key), c.Store.Format(f))
		}
		return results[index]
	}
}

// except leaves a function as it is if the path is not in its domain, as TLA+ defines.
func (c *compiler) except(e *syntax.Expr, sc *scope) valueFunc {
	last := len(e.Args) - 1
	function, path := c.value(e.Args[0], sc), c.values(e.Args[1:last], sc)
	inner, old := c.bind(syntax.Old, sc)
	replacement := c.value(e.Args[last], inner)
	var replace func(v value.Value, path []valueFunc) value.Value
	replace = func(v value.Value, path []valueFunc) value.Value {
		if len(path) == 0 {
			*old = v
			return replacement()
		}
		domain, results := c.Store.Parts(c.require(value.Function, v, e))
		index := c.Store.Index(domain, path[0]())
		if index < 0 {
			return v
		}
		return c.Store.With(v, index, replace(results[index], path[1:]))
	}
	return func() value.Value { return replace(function(), path) }
}
