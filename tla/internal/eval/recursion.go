package eval

import (
	"fmt"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// maxRecursion is the most calls of one operator that may be under way.
const maxRecursion = 20_000

// A procedure is a recursive definition at one place where it is used from outside.
// It has a frame for each depth of call, which is compiled when a call first goes so deep.
type procedure struct {
	of      *scope
	context context // of its body
	outer   *procedure
	slot    int // what a call from within reads, so that none is taken for a constant
	frames  []*frame
	active  int
	results map[value.Value]value.Value // of a function, during its outermost call
}

type frame struct {
	arguments []*argument
	body      valueFunc
}

// An argument is evaluated in its caller's frame, when it is first needed.
type argument struct {
	compute valueFunc
	value   value.Value
	context context
}

func (sc *scope) isFunction() bool { return len(sc.params) == 0 && sc.body.Op == syntax.Function }

// procedureOf returns the procedure of a definition that is being compiled, or else a new one.
func (c *compiler) procedureOf(named *scope) *procedure {
	for p := c.procedure; p != nil; p = p.outer {
		if p.of == named && p.context.primed == c.primed && p.context.enabled == c.enabled {
			c.reads.add(input{slot: p.slot})
			return p
		}
	}
	p := &procedure{of: named, context: c.context, outer: c.procedure}
	p.context.procedure = p
	c.measure(func() {
		p.slot = c.newSlot()
		c.addFrame(p)
	})
	return p
}

func (c *compiler) addFrame(p *procedure) {
	defer func(outer context) { c.context = outer }(c.context)
	c.context = p.context
	f, sc := &frame{}, p.of.within
	if p.of.isFunction() {
		f.arguments = []*argument{{}}
		f.body = c.resultAt(&f.arguments[0].value, p.of.body, sc)
	} else {
		for _, param := range p.of.params {
			f.arguments = append(f.arguments, &argument{context: c.context})
			sc = &scope{name: param.Text, outer: sc, slot: c.newSlot(), argument: f.arguments[len(f.arguments)-1]}
		}
		f.body = c.value(p.of.body, sc)
	}
	p.frames = append(p.frames, f)
}

// enter returns the frame for one more call. The caller defers leave.
func (c *compiler) enter(p *procedure, e *syntax.Expr) *frame {
	if c.Store.Spend(1); p.active == maxRecursion {
		panic(value.Limit(fmt.Sprintf("the limit of %d calls within each other, at %s:%d,", maxRecursion, e.Pos.File, e.Pos.Line)))
	}
	if p.active == len(p.frames) {
		c.reads = reads{}
		c.addFrame(p)
	}
	p.active++
	return p.frames[p.active-1]
}

func (p *procedure) leave() {
	if p.active--; p.active == 0 {
		clear(p.results)
	}
}

// call compiles a use of a recursive operator.
func (c *compiler) call(named *scope, e *syntax.Expr, sc *scope) valueFunc {
	p, computes := c.procedureOf(named), c.values(e.Args, sc)
	return func() value.Value {
		f := c.enter(p, e)
		defer p.leave()
		for i, a := range f.arguments {
			a.compute, a.value = computes[i], 0
		}
		return f.body()
	}
}

func (c *compiler) parameter(e *syntax.Expr, named *scope) valueFunc {
	a := named.argument
	if c.reads.add(input{slot: named.slot}); a.context.primed != c.primed || a.context.enabled != c.enabled {
		return refusal(e, "a parameter of a recursive operator under a prime or ENABLED")
	}
	return func() value.Value {
		if a.value == 0 {
			a.value = a.compute()
		}
		return a.value
	}
}

// pointwise returns the definition of a function that is applied without being
// built, because it is recursive or its domain is infinite. It is nil for any other.
func (c *compiler) pointwise(e *syntax.Expr, sc *scope) *scope {
	for e.Op == syntax.Name {
		c.descend(e)()
		named := c.lookUp(e.Text, sc)
		if named == nil || named.body == nil || len(named.params) > 0 || c.isFree(e) {
			return nil
		}
		if named.isFunction() && (named.recursive || c.isInfinite(named.body.Binds[0].Set, named.within)) {
			return named
		}
		e, sc = named.body, named.within
	}
	return nil
}

// callFunction compiles f[x] for a pointwise f.
func (c *compiler) callFunction(named *scope, e *syntax.Expr, sc *scope) valueFunc {
	p, argument := c.procedureOf(named), c.value(e.Args[1], sc)
	if p.results == nil {
		p.results = map[value.Value]value.Value{}
	}
	return func() value.Value {
		key := argument()
		if known := p.results[key]; known != 0 {
			return known
		}
		f := c.enter(p, e)
		defer p.leave()
		f.arguments[0].value = key
		result := f.body()
		if p.active > 1 && len(p.results) < maxElements {
			p.results[key] = result
		}
		return result
	}
}

func domainOf(function *syntax.Expr) *syntax.Expr {
	product := &syntax.Expr{Op: syntax.Product, Pos: function.Pos}
	for _, bind := range function.Binds {
		product.Args = append(product.Args, bind.Set)
	}
	if len(product.Args) == 1 {
		return product.Args[0]
	}
	return product
}

// resultAt compiles the result of a function's constructor for the key in a cell.
func (c *compiler) resultAt(key *value.Value, function *syntax.Expr, sc *scope) valueFunc {
	has := c.member(domainOf(function), sc)
	over, inner := c.binder(function.Binds, sc)
	body := c.value(function.Args[0], inner)
	return func() value.Value {
		if !has(*key) {
			function.Pos.Fail("%.200s is not in the domain of this function", c.Store.Format(*key))
		}
		if len(over.ranges) == 1 {
			over.assign(&over.ranges[0], *key)
		} else {
			items, _ := c.Store.Items(*key)
			over.restore(items)
		}
		return body()
	}
}
