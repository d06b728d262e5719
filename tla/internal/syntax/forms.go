package syntax

import "slices"

// primary parses an expression that has no operator at its top.
func (p *parser) primary() *Expr {
	t := p.peek()
	switch t.kind {
	case numberToken:
		return p.number()
	case stringToken:
		return &Expr{Op: String, Pos: t.pos, Text: p.take().text}
	case wordToken:
		return p.reference()
	default:
		e := p.form(t)
		if e.Pos == (Pos{}) {
			e.Pos = t.pos
		}
		return e
	}
}

func (p *parser) name() *Expr {
	w := p.word()
	return &Expr{Op: Name, Pos: w.Pos, Text: w.Text}
}

// reference parses a name with its arguments, and any !name after it.
func (p *parser) reference() *Expr {
	e := p.applied(p.name())
	for p.accept("!") {
		p.deeper()
		if p.accept(":") { // the statement of a theorem
			continue
		}
		selector := &Expr{Op: Name, Pos: p.peek().pos, of: e}
		if !p.peek().is("(") {
			selector.Text = p.take().text
		}
		e = p.applied(selector)
	}
	return e
}

func (p *parser) applied(e *Expr) *Expr {
	if p.accept("(") {
		e.Args = list(p, p.argument)
		p.expect(")")
	}
	return e
}

// argument parses an expression, or the bare symbol of an operator.
func (p *parser) argument() *Expr {
	if t := p.peek(); t.isInfix() && (p.ahead(1).is(",") || p.ahead(1).is(")")) {
		return &Expr{Op: Name, Pos: t.pos, Text: p.take().text}
	}
	return p.expr()
}

func (p *parser) tuple() *Expr {
	if p.accept(">>") {
		return &Expr{Op: Tuple}
	}
	items := list(p, p.expr)
	if len(items) == 1 && p.accept(">>_") {
		return &Expr{Op: Change, Args: []*Expr{items[0], p.subscript()}}
	}
	p.expect(">>")
	return &Expr{Op: Tuple, Args: items}
}

// form parses an expression that the symbol t opens.
func (p *parser) form(t token) *Expr {
	switch {
	case p.accept("TRUE"), p.accept("FALSE"), p.accept("BOOLEAN"), p.accept("STRING"):
		return &Expr{Op: Op(t.text)}
	case p.accept(Old):
		return &Expr{Op: Name, Text: Old}
	case p.accept("("):
		return p.exprBefore(")")
	case p.accept("<<"):
		return p.tuple()
	case p.accept("LAMBDA"):
		params := list(p, p.word)
		p.expect(":")
		return &Expr{Op: Lambda, Defs: []*Def{{Params: params, Body: p.expr()}}}
	case p.accept("{"):
		return p.braced()
	case p.accept("["):
		return p.bracketed()
	case p.accept("IF"):
		return &Expr{Op: If, Args: []*Expr{p.exprBefore("THEN"), p.exprBefore("ELSE"), p.expr()}}
	case p.accept("CASE"):
		return p.cases()
	case p.accept("LET"):
		return p.let()
	case p.accept(`\A`), p.accept(`\E`), p.accept("CHOOSE"), p.accept(`\AA`), p.accept(`\EE`):
		return p.quantified(t)
	case p.accept("WF_"), p.accept("SF_"):
		subscript := p.subscript()
		p.expect("(")
		return &Expr{Op: Op(t.text), Args: []*Expr{p.exprBefore(")"), subscript}}
	}
	p.unexpected("an expression")
	return nil
}

func (p *parser) exprBefore(symbol string) *Expr {
	e := p.expr()
	p.expect(symbol)
	return e
}

func (p *parser) subscript() *Expr {
	if p.peek().kind == wordToken {
		e := p.name()
		for p.accept("!") {
			p.deeper()
			inner := p.name()
			inner.of, e = e, inner
		}
		return e
	}
	p.deeper()
	return p.primary()
}

func (p *parser) cases() *Expr {
	e := &Expr{Op: Case, Args: []*Expr{p.exprBefore("->"), p.expr()}}
	for p.accept("[]") {
		if p.accept("OTHER") {
			p.expect("->")
			e.Args = append(e.Args, p.expr())
			break
		}
		e.Args = append(e.Args, p.exprBefore("->"), p.expr())
	}
	return e
}

func (p *parser) let() *Expr {
	e := &Expr{Op: Let, Defs: p.definitions()}
	for !p.accept("IN") {
		e.Defs = append(e.Defs, p.definitions()...)
	}
	e.Args = []*Expr{p.expr()}
	return e
}

