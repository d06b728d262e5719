package syntax

import (
	"slices"
	"strconv"
)

// A resolver links the text of one module. It checks that each name is declared once,
// before its use, and is given the arguments that it takes. It copies each expression,
// with linked names, and with native operators as their own Op.
type resolver struct {
	*linker
	*setting
	own       *setting // the module's, which a LET does not change
	module    string
	visible   namespace
	hidden    map[string]bool // the LOCAL names
	order     []shadow        // the declarations, innermost last
	announced []*Def          // by RECURSIVE
	excepts   int             // how many EXCEPT values enclose this place
}

// A shadow is a declared name, and what it meant before.
type shadow struct {
	name   string
	before *meaning
}

func (r *resolver) yields() bool { return r.isBuiltIn[r.module] && !standardModules[r.module] }

func (r *resolver) declare(name Word, m *meaning) {
	before := r.visible[name.Text]
	if before != nil && !before.yields && !r.isBuiltIn[r.module] || ofTheLanguage[name.Text] {
		name.Pos.Fail("%s is already defined", name.Text)
	}
	r.visible[name.Text], r.order = m, append(r.order, shadow{name.Text, before})
}

// bind declares a variable, a parameter or a bound name, and returns it as linked.
func (r *resolver) bind(name Word) Word {
	linked := r.unique(name)
	r.declare(name, &meaning{op: Name, name: linked.Text, arities: make([]int, name.Arity)})
	return linked
}

// keep forgets all but the first n declarations.
func (r *resolver) keep(n int) {
	for _, s := range slices.Backward(r.order[n:]) {
		if r.visible[s.name] = s.before; s.before == nil {
			delete(r.visible, s.name)
		}
	}
	r.order = r.order[:n]
}

// newDef adds a definition that has yet to get its own parameters and its body.
func (r *resolver) newDef(name Word, arities []int) *meaning {
	def := &Def{Name: r.unique(name), Params: slices.Clone(r.passed)}
	*r.defs = append(*r.defs, def)
	return &meaning{op: Name, name: def.Name.Text, arities: arities, passed: r.passed, def: def}
}

func (r *resolver) define(written *Def) {
	if written.instance != nil {
		r.instantiate(written)
		return
	}
	name, arities := written.Name, make([]int, written.Name.Arity)
	for _, param := range written.Params {
		arities = append(arities, param.Arity)
	}
	m := r.visible[name.Text]
	announced := m != nil && slices.Contains(r.announced, m.def) && m.def.Body == nil
	if !announced {
		m = r.newDef(name, arities)
	} else if !slices.Equal(arities, m.arities) {
		name.Pos.Fail("%s does not take the arguments that its RECURSIVE declares", name.Text)
	}
	early := !announced && (written.isFunction || written.Body == nil)
	if early {
		r.declare(name, m)
	}
	if r.hidden[name.Text] = written.local; written.Body == nil {
		m.def.Recursive, r.announced = true, append(r.announced, m.def)
		return
	}
	r.fill(m.def, written)
	if m.def.Recursive = announced || written.isFunction && m.used; !announced && !early {
		r.declare(name, m)
	}
}

// fill links the parameters and the body of a definition.
func (r *resolver) fill(def, written *Def) {
	defer r.keep(len(r.order))
	if written.isTheorem { // it may use what only the modules of proofs define
		def.Body = &Expr{Op: Refused, Pos: written.Name.Pos, Text: "the theorem " + written.Name.Text + " as a formula"}
		var unusable error
		defer Recover(&unusable)
	}
	for _, param := range written.Params {
		def.Params = append(def.Params, r.bind(param))
	}
	def.Body = r.resolve(written.Body)
}

func (r *resolver) requireDefined() {
	for _, def := range r.announced {
		if def.Body == nil {
			def.Name.Pos.Fail("%s is declared RECURSIVE, and never defined", Plain(def.Name.Text))
		}
	}
}

