package syntax

import "strconv"

// ParseValue reads a value as a checker writes it. A function is an @@ of any number of :>.
func ParseValue(name, text string) (value *Expr, err error) {
	defer Recover(&err)
	p := &parser{tokens: lex(name, text, 0)}
	if value = p.value(); p.peek().kind != endToken {
		p.unexpected("the end of the value")
	}
	return value, nil
}

func (p *parser) value() *Expr {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	e := &Expr{}
	switch t := p.peek(); {
	case p.accept("{"):
		e.Op, e.Args = Set, listUntil(p, "}", p.value)
	case p.accept("<<"):
		e.Op, e.Args = Tuple, listUntil(p, ">>", p.value)
	case p.accept("["):
		e.Op, e.Args = Record, listUntil(p, "]", func() *Expr {
			e.Fields = append(e.Fields, p.take().written)
			p.expect("|->")
			return p.value()
		})
	case p.accept("("):
		for e.Op = "@@"; e.Args == nil || p.accept("@@"); {
			key := p.value()
			p.expect(":>")
			e.Args = append(e.Args, &Expr{Op: ":>", Args: []*Expr{key, p.value()}})
		}
		p.expect(")")
	case t.kind == numberToken, t.is("-"):
		return p.interval()
	case t.kind == wordToken:
		e.Op, e.Text = Model, p.take().text
	default:
		return p.literal()
	}
	return e
}

// interval reads an integer, or the a..b of TLC.
func (p *parser) interval() *Expr {
	integer := func() int {
		sign := ""
		if p.accept("-") {
			sign = "-"
		}
		n, _ := strconv.Atoi(sign + p.take().text)
		return n
	}
	low := integer()
	if !p.accept("..") {
		return &Expr{Op: Number, Int: low}
	}
	set, high := &Expr{Op: Set}, integer()
	if high-low > maxNames {
		p.peek().pos.Fail("this has more than %d elements", maxNames)
	}
	for n := low; n <= high; n++ {
		set.Args = append(set.Args, &Expr{Op: Number, Int: n})
	}
	return set
}
