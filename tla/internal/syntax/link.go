package syntax

import (
	"fmt"
	"maps"
	"slices"
)

// maxNames bounds what instances within instances can make.
const maxNames = 1_000_000

// A Finder returns the file of a module. The name of the file is "" if there is none.
type Finder func(module string) (file, text string, err error)

// A meaning is what a name stands for.
type meaning struct {
	op      Op     // Name, or a native operator
	name    string // as linked
	arities []int  // of its parameters
	// passed holds the parameters of the instances around it, which it takes before its own.
	passed  []Word
	def     *Def
	members namespace // of a named instance
	// A definition may take the name of a yielding one: versions of those modules differ in what they have.
	yields bool
	used   bool
}

type namespace map[string]*meaning

// A linkedModule is what a module gives to those that extend it.
type linkedModule struct {
	names       namespace // without its LOCAL ones
	all         namespace
	parameters  map[string]bool // its constants and variables
	assumptions []*Expr
}

// A setting is the spec itself or one instance, in which each module is linked once.
type setting struct {
	linked map[string]*linkedModule
	defs   *[]*Def
	passed []Word
	mapped []string // its part of Module.Mapped
	// substitute gives the meaning of a constant or variable. It is nil for the spec itself.
	substitute func(Word) *meaning
}

type linker struct {
	*Module
	config    *Config
	find      Finder
	parsed    map[string]*parsedModule
	inFile    map[string]func() *parsedModule
	isBuiltIn map[string]bool
	open      map[string]bool // the modules that are being linked
	root      *setting
	uses      map[string]int // of each name
	names     int
	constants []*Def
	// replaced holds the definitions that each override of the configuration applies to.
	replaced map[int][]*Def
	passedTo map[*Def]int // how many parameters of each are those of instances
}

// Link reads a spec and the modules that it needs, and gives it the constants of a configuration.
func Link(file, text string, config *Config, find Finder) (module *Module, err error) {
	defer Recover(&err)
	l := &linker{
		Module: &Module{Named: map[string]*Def{}}, config: config, find: find, isBuiltIn: map[string]bool{},
		open: map[string]bool{}, uses: map[string]int{}, replaced: map[int][]*Def{}, passedTo: map[*Def]int{},
	}
	spec, others := parseModules(file, text)
	l.parsed, l.inFile, l.Words = map[string]*parsedModule{spec.name: spec}, others, spec.words
	l.root = &setting{linked: map[string]*linkedModule{}, defs: &l.Defs}
	linked := l.link(Word{Text: spec.name}, l.root)
	l.Assumptions = linked.assumptions
	for name, m := range linked.all {
		l.Named[name] = m.def
	}
	l.override()
	return l.Module, nil
}

func (l *linker) parse(name Word) *parsedModule {
	if m := l.parsed[name.Text]; m != nil {
		return m
	}
	var m *parsedModule
	if parse := l.inFile[name.Text]; parse != nil {
		m = parse()
	} else {
		var others map[string]func() *parsedModule
		m, others = parseModules(l.read(name))
		maps.Copy(l.inFile, others)
	}
	if m.name != name.Text {
		name.Pos.Fail("the file of the module %s holds the module %s", name.Text, m.name)
	}
	if l.parsed[name.Text] = m; !l.isBuiltIn[m.name] {
		l.Words = append(l.Words, m.words...)
	}
	return m
}

func (l *linker) read(name Word) (file, text string) {
	if !standardModules[name.Text] {
		file, text, err := l.find(name.Text)
		if err != nil {
			name.Pos.Fail("the module %s cannot be read: %v", name.Text, err)
		}
		if file != "" {
			return file, text
		}
	}
	text, found := builtIn(name.Text)
	if !found {
		name.Pos.Fail("the module %s is not built in, and there is no %[1]s.tla beside the spec or in its library", name.Text)
	}
	l.isBuiltIn[name.Text] = true
	return "the built-in " + name.Text + ".tla", text
}

// hasParameters reports whether a module, or one that it extends, has constants or variables.
func (l *linker) hasParameters(name Word, seen map[string]bool) bool {
	if seen[name.Text] {
		return false
	}
	seen[name.Text] = true
	m := l.parse(name)
	return slices.ContainsFunc(m.units, func(u unit) bool { return u.constants != nil || u.variables != nil }) ||
		slices.ContainsFunc(m.extends, func(w Word) bool { return l.hasParameters(w, seen) })
}

func (l *linker) link(name Word, in *setting) *linkedModule {
	if !l.hasParameters(name, map[string]bool{}) {
		in = l.root // it means the same everywhere
	}
	if linked := in.linked[name.Text]; linked != nil {
		return linked
	}
	if l.open[name.Text] {
		name.Pos.Fail("the module %s depends on itself", name.Text)
	}
	l.open[name.Text] = true
	defer delete(l.open, name.Text)
	m := l.parse(name)
	r := &resolver{linker: l, setting: in, own: in, module: m.name, visible: namespace{}, hidden: map[string]bool{}}
	linked := &linkedModule{all: r.visible, parameters: map[string]bool{}}
	if l.isBuiltIn[m.name] {
		for _, op := range slices.Sorted(maps.Keys(native[m.name])) {
			r.visible[op] = r.replaceable(op, &meaning{op: Op(op), arities: native[m.name][op]}, m.name)
		}
	}
	for _, extended := range m.extends {
		inner := l.link(extended, in)
		r.adopt(inner.names, extended.Pos, false)
		maps.Copy(linked.parameters, inner.parameters)
		for _, assumed := range inner.assumptions {
			if !slices.Contains(linked.assumptions, assumed) {
				linked.assumptions = append(linked.assumptions, assumed)
			}
		}
	}
	for _, u := range m.units {
		r.unit(u, linked)
	}
	r.requireDefined()
	r.offerToOverrides()
	linked.names = maps.Clone(r.visible)
	maps.DeleteFunc(linked.names, func(name string, _ *meaning) bool { return r.hidden[name] })
	for name, m := range linked.names {
		if r.yields() && !m.yields {
			yielding := *m
			yielding.yields, linked.names[name] = true, &yielding
		}
	}
	in.linked[name.Text] = linked
	return linked
}