func (r *resolver) resolve(written *Expr) *Expr {
	defer r.keep(len(r.order))
	switch op := string(written.Op); {
	case written.Op == Name && written.Text == Old && r.excepts > 0:
		return written
	case written.Op == Name:
		return r.reference(written)
	case written.Op == Lambda:
		written.Pos.Fail("a LAMBDA stands where no operator is wanted")
	case written.Op == Negate, postfixes[op], infixes[op].op != "" && !ofTheLanguage[op]:
		return r.reference(&Expr{Op: Name, Pos: written.Pos, Text: op, Args: written.Args})
	}
	e := *written
	e.Args, e.Defs, e.Binds = nil, nil, slices.Clone(written.Binds)
	if e.Op == Enabled || e.Op == Weak || e.Op == Strong {
		e.Fields = r.own.mapped
	}
	for i, bind := range written.Binds {
		e.Binds[i].Set, e.Binds[i].Names = r.resolve(bind.Set), nil
	}
	for i, bind := range written.Binds {
		for _, name := range bind.Names {
			e.Binds[i].Names = append(e.Binds[i].Names, r.bind(name))
		}
	}
	if written.Defs != nil {
		defer func(outer *setting) { r.setting = outer }(r.setting)
		r.setting = &setting{defs: &e.Defs}
		for _, def := range written.Defs {
			r.define(def)
		}
	}
	for i, arg := range written.Args {
		if i == len(written.Args)-1 && e.Op == Except {
			r.excepts++
			defer func() { r.excepts-- }()
		}
		e.Args = append(e.Args, r.resolve(arg))
	}
	return &e
}

func usesOf(names []Word) (uses []*Expr) {
	for _, name := range names {
		uses = append(uses, &Expr{Op: Name, Pos: name.Pos, Text: name.Text})
	}
	return uses
}

// reference links a name with its arguments.
func (r *resolver) reference(written *Expr) *Expr {
	m, args := r.lookUp(written)
	switch {
	case m == nil:
		return r.subexpression(written)
	case m.members != nil:
		written.Pos.Fail("%s is an instance, and needs a ! and a name after it", written.Text)
	}
	if m.used = true; len(args) == 0 {
		args = nil
	}
	return &Expr{Op: m.op, Pos: written.Pos, Text: m.name, Args: args}
}

// lookUp returns the meaning of a name and all its arguments, or nil for a part of a definition.
func (r *resolver) lookUp(written *Expr) (m *meaning, args []*Expr) {
	if written.of == nil {
		if m = r.visible[written.Text]; m == nil {
			if module := moduleOf(written.Text); module != "" {
				written.Pos.Fail("%s needs EXTENDS %s", written.Text, module)
			}
			written.Pos.Fail("%s is not defined here", written.Text)
		}
		args = usesOf(m.passed)
	} else {
		instance, passed := r.lookUp(written.of)
		if instance == nil || instance.members == nil {
			return nil, nil
		}
		if m = instance.members[written.Text]; m == nil {
			written.Pos.Fail("the instance %s has no definition of %s", written.of.Text, written.Text)
		}
		args = passed[len(passed)-len(m.passed):]
	}
	if len(written.Args) != len(m.arities) {
		written.Pos.Fail("%s takes %d argument(s), not %d", written.Text, len(m.arities), len(written.Args))
	}
	for i, arg := range written.Args {
		args = append(args, r.argument(arg, m.arities[i]))
	}
	return m, args
}

// subexpression links Name!n, for an item of a bulleted list. Any other part is refused.
func (r *resolver) subexpression(written *Expr) *Expr {
	m, args := r.lookUp(written.of)
	n, _ := strconv.Atoi(written.Text)
	if m != nil && m.def != nil && len(args)+len(written.Args) == 0 {
		if body := m.def.Body; body != nil && body.bulleted && 1 <= n && n <= len(body.Args) {
			return body.Args[n-1]
		}
	}
	return &Expr{Op: Refused, Pos: written.Pos, Text: "naming a part of a definition with !"}
}

// argument links an expression or, if the arity is not 0, an operator.
func (r *resolver) argument(written *Expr, arity int) *Expr {
	if arity == 0 {
		return r.resolve(written)
	}
	var operator *Def
	switch {
	case written.Op == Lambda && len(written.Defs[0].Params) == arity:
		operator = written.Defs[0]
	case written.Op == Name && written.Args == nil:
		call := *written
		operator = &Def{Params: r.placeholders(arity, written.Pos), Body: &call}
		if call.Args = usesOf(operator.Params); ofTheLanguage[call.Text] && arity == 2 {
			call.Op = Op(call.Text)
		}
	default:
		written.Pos.Fail("expected an operator that takes %d argument(s)", arity)
	}
	linked := &Def{}
	r.fill(linked, operator)
	return &Expr{Op: Lambda, Pos: written.Pos, Defs: []*Def{linked}}
}
