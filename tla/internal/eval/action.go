package eval

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// An action is compiled into a search that gives the next state its values, left
// to right, and calls a continuation for each way in which the formula can hold.
// It branches where TLC does, so that the two count the same generated states.

// A label names the definition that a step came from.
type label struct {
	name string
	args []valueFunc
}

// action compiles e, to be followed by then. While naming is true, e is still
// one of the alternatives of the whole formula, and its definitions name the step.
func (c *compiler) action(e *syntax.Expr, sc *scope, naming bool, then func()) func() {
	defer c.descend(e)()
	if x, ok := c.expand(e, sc); ok {
		return c.definedAction(e, sc, x, naming, then)
	}
	if naming && e.Op != syntax.Or && e.Op != syntax.Exists && e.Op != syntax.Stutter && e.Op != syntax.Change {
		c.unnamed++
	}
	switch e.Op {
	case syntax.And:
		for _, conjunct := range slices.Backward(e.Args[1:]) {
			then = c.laterAction(conjunct, sc, then)
		}
		return c.action(e.Args[0], sc, false, then)
	case syntax.Or:
		return c.inTurn(each(e.Args, sc, func(e *syntax.Expr, sc *scope) func() { return c.action(e, sc, naming, then) })...)
	case syntax.Exists:
		over, inner := c.binder(e.Binds, sc)
		body := c.action(e.Args[0], inner, naming, then)
		visit := func() bool { body(); return c.satisfied }
		return func() { over.any(visit) }
	case syntax.ForAll:
		return c.universalAction(e, sc, then)
	case syntax.If, syntax.Case:
		arm := arms(c, e, sc, func(body *syntax.Expr) func() { return c.action(body, sc, false, then) })
		return func() { arm()() }
	case "=>":
		return branch(c.predicate(e.Args[0], sc), c.action(e.Args[1], sc, false, then), then)
	case syntax.Unchanged:
		return c.unchanged(e.Args[0], sc, then)
	case syntax.Stutter:
		return c.inTurn(c.action(e.Args[0], sc, naming, then), c.unchanged(e.Args[1], sc, then))
	case syntax.Change:
		return c.action(e.Args[0], sc, naming, guarded(not(c.same(e.Args[1], sc)), then))
	case "=", `\in`:
		if index, ok := c.target(e.Args[0], sc, c.primed); ok {
			return branch(func() bool { return c.cells[index] == 0 }, c.assignment(e, sc, index, then), guarded(c.predicate(e, sc), then))
		}
	default:
	}
	return guarded(c.predicate(e, sc), then)
}

func guarded(holds func() bool, then func()) func() {
	return func() {
		if holds() {
			then()
		}
	}
}

func branch(holds func() bool, then, otherwise func()) func() {
	return func() {
		if holds() {
			then()
		} else {
			otherwise()
		}
	}
}

func (c *compiler) inTurn(alternatives ...func()) func() {
	return func() {
		c.Store.Spend(len(alternatives))
		for _, alternative := range alternatives {
			if alternative(); c.satisfied {
				return
			}
		}
	}
}

// laterAction compiles a conjunct other than the first. Once the next state is whole, it is only a test.
func (c *compiler) laterAction(e *syntax.Expr, sc *scope, then func()) func() {
	holds, search := c.predicate(e, sc), c.action(e, sc, false, then)
	return func() {
		if c.unassigned > 0 {
			search()
		} else if holds() {
			then()
		}
	}
}

func (c *compiler) definedAction(e *syntax.Expr, sc *scope, x expansion, naming bool, then func()) func() {
	unnamed := c.unnamed
	body := c.action(x.body, x.scope, naming, then)
	if forget := x.forgetter(); forget != nil {
		body = c.inTurn(forget, body)
	}
	if !naming || e.Op != syntax.Name || c.lookUp(e.Text, sc) != c.globals[e.Text] {
		return body
	}
	named := &label{name: syntax.Plain(e.Text)}
	if c.unnamed > unnamed && !slices.Contains(c.names, named.name) {
		c.names = append(c.names, named.name)
	}
	c.unnamed = unnamed
	if c.measure(func() { named.args = c.values(e.Args, sc) }).level == actionLevel {
		named.args = nil
	}
	return func() {
		outer := c.label
		c.label = named
		body()
		c.label = outer
	}
}

