package syntax

import "strings"

// An operator has a range of precedence. Two whose ranges overlap need
// parentheses between them, unless they are one operator that chains. The ranges are
// those of SANY, TLC's parser, which binds SUBSET, UNION and DOMAIN more tightly than
// the book Specifying Systems does.
type operator struct {
	op        Op
	low, high int
	chains    bool
}

var (
	infixes = bySymbol(
		operator{"=>", 1, 1, false}, operator{"<=>", 2, 2, false}, operator{LeadsTo, 2, 2, false},
		operator{And, 3, 3, true}, operator{Or, 3, 3, true},
		operator{"=", 5, 5, false}, operator{"#", 5, 5, false},
		operator{"<", 5, 5, false}, operator{">", 5, 5, false},
		operator{"<=", 5, 5, false}, operator{">=", 5, 5, false},
		operator{`\in`, 5, 5, false}, operator{`\notin`, 5, 5, false}, operator{`\subseteq`, 5, 5, false},
		operator{`\cup`, 8, 8, true}, operator{`\cap`, 8, 8, true}, operator{`\`, 8, 8, false},
		operator{"..", 9, 9, false}, operator{Product, 10, 13, true},
		operator{"+", 10, 10, true}, operator{"%", 10, 11, false}, operator{"-", 11, 11, true},
		operator{"*", 13, 13, true}, operator{`\div`, 13, 13, false}, operator{`\o`, 13, 13, true},
		operator{"^ ^^", 14, 14, false}, operator{"-+->", 2, 2, false}, operator{`\cdot`, 5, 14, true},
		operator{"@@", 6, 6, true}, operator{":> <:", 7, 7, false}, operator{"...", 9, 9, false},
		operator{`$ $$ ? ?? ## \uplus \sqcap \sqcup`, 9, 13, true}, operator{"!!", 9, 13, false}, operator{`\wr`, 9, 14, false},
		operator{`++ \oplus`, 10, 10, true}, operator{"| || %%", 10, 11, true}, operator{`-- \ominus`, 11, 11, true},
		operator{`& && ** \odot \otimes \star \bigcirc \bullet`, 13, 13, true}, operator{`/ // \oslash`, 13, 13, false},
		operator{`|- |= -| =| := ::= \prec \succ \preceq \succeq \sim \simeq \ll \gg \asymp \subset \supset \supseteq
			\approx \cong \sqsubset \sqsubseteq \sqsupset \sqsupseteq \doteq \propto`, 5, 5, false},
	)
	postfixes = setOf("^+ ^* ^#")
	prefixes  = map[string]operator{
		"~": {"~", 4, 4, false}, "[]": {Always, 4, 15, false}, "<>": {Sometime, 4, 15, false},
		"ENABLED": {Enabled, 4, 15, false}, "UNCHANGED": {Unchanged, 4, 15, false}, "SUBSET": {"SUBSET", 10, 13, false},
		"UNION": {"UNION", 10, 13, false}, "DOMAIN": {"DOMAIN", 10, 13, false}, "-": {Negate, 12, 12, false},
	}
)

// bySymbol takes operators whose op may hold several symbols, with spaces between.
func bySymbol(operators ...operator) map[string]operator {
	table := map[string]operator{}
	for _, o := range operators {
		for symbol := range strings.FieldsSeq(string(o.op)) {
			table[symbol] = operator{Op(symbol), o.low, o.high, o.chains}
		}
	}
	return table
}

func (t token) isInfix() bool   { return t.kind == symbolToken && infixes[t.text].op != "" }
func (t token) isPostfix() bool { return t.kind == symbolToken && postfixes[t.text] }

func (p *parser) expr() *Expr { return p.operandOf(operator{}) }

// operandOf parses as much as binds more tightly than the operator on its left.
func (p *parser) operandOf(outer operator) *Expr {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	left := p.prefixed()
	for previous := Op(""); ; {
		t := p.peek()
		inner, isInfix := infixes[t.text]
		if t.kind != symbolToken || !isInfix || inner.high < outer.low || inner == outer && inner.chains {
			return left
		}
		if inner.low <= outer.high {
			t.pos.Fail("`%s` and `%s` need parentheses to say which comes first", outer.op, inner.op)
		}
		p.take()
		right := p.operandOf(inner)
		if inner.op == previous && (previous == And || previous == Or || previous == Product) {
			left.Args = append(left.Args, right)
			continue
		}
		p.deeper()
		left, previous = &Expr{Op: inner.op, Pos: t.pos, Args: []*Expr{left, right}}, inner.op
	}
}

func (p *parser) prefixed() *Expr {
	t := p.peek()
	if prefix, ok := prefixes[t.text]; ok && t.kind == symbolToken {
		p.take()
		return &Expr{Op: prefix.op, Pos: t.pos, Args: []*Expr{p.operandOf(prefix)}}
	}
	if n := p.pastBrackets(1); t.kind == wordToken && p.ahead(n).is("::") { // a label
		p.next += n + 1
		return p.expr()
	}
	if t.is(string(And)) || t.is(string(Or)) {
		return p.bulleted(t)
	}
	return p.postfixed(p.primary())
}

// bulleted parses the items whose bullets stand in the column of the first.
func (p *parser) bulleted(first token) *Expr {
	outer := p.bullet
	p.bullet = first.pos.Column
	items := &Expr{Op: Op(first.text), Pos: first.pos, bulleted: true}
	for t := first; t.is(first.text) && t.pos.Column == first.pos.Column; t = p.tokens[p.next] {
		p.next++
		items.Args = append(items.Args, p.expr())
	}
	p.bullet = outer
	return items
}

func (p *parser) postfixed(e *Expr) *Expr {
	for {
		pos := p.peek().pos
		if p.accept("'") {
			e = &Expr{Op: Prime, Pos: pos, Args: []*Expr{e}}
		} else if p.peek().isPostfix() {
			e = &Expr{Op: Op(p.take().text), Pos: pos, Args: []*Expr{e}}
		} else if key := p.key(); key != nil {
			e = &Expr{Op: Apply, Pos: pos, Args: []*Expr{e, key}}
		} else {
			return e
		}
		p.deeper()
	}
}

// key parses `.field`, `[x]` or `[x, y]` if one comes next.
func (p *parser) key() *Expr {
	pos := p.peek().pos
	if p.accept(".") {
		if p.peek().kind == numberToken {
			pos.Refuse("a decimal number")
		}
		return &Expr{Op: String, Pos: pos, Text: p.word().Text}
	}
	if !p.accept("[") {
		return nil
	}
	keys := list(p, p.expr)
	p.expect("]")
	if len(keys) == 1 {
		return keys[0]
	}
	return &Expr{Op: Tuple, Pos: pos, Args: keys}
}
