package eval

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// Operators are expanded where they are used, so these bound a formula after expansion.
const (
	maxNodes = 2_000_000
	maxDepth = 5_000
)

// A level says what an expression may read.
type level int

const (
	constantLevel level = iota
	stateLevel
	actionLevel
)

// A compiler turns one formula into closures, which read the states and slots that it holds.
type compiler struct {
	*Spec
	current, next State
	// cells is next, followed by the next values that an ENABLED gives to the variables of instances.
	cells      State
	unassigned int // how many variables of next have no value yet
	instances  int // how many instances of \A are under way
	// slots holds the bound names and remembered arguments. A recursive operator
	// is compiled again for each depth that it reaches, so each needs only one.
	slots []*value.Value
	// label is the named action that is being tried.
	label *label
	// names lists the actions that give their name to some alternative, and unnamed counts the alternatives that await one.
	names   []string
	unnamed int

	// satisfied ends a search for one step, such as that of an ENABLED.
	satisfied bool

	context
	reads reads // of the expression being compiled
	depth int
}

// A context is where in a formula the compiler stands.
type context struct {
	highest level // the most that may be read
	primed  bool  // whether variables mean their next values
	enabled int   // how many ENABLED are around
	// free holds the variables of an instance, within an ENABLED of its own. Their next
	// values are chosen as any variable's are, whatever is substituted for them.
	free      []string
	procedure *procedure // the innermost that is being compiled
}

// reads sums up what an expression depends on.
type reads struct {
	level  level
	inputs []input
}

// An input is a slot, or with the slot -1 a variable. It has no cell if no one word says what it holds.
type input struct {
	slot int
	cell *value.Value
}

func (r *reads) isNothing() bool { return r.level == constantLevel && len(r.inputs) == 0 }

func (r *reads) add(inputs ...input) {
	for _, in := range inputs {
		if !slices.Contains(r.inputs, in) {
			r.inputs = append(r.inputs, in)
		}
	}
}

func (s *Spec) newCompiler(highest level) *compiler {
	n := len(s.Variables)
	cells := make(State, len(s.variableIndex))
	return &compiler{Spec: s, current: make(State, n), next: cells[:n], cells: cells, context: context{highest: highest}}
}

// A scope is one local name, linked to those around it. The nil scope has only the module's names.
type scope struct {
	name  string
	outer *scope

	constant  value.Value  // a name whose value is known,
	slot      int          // or else one that a quantifier binds,
	body      *syntax.Expr // or else a definition or an argument, with its own scope
	params    []syntax.Word
	within    *scope
	argument  *argument // in the slot, for a parameter of a procedure
	recursive bool
	// shared computes a definition of the module that reads nothing, for all its uses.
	shared valueFunc
	// memory is the slot that keeps the value of the body while the name is in scope.
	memory *memory
}

type memory struct {
	cell   *value.Value
	primed bool
	used   bool
}

func (c *compiler) lookUp(name string, sc *scope) *scope {
	for ; sc != nil; sc = sc.outer {
		if sc.name == name {
			return sc
		}
	}
	return c.globals[name]
}

func (c *compiler) newSlot() int {
	c.slots = append(c.slots, new(value.Value))
	return len(c.slots) - 1
}

// bind gives a name a new slot.
func (c *compiler) bind(name string, sc *scope) (*scope, *value.Value) {
	slot := c.newSlot()
	return &scope{name: name, outer: sc, slot: slot}, c.slots[slot]
}

// define names an expression. It is evaluated only if it is needed, as TLA+ requires.
func (c *compiler) define(name string, params []syntax.Word, body *syntax.Expr, within, sc *scope) *scope {
	if body.Op == syntax.Lambda {
		params, body = body.Defs[0].Params, body.Defs[0].Body
	}
	defined := &scope{name: name, outer: sc, body: body, params: params, within: within}
	if len(params) == 0 && (body.Args != nil || body.Binds != nil || body.Op == syntax.Name && c.globals[body.Text] != nil) {
		slot := c.newSlot()
		defined.memory = &memory{cell: c.slots[slot], primed: c.primed}
	}
	return defined
}

// An expansion is the meaning of a LET, or of a defined name applied to its arguments.
type expansion struct {
	body  *syntax.Expr
	scope *scope
	added int // how many names of the scope are new
}

// expand opens one definition, if e is one.
func (c *compiler) expand(e *syntax.Expr, sc *scope) (expansion, bool) {
	if e.Op == syntax.Let {
		outer := sc
		for _, def := range e.Defs {
			sc = c.define(def.Name.Text, def.Params, def.Body, sc, sc)
			sc.recursive = def.Recursive
		}
		for defined := sc; defined != outer; defined = defined.outer {
			if defined.recursive {
				defined.within = sc
			}
		}
		return expansion{body: e.Args[0], scope: sc, added: len(e.Defs)}, true
	}
	if e.Op != syntax.Name {
		return expansion{}, false
	}
	named := c.lookUp(e.Text, sc)
	if named == nil || named.body == nil || named.recursive || c.isFree(e) {
		return expansion{}, false
	}
	inner := named.within
	for i, param := range named.params {
		inner = c.define(param.Text, nil, e.Args[i], sc, inner)
	}
	return expansion{body: named.body, scope: inner, added: len(named.params)}, true
}

