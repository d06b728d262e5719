package eval

import (
	"slices"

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
		domain, ordered := c.Store.Set(slices.Clone(keys)...), make([]valueFunc, len(keys))
		for i, key := range keys {
			ordered[c.Store.Index(domain, key)] = fields[i]
		}
		return func() value.Value { return c.Store.Function(domain, evaluate(newRow(), ordered)) }
	case syntax.Function:
		return c.constructor(e, sc)
	case syntax.Apply:
		return c.application(e, sc)
	case syntax.Except:
		return c.except(e, sc)
	case "DOMAIN":
		if f := c.pointwise(e.Args[0], sc); f != nil {
			return c.value(domainOf(f.body), f.within)
		}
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
		if len(over.ranges) == 1 {
			return c.Store.Function(c.Store.Ordered(keys), results)
		}
		return c.Store.Pairs(keys, results)
	}
}

func (c *compiler) application(e *syntax.Expr, sc *scope) valueFunc {
	if f := c.pointwise(e.Args[0], sc); f != nil {
		return c.callFunction(f, e, sc)
	}
	function, argument := c.value(e.Args[0], sc), c.value(e.Args[1], sc)
	var lastDomain, lastKey value.Value // a field is nearly always where it was last time
	var index int
	return func() value.Value {
		f, key := c.require(value.Function, function(), e), argument()
		domain, results := c.Store.Parts(f)
		if domain != lastDomain || key != lastKey {
			lastDomain, lastKey, index = domain, key, c.Store.Index(domain, key)
		}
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
