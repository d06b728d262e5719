package syntax

// A parsedModule is one module as it is written.
type parsedModule struct {
	name    string
	extends []Word
	units   []unit
	words   []string
}

// A unit is one thing that a module says. A named assumption has both a def and assumed.
type unit struct {
	constants, variables []Word
	def                  *Def
	assumed              *Expr
}

// An instance is INSTANCE module WITH substitutions.
type instance struct {
	module Word
	with   []*Def
}

// parseModules reads the modules of a file. Text before, between and after them is ignored.
func parseModules(file, text string) (first *parsedModule, others map[string]func() *parsedModule) {
	headers := moduleHeader.FindAllStringSubmatchIndex(text, -1)
	if headers == nil {
		Pos{File: file, Line: 1, Column: 1}.Fail("there is no `---- MODULE Name ----` line")
	}
	p := &parser{tokens: lex(file, text, headers[0][1])}
	first, others = p.module(text[headers[0][2]:headers[0][3]]), map[string]func() *parsedModule{}
	for _, header := range headers {
		if name := text[header[2]:header[3]]; header[0] > p.tokens[p.next-1].offset {
			others[name] = func() *parsedModule { return (&parser{tokens: lex(file, text, header[1])}).module(name) }
		}
	}
	return first, others
}

// Imports returns the modules that a file extends or instantiates, in the subset or not.
func Imports(text string) (names []string) {
	var unreadable error // whoever parses the file reports it
	defer Recover(&unreadable)
	for _, header := range moduleHeader.FindAllStringIndex(text, -1) {
		for p := (&parser{tokens: lex("", text, header[1])}); p.peek().kind != endToken; {
			if t := p.take(); t.is("INSTANCE") {
				names = append(names, p.word().Text)
			} else if t.is("EXTENDS") {
				names = append(names, list(p, func() string { return p.word().Text })...)
			}
		}
	}
	return names
}

func (p *parser) module(name string) *parsedModule {
	m := &parsedModule{name: name, words: p.words()}
	p.expect(rule)
	if p.accept("EXTENDS") {
		m.extends = list(p, p.word)
	}
	for !p.accept(moduleEnd) {
		m.units = append(m.units, p.units()...)
	}
	return m
}

func (p *parser) units() (units []unit) {
	switch t := p.peek(); {
	case p.accept(rule):
	case t.is("MODULE"):
		t.pos.Refuse("a nested MODULE")
	case p.accept("CONSTANT"):
		return []unit{{constants: list(p, p.declared)}}
	case p.accept("VARIABLE"):
		return []unit{{variables: list(p, p.word)}}
	case p.accept("ASSUME"):
		if p.peek().kind == wordToken && p.ahead(1).is("==") {
			name := p.name()
			p.next--
			return []unit{{def: p.definition(), assumed: name}}
		}
		return []unit{{assumed: p.expr()}}
	case p.accept("THEOREM"):
		return []unit{{def: p.theorem()}}
	case p.accept("USE"), p.accept("HIDE"):
		p.skipClause()
	case t.kind == wordToken, t.is("LOCAL"), t.is("RECURSIVE"), t.is("INSTANCE"), t.is("-"):
		local := p.accept("LOCAL")
		for _, def := range p.definitions() {
			def.local = local
			units = append(units, unit{def: def})
		}
	default:
		p.unexpected("a definition or the closing `====`")
	}
	return units
}

// declared parses x, F(_, _), _ + _ or _ ^+.
func (p *parser) declared() Word {
	name := p.word()
	switch t := p.peek(); {
	case name.Text == "_" && t.isPostfix():
		return Word{Text: p.take().text, Pos: t.pos, Arity: 1}
	case name.Text == "_" && t.isInfix():
		p.take()
		p.word()
		return Word{Text: t.text, Pos: t.pos, Arity: 2}
	case p.accept("("):
		name.Arity = len(listUntil(p, ")", p.word))
	}
	return name
}

// definitions parses a definition, an instance with no name, or a RECURSIVE declaration.
func (p *parser) definitions() []*Def {
	switch {
	case p.accept("RECURSIVE"):
		return list(p, func() *Def { return &Def{Name: p.declared()} })
	case p.accept("INSTANCE"):
		return []*Def{{instance: p.instance()}}
	default:
		return []*Def{p.definition()}
	}
}

func (p *parser) definition() *Def {
	if p.peek().is("-") {
		p.peek().pos.Refuse("a definition of the prefix -")
	}
	def := &Def{Name: p.word()}
	switch t := p.peek(); {
	case p.accept("["):
		binds := p.binds()
		p.expect("]")
		p.expect("==")
		def.isFunction, def.Body = true, &Expr{Op: Function, Pos: def.Name.Pos, Binds: binds, Args: []*Expr{p.expr()}}
		return def
	case p.accept("("):
		def.Params = list(p, p.declared)
		p.expect(")")
	case t.isInfix() && p.ahead(2).is("=="), t.isPostfix():
		def.Params, def.Name = []Word{def.Name}, Word{Text: p.take().text, Pos: t.pos}
		if t.isInfix() {
			def.Params = append(def.Params, p.word())
		}
	}
	if p.expect("=="); p.accept("INSTANCE") {
		def.instance = p.instance()
	} else {
		def.Body = p.expr()
	}
	return def
}

func (p *parser) instance() *instance {
	i := &instance{module: p.word()}
	if p.accept("WITH") {
		i.with = list(p, func() *Def {
			t := p.take()
			p.expect("<-")
			return &Def{Name: Word{Text: t.text, Pos: t.pos}, Body: p.argument()}
		})
	}
	return i
}