// isEnabled compiles ENABLED, as a search for a next state of its own.
func (c *compiler) isEnabled(e *syntax.Expr, sc *scope) func() bool {
	outer, read := c.context, c.reads
	if outer.highest == constantLevel {
		e.Pos.Fail("ENABLED stands where only constants may")
	}
	if outer.primed {
		return refusalOfTest(e, "ENABLED under a prime, or in an initial predicate,")
	}
	c.highest = actionLevel
	c.enabled, c.free = c.enabled+1, e.Fields
	search := c.action(e.Args[0], sc, false, func() { c.satisfied = true })
	c.context, c.reads.level = outer, max(read.level, stateLevel)
	saved := make(State, len(c.cells))
	return func() bool {
		unassigned, already := c.unassigned, c.satisfied
		copy(saved, c.cells)
		clear(c.cells)
		c.unassigned, c.satisfied = len(c.next)+len(e.Fields), false
		search()
		found := c.satisfied
		copy(c.cells, saved)
		c.unassigned, c.satisfied = unassigned, already
		return found
	}
}

func refusalOfTest(e *syntax.Expr, construct string) func() bool {
	refuse := refusal(e, construct)
	return func() bool { return refuse() == value.True }
}

// maxInstances keeps the continuations of universalAction within the stack.
const maxInstances = 100_000

// universalAction compiles \A as the conjunction of its instances: the first,
// and then the others from the last, as TLC takes them. Each instance runs inside
// the continuation of the one before, so it puts back the slots that they share.
func (c *compiler) universalAction(e *syntax.Expr, sc *scope, then func()) func() {
	firstSlot := len(c.slots)
	over, inner := c.binder(e.Binds, sc)
	var pending [][]value.Value
	var later func()
	var shared []*value.Value
	resume := func() {
		if len(pending) == 0 {
			then()
			return
		}
		saved, waiting := newRow(), pending
		for _, cell := range shared {
			saved = append(saved, *cell)
		}
		pending = waiting[:len(waiting)-1]
		over.restore(waiting[len(waiting)-1])
		if c.instances++; c.instances > maxInstances {
			panic(value.Limit(fmt.Sprintf("the limit of %d instances of \\A in one action", maxInstances)))
		}
		later()
		c.instances--
		pending = waiting
		for i, cell := range shared {
			*cell = saved[i]
		}
	}
	holds, first := c.predicate(e.Args[0], inner), c.action(e.Args[0], inner, false, resume)
	later = branch(func() bool { return c.unassigned > 0 }, first, guarded(holds, resume))
	shared = c.slots[firstSlot:]
	return func() {
		bindings := over.all()
		if len(bindings) == 0 {
			then()
			return
		}
		outer := pending
		pending = bindings[1:]
		over.restore(bindings[0])
		first()
		pending = outer
	}
}

// target returns the variable whose next value e is, if it is one.
func (c *compiler) target(e *syntax.Expr, sc *scope, primed bool) (index int, ok bool) {
	defer c.descend(e)()
	if x, ok := c.expand(e, sc); ok {
		return c.target(x.body, x.scope, primed)
	}
	if e.Op == syntax.Prime && !primed {
		return c.target(e.Args[0], sc, true)
	}
	return c.variableIndex[e.Text], primed && e.Op == syntax.Name && (c.lookUp(e.Text, sc) == nil || c.isFree(e))
}

func (c *compiler) assign(index int, v value.Value, then func()) {
	c.Store.Spend(1)
	c.cells[index] = v
	c.unassigned--
	then()
	c.unassigned++
	c.cells[index] = 0
}

// assignment compiles x' = e or x' \in e, for when x' has no value yet.
func (c *compiler) assignment(e *syntax.Expr, sc *scope, index int, then func()) func() {
	if e.Op == "=" {
		compute := c.value(e.Args[1], sc)
		return func() { c.assign(index, compute(), then) }
	}
	elements := c.elements(e.Args[1], sc)
	return func() {
		for _, element := range elements() {
			if c.assign(index, element, then); c.satisfied {
				return
			}
		}
	}
}

func (c *compiler) unchanged(e *syntax.Expr, sc *scope, then func()) func() {
	defer c.descend(e)()
	t := c.open(term{e, sc})
	e, sc = t.expr, t.scope
	if e.Op == syntax.Tuple {
		for _, item := range slices.Backward(e.Args) {
			then = c.unchanged(item, sc, then)
		}
		return then
	}
	same := c.same(e, sc)
	index, isVariable := c.target(e, sc, true)
	if !isVariable {
		return guarded(same, then)
	}
	if c.isFree(e) {
		before := c.value(e, sc)
		return branch(func() bool { return c.cells[index] == 0 }, func() { c.assign(index, before(), then) }, guarded(same, then))
	}
	return func() {
		switch c.cells[index] {
		case 0:
			c.assign(index, c.current[index], then)
		case c.current[index]:
			then()
		default:
		}
	}
}