func (p *parser) quantified(t token) *Expr {
	items := list(p, p.expr)
	if last := items[len(items)-1]; last.Op == Name || last.Op == Tuple {
		p.expect(":")
		p.expr()
		return &Expr{Op: Refused, Text: t.text + " without a set to range over"}
	}
	if t.is(`\AA`) || t.is(`\EE`) {
		t.pos.Fail("%s takes no set", t.text)
	}
	binds := asBinds(items)
	if t.is("CHOOSE") && len(binds) > 1 {
		t.pos.Fail("CHOOSE binds one name")
	}
	p.expect(":")
	return &Expr{Op: Op(t.text), Binds: binds, Args: []*Expr{p.expr()}}
}

func (p *parser) binds() []Bind { return asBinds(list(p, p.expr)) }

// asBinds reads `x, y \in S, <<a, b>> \in T`, which was parsed as a list of expressions.
func asBinds(items []*Expr) []Bind {
	binds := make([]Bind, len(items))
	var set *Expr
	for i, item := range slices.Backward(items) {
		if item.Op == `\in` {
			item, set = item.Args[0], item.Args[1]
		}
		names := patternOf(item)
		if set == nil || names == nil {
			item.Pos.Fail("expected `name \\in set`")
		}
		binds[i] = Bind{Names: names, IsTuple: item.Op == Tuple, Set: set}
	}
	return binds
}

// patternOf returns the names of `x` or `<<x, y>>`, and nil for anything else.
func patternOf(e *Expr) []Word {
	parts := []*Expr{e}
	if e.Op == Tuple {
		parts = e.Args
	}
	var names []Word
	for _, part := range parts {
		if part.Op != Name || part.Args != nil || part.of != nil || part.Text == Old {
			return nil
		}
		names = append(names, Word{Text: part.Text, Pos: part.Pos})
	}
	return names
}

func (p *parser) braced() *Expr {
	if p.accept("}") {
		return &Expr{Op: Set}
	}
	items := list(p, p.expr)
	if len(items) > 1 || !p.accept(":") {
		p.expect("}")
		return &Expr{Op: Set, Args: items}
	}
	if first := items[0]; first.Op == `\in` && patternOf(first.Args[0]) != nil {
		return &Expr{Op: Filter, Binds: asBinds(items), Args: []*Expr{p.exprBefore("}")}}
	}
	binds := p.binds()
	p.expect("}")
	return &Expr{Op: Map, Binds: binds, Args: items}
}

func (p *parser) bracketed() *Expr {
	if p.peek().kind == wordToken {
		switch after := p.tokens[p.next+1]; {
		case after.is("|->"):
			return p.fields(Record, "|->")
		case after.is(":"):
			return p.fields(Records, ":")
		}
	}
	items := list(p, p.expr)
	switch {
	case len(items) > 1:
	case p.accept("->"):
		return &Expr{Op: Functions, Args: []*Expr{items[0], p.exprBefore("]")}}
	case p.accept("]_"):
		return &Expr{Op: Stutter, Args: []*Expr{items[0], p.subscript()}}
	case p.accept("EXCEPT"):
		return p.except(items[0])
	}
	p.expect("|->")
	return &Expr{Op: Function, Binds: asBinds(items), Args: []*Expr{p.exprBefore("]")}}
}

func (p *parser) fields(op Op, separator string) *Expr {
	e, seen := &Expr{Op: op}, map[string]bool{}
	e.Args = listUntil(p, "]", func() *Expr {
		field := p.word()
		if seen[field.Text] {
			field.Pos.Fail("the field %s is given twice", field.Text)
		}
		e.Fields, seen[field.Text] = append(e.Fields, field.Text), true
		p.expect(separator)
		return p.expr()
	})
	return e
}

// except nests one Except for each path, the first innermost.
func (p *parser) except(e *Expr) *Expr {
	for more := true; more; more = p.accept(",") {
		p.deeper()
		e = &Expr{Op: Except, Pos: p.peek().pos, Args: []*Expr{e}}
		p.expect("!")
		for key := p.key(); key != nil; key = p.key() {
			e.Args = append(e.Args, key)
		}
		if len(e.Args) == 1 {
			p.unexpected("`[` or `.`")
		}
		p.expect("=")
		e.Args = append(e.Args, p.expr())
	}
	p.expect("]")
	return e
}
