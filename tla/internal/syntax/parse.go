package syntax

import "strconv"

// maxNesting bounds the depth of an expression, far above what people write.
const maxNesting = 500

// unsupported holds the tokens that are TLA+ but are outside the subset. So is
// any operator that begins with a backslash and is not in the tables.
var unsupported = setOf(`INSTANCE LOCAL RECURSIVE LAMBDA ENABLED THEOREM LEMMA PROPOSITION COROLLARY
	AXIOM PROOF USE HIDE -+-> ... ::= :: := :> <: @@ ++ ** && || & | $ ? /`)

type parser struct {
	tokens []token
	next   int
	// bullet is the column of the innermost bulleted list. A token at or left of it ends the item.
	bullet int
	depth  int
}

func (p *parser) peek() token {
	t := p.tokens[p.next]
	if t.kind != endToken && t.pos.Column <= p.bullet {
		return token{kind: endToken, text: t.String() + ", which is not right of its list's bullet", pos: t.pos}
	}
	return t
}

func (p *parser) take() token {
	t := p.peek()
	if t.kind != endToken {
		p.next++
	}
	return t
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (p *parser) accept(symbol string) bool {
	if !p.peek().is(symbol) {
		return false
	}
	p.next++
	return true
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected("`" + symbol + "`")
	}
}

func (p *parser) unexpected(wanted string) {
	t := p.peek()
	_, isInfix := infixes[t.text]
	switch {
	case t.is(">>_"):
		t.pos.Refuse("<<A>>_v")
	case t.kind != symbolToken:
	case unsupported[t.text], t.text[0] == '\\' && !isInfix && t.text != `\A` && t.text != `\E`:
		t.pos.Refuse(t.text)
	}
	t.pos.Fail("expected %s, found %s", wanted, t)
}

func (p *parser) word() Word {
	if p.peek().kind != wordToken {
		p.unexpected("a name")
	}
	t := p.take()
	return Word{Text: t.text, Pos: t.pos}
}

func (p *parser) number() *Expr {
	t := p.take()
	n, err := strconv.ParseInt(t.text, 10, 32)
	if err != nil {
		t.pos.Fail("%s does not fit in 32 bits", t.text)
	}
	return &Expr{Op: Number, Pos: t.pos, Int: int(n)}
}

// list parses one or more items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// listUntil parses a list that may be empty, and its closing symbol.
func listUntil[T any](p *parser, closing string, item func() T) []T {
	if p.accept(closing) {
		return nil
	}
	items := list(p, item)
	p.expect(closing)
	return items
}

// deeper counts one more level of nesting. The caller restores p.depth.
func (p *parser) deeper() {
	if p.depth++; p.depth > maxNesting {
		p.peek().pos.Fail("this expression is nested more than %d deep", maxNesting)
	}
}

func (p *parser) words() []string {
	var words []string
	for _, t := range p.tokens {
		if t.kind == wordToken || t.kind == stringToken {
			words = append(words, t.text)
		}
	}
	return words
}

// ParseModule reads a spec. Text before its header and after its closing line is ignored.
func ParseModule(file, text string) (module *Module, err error) {
	defer Recover(&err)
	header := moduleHeader.FindStringIndex(text)
	if header == nil {
		Pos{File: file, Line: 1, Column: 1}.Fail("there is no `---- MODULE Name ----` line")
	}
	p := &parser{tokens: lex(file, text, header[1])}
	p.expect(rule)
	names := newResolver()
	if p.accept("EXTENDS") {
		for _, extended := range list(p, p.word) {
			names.extend(extended)
		}
	}
	parsed := &Module{Words: p.words()}
	for !p.accept(moduleEnd) {
		p.unit(parsed, names)
	}
	return parsed, nil
}

func (p *parser) unit(m *Module, names *resolver) {
	switch t := p.peek(); {
	case p.accept(rule):
	case t.is("MODULE"):
		t.pos.Refuse("a nested MODULE")
	case p.accept("CONSTANT"):
		m.Constants = append(m.Constants, names.declareAll(list(p, p.plainName))...)
	case p.accept("VARIABLE"):
		m.Variables = append(m.Variables, names.declareAll(list(p, p.word))...)
	case p.accept("ASSUME"):
		m.Assumptions = append(m.Assumptions, p.assumption(m, names))
	case t.kind == wordToken:
		m.Defs = append(m.Defs, names.define(p.definition()))
	default:
		p.unexpected("a definition or the closing `====`")
	}
}

// assumption parses what follows ASSUME, which may define a name.
func (p *parser) assumption(m *Module, names *resolver) *Expr {
	if p.peek().kind == wordToken && p.tokens[p.next+1].is("==") {
		def := names.define(p.definition())
		m.Defs = append(m.Defs, def)
		return def.Body
	}
	assumed := p.expr()
	names.resolve(assumed)
	return assumed
}

// plainName parses the name of a constant or parameter that is not itself an operator.
func (p *parser) plainName() Word {
	name := p.word()
	if p.peek().is("(") {
		name.Pos.Refuse("an operator as a constant or parameter (" + name.Text + ")")
	}
	return name
}

func (p *parser) definition() *Def {
	def := &Def{Name: p.word()}
	if p.accept("[") {
		binds := p.binds()
		p.expect("]")
		p.expect("==")
		def.Body = &Expr{Op: Function, Pos: def.Name.Pos, Binds: binds, Args: []*Expr{p.expr()}}
		return def
	}
	if p.accept("(") {
		def.Params = list(p, p.plainName)
		p.expect(")")
	}
	p.expect("==")
	def.Body = p.expr()
	return def
}