// unique returns a name that nothing else has.
func (l *linker) unique(name Word) Word {
	if l.names++; l.names > maxNames {
		name.Pos.Fail("with its instances, this spec is past the limit of %d names", maxNames)
	}
	if l.uses[name.Text]++; l.uses[name.Text] > 1 {
		name.Text = fmt.Sprint(name.Text, " ", l.uses[name.Text])
	}
	return name
}

// placeholders returns some new parameters.
func (l *linker) placeholders(n int, at Pos) (params []Word) {
	for range n {
		params = append(params, l.unique(Word{Text: "_", Pos: at}))
	}
	return params
}

func (r *resolver) unit(u unit, linked *linkedModule) {
	for i, name := range slices.Concat(u.constants, u.variables) {
		linked.parameters[name.Text] = true
		switch {
		case r.substitute != nil:
			m := r.substitute(name)
			if r.declare(name, m); i >= len(u.constants) {
				r.Mapped, r.own.mapped = append(r.Mapped, m.name), append(r.own.mapped, m.name)
			}
		case i < len(u.constants):
			constant := r.newDef(name, make([]int, name.Arity))
			constant.def.Params = r.placeholders(name.Arity, name.Pos)
			r.constants = append(r.constants, constant.def)
			r.declare(name, constant)
		default:
			r.Variables = append(r.Variables, r.bind(name))
		}
	}
	if u.def != nil {
		r.define(u.def)
	}
	if u.assumed != nil {
		linked.assumptions = append(linked.assumptions, r.resolve(u.assumed))
	}
}

// adopt makes the names of another module visible.
func (r *resolver) adopt(names namespace, at Pos, local bool) {
	for _, name := range slices.Sorted(maps.Keys(names)) {
		m, known := names[name], r.visible[name]
		switch {
		case known == nil, known != m && known.yields && !m.yields:
			r.hidden[name] = local && (known == nil || r.hidden[name])
			delete(r.visible, name)
			r.declare(Word{Text: name, Pos: at}, m)
		case known == m:
			r.hidden[name] = r.hidden[name] && local
		case !m.yields && !sameText(known, m):
			at.Fail("%s is already defined", name)
		}
	}
}

// sameText reports whether two meanings come from one definition. SANY keeps the first.
func sameText(a, b *meaning) bool {
	return a.def != nil && b.def != nil && a.def.Name.Pos == b.def.Name.Pos
}

// instantiate links the module of an instance, with a definition for each substitution.
func (r *resolver) instantiate(def *Def) {
	outer, around := len(r.order), r.setting
	in := &setting{linked: map[string]*linkedModule{}, defs: r.defs, passed: slices.Clone(r.passed)}
	for _, param := range def.Params {
		if param.Arity > 0 {
			param.Pos.Refuse("an operator as a parameter of an instance")
		}
		in.passed = append(in.passed, r.bind(param))
	}
	at := def.instance.module
	in.substitute = func(name Word) *meaning {
		given := &Expr{Op: Name, Pos: at.Pos, Text: name.Text}
		if i := slices.IndexFunc(def.instance.with, func(d *Def) bool { return d.Name.Text == name.Text }); i >= 0 {
			given = def.instance.with[i].Body
		}
		body := r.argument(given, name.Arity)
		r.setting = in
		m := r.newDef(name, make([]int, name.Arity))
		if r.setting, m.def.Body = around, body; name.Arity > 0 {
			m.def.Params, m.def.Body = append(m.def.Params, body.Defs[0].Params...), body.Defs[0].Body
		}
		return m
	}
	linked := r.link(at, in)
	r.keep(outer)
	for _, given := range def.instance.with {
		if !linked.parameters[given.Name.Text] {
			given.Name.Pos.Fail("%s has no constant or variable %s", at.Text, given.Name.Text)
		}
	}
	members := maps.Clone(linked.names)
	maps.DeleteFunc(members, func(name string, _ *meaning) bool { return linked.parameters[name] })
	if def.Name.Text != "" {
		r.declare(def.Name, &meaning{arities: make([]int, len(def.Params)), passed: r.passed, members: members})
		r.hidden[def.Name.Text] = def.local
		return
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if m := members[name]; len(linked.parameters) > 0 && r.setting == r.root && m.def != nil && !r.isRootDef(name, m) {
			members[name] = r.replaceable(name, m, "")
		} else if m.op != Name && m.members == nil && def.local {
			members[name] = r.replaceableWithin(name, m)
		}
	}
	r.adopt(members, at.Pos, def.local)
}

// isRootDef reports whether a meaning is the same in every instance.
func (l *linker) isRootDef(name string, m *meaning) bool {
	for _, linked := range l.root.linked {
		if linked.names[name] == m {
			return true
		}
	}
	return false
}
