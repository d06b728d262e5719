package syntax

import (
	"slices"
	"strings"
)

// A Config is a parsed TLC configuration.
type Config struct {
	Start                                                  Pos
	Specification, Init, Next, Symmetry, View, Alias       Word // the zero Word where not given
	Invariants, Properties, Constraints, ActionConstraints []Word
	CheckDeadlock                                          bool
	// Words is as in Module.
	Words []string

	overrides []override
}

// An override gives a constant or a definition a value, or the meaning of another definition.
type override struct {
	name   Word
	module Word // where the name is defined, or the zero Word for the spec itself
	value  *Expr
	other  Word // if there is no value
}

var (
	sections = setOf(`SPECIFICATION INIT NEXT INVARIANT INVARIANTS PROPERTY PROPERTIES
		CONSTRAINT CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW ALIAS CHECK_DEADLOCK`)
	unsupportedSections = setOf(`POSTCONDITION POSTCONDITIONS TYPE TYPE_CONSTRAINT`)
)

// ParseConfig reads a configuration.
func ParseConfig(file, text string) (config *Config, err error) {
	defer Recover(&err)
	p := &parser{tokens: lex(file, text, 0)}
	parsed := &Config{Start: Pos{File: file, Line: 1, Column: 1}, CheckDeadlock: true, Words: p.words()}
	for p.peek().kind != endToken {
		p.section(parsed)
	}
	return parsed, nil
}

func (p *parser) section(c *Config) {
	t := p.take()
	switch t.text {
	case "SPECIFICATION":
		p.single(&c.Specification, t)
	case "INIT":
		p.single(&c.Init, t)
	case "NEXT":
		p.single(&c.Next, t)
	case "INVARIANT", "INVARIANTS":
		c.Invariants = append(c.Invariants, p.entries()...)
	case "PROPERTY", "PROPERTIES":
		c.Properties = append(c.Properties, p.entries()...)
	case "CONSTRAINT", "CONSTRAINTS":
		c.Constraints = append(c.Constraints, p.entries()...)
	case "ACTION_CONSTRAINT", "ACTION_CONSTRAINTS":
		c.ActionConstraints = append(c.ActionConstraints, p.entries()...)
	case "SYMMETRY":
		p.single(&c.Symmetry, t)
	case "VIEW":
		p.single(&c.View, t)
	case "ALIAS":
		p.single(&c.Alias, t)
	case "CONSTANT":
		for isEntry(p.peek()) {
			c.overrides = append(c.overrides, p.assignment())
		}
	case "CHECK_DEADLOCK":
		if c.CheckDeadlock = p.accept("TRUE"); !c.CheckDeadlock && !p.accept("FALSE") {
			p.unexpected("TRUE or FALSE")
		}
	default:
		if unsupportedSections[t.text] {
			t.pos.Refuse(t.text)
		}
		t.pos.Fail("expected a keyword such as SPECIFICATION, CONSTANT or INVARIANT, found %s", t)
	}
}

func isEntry(t token) bool {
	return t.kind == wordToken && !sections[t.text] && !unsupportedSections[t.text]
}

func (p *parser) single(name *Word, keyword token) {
	if name.Text != "" {
		keyword.pos.Fail("%s is given twice", keyword.text)
	}
	if !isEntry(p.peek()) {
		p.unexpected("a name")
	}
	*name = p.word()
}

func (p *parser) entries() []Word {
	var names []Word
	for isEntry(p.peek()) {
		names = append(names, p.word())
	}
	return names
}

func (p *parser) assignment() override {
	o := override{name: p.word()}
	if p.peek().is("(") {
		o.name.Pos.Refuse("a value for some arguments of " + o.name.Text)
	}
	replaces := p.accept("<-")
	if !replaces {
		p.expect("=")
	}
	if p.accept("[") {
		o.module = p.word()
		p.expect("]")
	}
	if replaces {
		o.other = p.word()
	} else {
		o.value = p.literal()
	}
	return o
}

func (p *parser) literal() *Expr {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	switch t := p.peek(); {
	case p.accept("{"):
		return &Expr{Op: Set, Pos: t.pos, Args: listUntil(p, "}", p.literal)}
	case p.accept("-") && p.peek().kind == numberToken:
		return &Expr{Op: Number, Pos: t.pos, Int: -p.number().Int}
	case isEntry(t):
		return &Expr{Op: Model, Pos: t.pos, Text: p.take().text}
	case t.kind == numberToken, t.kind == stringToken, t.is("TRUE"), t.is("FALSE"):
		return p.primary()
	}
	p.unexpected("a number, a string, a model value or a set")
	return nil
}

// An Isolated configuration checks one of the properties of another.
type Isolated struct{ Property, Text string }

// IsolateProperties returns a configuration for each property of this one. It
// takes any configuration that TLC does, in the subset or not.
func IsolateProperties(file, text string) (isolated []Isolated, err error) {
	defer Recover(&err)
	properties := listedUnder(file, text, "PROPERTY", "PROPERTIES")
	without := []byte(text)
	for _, t := range properties {
		copy(without[t.offset:], strings.Repeat(" ", len(t.text)))
	}
	for _, t := range properties {
		isolated = append(isolated, Isolated{Property: t.text, Text: string(without) + "\nPROPERTY " + t.text + "\n"})
	}
	return isolated, nil
}

// Lists reports whether a configuration names something as an invariant or a property.
func Lists(file, text, name string) (lists bool, err error) {
	defer Recover(&err)
	listed := listedUnder(file, text, "INVARIANT", "INVARIANTS", "PROPERTY", "PROPERTIES")
	return slices.ContainsFunc(listed, func(t token) bool { return t.text == name }), nil
}

func listedUnder(file, text string, keywords ...string) (entries []token) {
	listed := false
	for _, t := range lex(file, text, 0) {
		if !isEntry(t) {
			listed = slices.Contains(keywords, t.text)
		} else if listed {
			entries = append(entries, t)
		}
	}
	return entries
}
