package syntax

import "slices"

// replaceable puts a definition in front of a meaning if the configuration replaces it,
// in the spec itself or in some module. What already uses the meaning keeps it.
func (r *resolver) replaceable(name string, m *meaning, module string) *meaning {
	for i, o := range r.config.overrides {
		if o.name.Text == name && (o.module.Text == "" || o.module.Text == module) {
			return r.standIn(i, m)
		}
	}
	return m
}

// replaceableWithin is replaceable for a native operator that only this module is to see replaced.
func (r *resolver) replaceableWithin(name string, m *meaning) *meaning {
	for i, o := range r.config.overrides {
		if o.name.Text == name && o.module.Text == r.module {
			return r.standIn(i, m)
		}
	}
	return m
}

func (r *resolver) standIn(override int, m *meaning) *meaning {
	name := r.config.overrides[override].name
	front := r.newDef(name, m.arities)
	front.def.Params = append(front.def.Params, r.placeholders(len(m.arities), name.Pos)...)
	r.replaced[override] = append(r.replaced[override], front.def)
	return front
}

// offerToOverrides notes the definitions of this module that the configuration replaces with [Module].
func (r *resolver) offerToOverrides() {
	for i, o := range r.config.overrides {
		if m := r.visible[o.name.Text]; o.module.Text == r.module && m != nil && m.def != nil {
			r.replaced[i] = append(r.replaced[i], m.def)
			r.passedTo[m.def] = len(m.passed)
		}
	}
}

// override gives constants their values, and definitions their replacements.
func (l *linker) override() {
	given := map[[2]string]bool{}
	for i, o := range l.config.overrides {
		key := [2]string{o.module.Text, o.name.Text}
		if given[key] {
			o.name.Pos.Fail("%s is given a value twice", o.name.Text)
		}
		given[key] = true
		defs := l.replaced[i]
		if def := l.Named[o.name.Text]; def != nil && o.module.Text == "" {
			defs = append(defs, def)
		}
		if introduces := o.value != nil && o.value.Op == Model && o.value.Text == o.name.Text; defs == nil && !introduces {
			o.name.Pos.Fail("the spec has no constant %s", o.name.Text)
		}
		for _, def := range defs {
			if def.Body, def.Recursive = o.value, false; o.value == nil {
				def.Body = l.replacement(o, def.Params[l.passedTo[def]:])
			}
		}
	}
	for _, def := range l.constants {
		if def.Body == nil {
			def.Name.Pos.Fail("%s gives the constant %s no value", l.config.Start.File, Plain(def.Name.Text))
		}
	}
}

func (l *linker) replacement(o override, params []Word) *Expr {
	other := l.Named[o.other.Text]
	if other == nil {
		o.other.Pos.Fail("the spec has no definition of %s", o.other.Text)
	}
	if !slices.EqualFunc(params, other.Params, func(a, b Word) bool { return a.Arity == b.Arity }) {
		o.other.Pos.Fail("%s does not take the arguments that %s does", o.other.Text, o.name.Text)
	}
	call := &Expr{Op: Name, Pos: o.other.Pos, Text: other.Name.Text}
	for _, param := range params {
		arg := usesOf([]Word{param})[0]
		if inner := l.placeholders(param.Arity, param.Pos); inner != nil {
			arg.Args = usesOf(inner)
			arg = &Expr{Op: Lambda, Pos: param.Pos, Defs: []*Def{{Params: inner, Body: arg}}}
		}
		call.Args = append(call.Args, arg)
	}
	return call
}
