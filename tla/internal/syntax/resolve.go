package syntax

// A standardOperator is defined by a standard module.
type standardOperator struct {
	module string
	arity  int
}

var standard = map[string]standardOperator{
	"Nat": {"Naturals", 0}, "+": {"Naturals", 2}, "-": {"Naturals", 2}, "*": {"Naturals", 2},
	"^": {"Naturals", 2}, "%": {"Naturals", 2}, `\div`: {"Naturals", 2}, "..": {"Naturals", 2},
	"<": {"Naturals", 2}, ">": {"Naturals", 2}, "<=": {"Naturals", 2}, ">=": {"Naturals", 2},
	"Int": {"Integers", 0}, string(Negate): {"Integers", 1},
	"Cardinality": {"FiniteSets", 1}, "IsFiniteSet": {"FiniteSets", 1},
	"Seq": {"Sequences", 1}, "Len": {"Sequences", 1}, "Head": {"Sequences", 1}, "Tail": {"Sequences", 1},
	"Append": {"Sequences", 2}, `\o`: {"Sequences", 2}, "SubSeq": {"Sequences", 3}, "SelectSeq": {"Sequences", 2},
}

// A resolver checks that each name is declared once, before its use, and is
// given the arguments that it takes. It rewrites the names of standard
// operators into their own Op.
type resolver struct {
	extended map[string]bool
	arity    map[string]int
	order    []string        // the keys of arity, innermost last
	defining map[string]bool // definitions whose bodies are being resolved
	excepts  int             // how many EXCEPT values enclose this place
}

func newResolver() *resolver {
	return &resolver{extended: map[string]bool{}, arity: map[string]int{}, defining: map[string]bool{}}
}

func (r *resolver) extend(module Word) {
	switch module.Text {
	case "Integers":
		r.extended["Naturals"] = true
	case "Naturals", "FiniteSets", "Sequences":
	default:
		module.Pos.Refuse("EXTENDS " + module.Text)
	}
	r.extended[module.Text] = true
}

func (r *resolver) declare(name Word, arity int) {
	if _, taken := r.arity[name.Text]; taken || r.extended[standard[name.Text].module] {
		name.Pos.Fail("%s is already defined", name.Text)
	}
	r.arity[name.Text] = arity
	r.order = append(r.order, name.Text)
}

func (r *resolver) declareAll(names []Word) []Word {
	for _, name := range names {
		r.declare(name, 0)
	}
	return names
}

// keep forgets all but the first n declarations.
func (r *resolver) keep(n int) {
	for _, name := range r.order[n:] {
		delete(r.arity, name)
	}
	r.order = r.order[:n]
}

func (r *resolver) define(def *Def) *Def {
	outer := len(r.order)
	r.declareAll(def.Params)
	r.defining[def.Name.Text] = true
	r.resolve(def.Body)
	delete(r.defining, def.Name.Text)
	r.keep(outer)
	r.declare(def.Name, len(def.Params))
	return def
}

func (r *resolver) resolve(e *Expr) {
	defer r.keep(len(r.order))
	if e.Op == Name {
		r.resolveName(e, len(e.Args))
	} else if op, ok := standard[string(e.Op)]; ok && !r.extended[op.module] {
		e.Pos.Fail("`%s` needs EXTENDS %s", e.Op, op.module)
	}
	for i, bind := range e.Binds {
		if i == 0 || bind.Set != e.Binds[i-1].Set {
			r.resolve(bind.Set)
		}
	}
	for _, bind := range e.Binds {
		r.declareAll(bind.Names)
	}
	for _, def := range e.Defs {
		r.define(def)
	}
	for i, arg := range e.Args {
		switch last := i == len(e.Args)-1; {
		case last && e.Op == Except:
			r.excepts++
			r.resolve(arg)
			r.excepts--
		case last && e.Op == SelectSeq:
			if arg.Op != Name || arg.Args != nil || r.arity[arg.Text] != 1 {
				arg.Pos.Fail("SelectSeq takes the name of an operator that has one parameter")
			}
		default:
			r.resolve(arg)
		}
	}
}

func (r *resolver) resolveName(e *Expr, arguments int) {
	arity, declared := r.arity[e.Text]
	op, isStandard := standard[e.Text]
	switch {
	case declared, e.Text == Old && r.excepts > 0:
	case r.extended[op.module]:
		e.Op, arity = Op(e.Text), op.arity
	case r.defining[e.Text]:
		e.Pos.Refuse("recursion (" + e.Text + ")")
	case isStandard:
		e.Pos.Fail("%s needs EXTENDS %s", e.Text, op.module)
	default:
		e.Pos.Fail("%s is not defined here", e.Text)
	}
	if arguments != arity {
		e.Pos.Fail("%s takes %d argument(s), not %d", e.Text, arity, arguments)
	}
}