// forgetter returns what must run on each entry to an expansion whose body has
// been compiled: it clears what was remembered last time. It is nil if nothing is.
func (x expansion) forgetter() func() {
	var cells []*value.Value
	for sc, left := x.scope, x.added; left > 0; sc, left = sc.outer, left-1 {
		if sc.memory != nil && sc.memory.used {
			cells = append(cells, sc.memory.cell)
		}
	}
	if cells == nil {
		return nil
	}
	return func() {
		for _, cell := range cells {
			*cell = 0
		}
	}
}

func entering[T any](x expansion, body func() T) func() T {
	forget := x.forgetter()
	if forget == nil {
		return body
	}
	return func() T { forget(); return body() }
}

// descend counts one node against the limits, and returns what to call on leaving it.
func (c *compiler) descend(e *syntax.Expr) (ascend func()) {
	c.nodes++
	if c.depth++; c.depth > maxDepth || c.nodes > maxNodes {
		e.Pos.Fail("with its definitions expanded, this formula is past the limit of %d terms or %d levels", maxNodes, maxDepth)
	}
	return func() { c.depth-- }
}

// measure compiles something, and returns what it reads apart from slots of its own.
func (c *compiler) measure(compile func()) reads {
	outer, firstSlot := c.reads, len(c.slots)
	c.reads = reads{}
	compile()
	inner := c.reads
	inner.inputs = slices.DeleteFunc(inner.inputs, func(in input) bool { return in.slot >= firstSlot })
	c.reads = reads{max(outer.level, inner.level), outer.inputs}
	c.reads.add(inner.inputs...)
	return inner
}

// remembering evaluates compute only while a cell is empty.
func remembering(cell *value.Value, compute valueFunc) valueFunc {
	return func() value.Value {
		if *cell == 0 {
			*cell = compute()
		}
		return *cell
	}
}

// name compiles a constant, a variable, a bound name or a defined one.
func (c *compiler) name(e *syntax.Expr, sc *scope) valueFunc {
	named := c.lookUp(e.Text, sc)
	switch {
	case named == nil, c.isFree(e) && c.primed:
		return c.variable(e)
	case c.isFree(e):
		defer func(free []string) { c.free = free }(c.free)
		c.free = nil
		return c.name(e, sc)
	case named.constant != 0:
		return literal(named.constant)
	case named.argument != nil:
		return c.parameter(e, named)
	case named.shared != nil:
		return named.shared
	case named.body == nil:
		cell := c.slots[named.slot]
		c.reads.add(input{named.slot, cell})
		return func() value.Value { return *cell }
	}
	var compute valueFunc
	read := c.measure(func() {
		if _, isMapped := c.variableIndex[e.Text]; isMapped {
			c.reads.level = stateLevel // even if a constant is substituted, an ENABLED may change it
		}
		switch {
		case !named.recursive:
			compute = c.expanded(e, sc)
		case named.isFunction():
			compute = c.value(named.body, named.within)
		default:
			compute = c.call(named, e, sc)
		}
	})
	if read.isNothing() && len(named.params) == 0 && named == c.globals[e.Text] {
		named.shared = remembering(new(value.Value), compute)
		return named.shared
	}
	if m := named.memory; m != nil && m.primed == c.primed && read.level < actionLevel && !read.isNothing() {
		m.used = true
		return remembering(m.cell, compute)
	}
	return compute
}

func (c *compiler) isFree(e *syntax.Expr) bool { return slices.Contains(c.free, e.Text) }

func (c *compiler) expanded(e *syntax.Expr, sc *scope) valueFunc {
	x, _ := c.expand(e, sc)
	return entering(x, c.value(x.body, x.scope))
}

func (c *compiler) variable(e *syntax.Expr) valueFunc {
	if c.highest == constantLevel {
		e.Pos.Fail("the variable %s stands where only constants may", syntax.Plain(e.Text))
	}
	index := c.variableIndex[e.Text]
	if !c.primed {
		c.reads.level = max(c.reads.level, stateLevel)
		cell := &c.current[index]
		c.reads.add(input{-1, cell})
		return func() value.Value { return *cell }
	}
	c.reads.level = actionLevel
	cell := &c.cells[index]
	c.reads.add(input{-1, cell})
	return func() value.Value {
		if *cell == 0 {
			e.Pos.Fail("%s is read before the formula has given it a value", c.nextName(index))
		}
		return *cell
	}
}

// nextName is how the formula writes the variable that it assigns.
func (c *compiler) nextName(index int) string {
	if mapped := index - len(c.Variables); mapped >= 0 {
		return syntax.Plain(c.module.Mapped[mapped]) + "'"
	}
	if c.highest == actionLevel {
		return c.Variables[index] + "'"
	}
	return c.Variables[index]
}

// priming compiles something in which variables mean their next values.
func priming[T any](c *compiler, at syntax.Pos, compile func() T) T {
	if c.highest < actionLevel || c.primed {
		at.Fail("a prime or UNCHANGED stands where there is no next state")
	}
	c.primed = true
	defer func() { c.primed = false }()
	return compile()
}
