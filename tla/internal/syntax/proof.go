package syntax

import "strconv"

// Theorems and proofs are passed over token by token, since nothing in them is checked.

// clauseEnds holds the symbols that begin a unit or a proof.
var clauseEnds = setOf(`---- ==== THEOREM ASSUME CONSTANT VARIABLE LOCAL INSTANCE RECURSIVE USE HIDE PROOF BY OBVIOUS OMITTED`)

// theorem passes a theorem and its proof. If it has a name, that is defined as its statement.
func (p *parser) theorem() (def *Def) {
	if p.peek().kind == wordToken && p.ahead(1).is("==") {
		def = &Def{Name: p.word()}
		p.take()
		if def.Body = p.statement(); def.Body == nil {
			def.Body = &Expr{Op: Refused, Pos: def.Name.Pos, Text: "the theorem " + def.Name.Text + " as a formula"}
		}
		def.isTheorem = true
	}
	for open := 0; open > 0 || p.peek().is("ASSUME"); {
		switch t := p.take(); {
		case t.is("ASSUME"):
			open++
		case t.is("PROVE"):
			if open--; open == 0 && !p.peek().is("ASSUME") {
				p.skipClause()
				p.skipProof(-1)
				return def
			}
		case t.kind == endToken:
			p.unexpected("`PROVE`")
		}
	}
	p.skipClause()
	p.skipProof(-1)
	return def
}

// statement looks ahead at an expression, and is nil if there is none.
func (p *parser) statement() *Expr {
	var notOne error
	defer Recover(&notOne)
	ahead := *p
	return ahead.expr()
}

// skipClause passes a statement, or what follows BY.
func (p *parser) skipClause() {
	for lets := 0; ; p.next++ {
		switch t := p.peek(); {
		case t.kind == endToken:
			return
		case t.is("LET"):
			lets++
		case t.is("IN"):
			lets--
		case lets > 0:
		case t.kind == symbolToken && clauseEnds[t.text], p.atDefinition():
			return
		case t.kind == stepToken && !p.tokens[p.next-1].is(",") && !p.tokens[p.next-1].is("BY") && p.tokens[p.next-1].text != "ONLY":
			return
		}
	}
}

func (p *parser) atDefinition() bool {
	return p.peek().kind == wordToken && (p.ahead(p.pastBrackets(1)).is("==") ||
		p.ahead(1).isPostfix() && p.ahead(2).is("==") ||
		p.ahead(1).isInfix() && p.ahead(2).kind == wordToken && p.ahead(3).is("=="))
}

// skipProof passes the proof, if there is one, of a step of some level. A list of steps ends with its QED.
func (p *parser) skipProof(outer int) {
	for {
		p.accept("PROOF")
		first := p.peek()
		if p.accept("BY") {
			p.skipClause()
			return
		}
		if p.accept("OBVIOUS") || p.accept("OMITTED") || first.kind != stepToken {
			return
		}
		level, err := strconv.Atoi(first.text)
		if err != nil {
			first.pos.Refuse("a proof whose steps have no level")
		}
		if level <= outer {
			return
		}
		for t := p.take(); t.kind != stepToken || t.text != first.text || !p.accept("QED"); t = p.take() {
			if t.kind == endToken || t.is("THEOREM") {
				first.pos.Fail("this proof has no QED step")
			}
		}
		outer = level
	}
}
