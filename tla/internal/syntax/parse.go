package syntax

import "strconv"

// maxNesting bounds the depth of an expression, far above what people write.
const maxNesting = 500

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

// ahead returns the token some way past the next one.
func (p *parser) ahead(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

// pastBrackets returns the way to the token after the brackets that open n ahead, or n if none do.
func (p *parser) pastBrackets(n int) int {
	for depth := 0; ; n++ {
		switch t := p.ahead(n); {
		case t.is("("), t.is("["):
			depth++
		case depth == 0, t.kind == endToken, t.is("=="):
			return n
		case t.is(")"), t.is("]"), t.is("]_"):
			if depth--; depth == 0 {
				return n + 1
			}
		}
	}
}
