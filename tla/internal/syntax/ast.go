// Package syntax reads TLA+ modules and TLC configurations into trees, and links them
// into one module in which every name has one meaning. It refuses what is outside the
// embedded checker's subset by name and position. It touches nothing but the text that it is given.
package syntax

import (
	"fmt"
	"strings"
)

// A Pos is a place in a file. Lines and columns count from 1.
type Pos struct {
	File         string
	Line, Column int
}

// An Error is a fault in a spec or configuration, at the place that causes it.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Pos.File, e.Pos.Line, e.Pos.Column, e.Message)
}

// Fail abandons the work in hand with an Error, for Recover to return.
func (p Pos) Fail(format string, args ...any) {
	panic(&Error{Pos: p, Message: fmt.Sprintf(format, args...)})
}

// Refuse fails for a construct that is TLA+ but is not in the subset.
func (p Pos) Refuse(construct string) {
	p.Fail("%s is not supported by the embedded checker; TLC has the whole language (--engine tlc)", construct)
}

// Recover turns a Fail into an error, when it is deferred. Any other panic goes on.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// An Op says what an expression is. An operator of the language, or of a
// standard module, is its usual spelling; the forms below have none of their own.
type Op string

// The forms of expression, with the fields of Expr that each uses.
const (
	Name      Op = "name"        // Text, applied to Args
	Number    Op = "number"      // Int
	String    Op = "string"      // Text
	And       Op = `/\`          // any number of Args
	Or        Op = `\/`          // any number of Args
	Negate    Op = "unary -"     // Args[0]
	If        Op = "IF"          // condition, then, else
	Case      Op = "CASE"        // guard, value, ...; an odd last one is OTHER
	Let       Op = "LET"         // Defs, Args[0]
	ForAll    Op = `\A`          // Binds, Args[0]
	Exists    Op = `\E`          // Binds, Args[0]
	Choose    Op = "CHOOSE"      // one of Binds, Args[0]
	Set       Op = "{a, b}"      // Args
	Filter    Op = "{x : P}"     // one of Binds, Args[0]
	Map       Op = "{e : x}"     // Binds, Args[0]
	Product   Op = `\X`          // any number of Args
	Tuple     Op = "<<a, b>>"    // Args
	Function  Op = "[x |-> e]"   // Binds, Args[0]
	Functions Op = "[S -> T]"    // domain, range
	Record    Op = "[a |-> e]"   // Fields, Args
	Records   Op = "[a : S]"     // Fields, Args
	Apply     Op = "f[x]"        // function, argument
	Except    Op = "EXCEPT"      // function, the keys of one path, the new value
	Prime     Op = "'"           // Args[0]
	Unchanged Op = "UNCHANGED"   // Args[0]
	Stutter   Op = "[A]_v"       // action, subscript
	Always    Op = "[]"          // Args[0]
	Sometime  Op = "<>"          // Args[0]
	LeadsTo   Op = "~>"          // two Args
	Weak      Op = "WF_"         // action, subscript
	Strong    Op = "SF_"         // action, subscript
	Change    Op = "<<A>>_v"     // action, subscript
	Enabled   Op = "ENABLED"     // Args[0]
	Lambda    Op = "LAMBDA"      // Defs[0]; every operator that is an argument is linked as one
	Model     Op = "model value" // Text
	Refused   Op = "refused"     // Text names a construct that is refused if it is evaluated
)

// Old is the name of the value that an EXCEPT replaces.
const Old = "@"

// An Expr is one node of an expression.
type Expr struct {
	Op     Op
	Pos    Pos
	Text   string
	Int    int
	Args   []*Expr
	Fields []string
	Binds  []Bind
	Defs   []*Def

	of       *Expr // before linking: the I of I!Name
	bulleted bool
}

// A Bind ranges one name, or the parts of a tuple, over a set.
type Bind struct {
	Names   []Word
	IsTuple bool
	Set     *Expr
}

// A Word is a name where it stands.
type Word struct {
	Text  string
	Pos   Pos
	Arity int // of a parameter or constant that is an operator
}

// A Def defines an operator.
type Def struct {
	Name   Word
	Params []Word
	Body   *Expr
	// Recursive marks an operator that is declared so, or a function that names itself.
	Recursive bool

	// Before linking, a Def with no Body is an instance, or else a RECURSIVE declaration.
	instance                     *instance
	isFunction, isTheorem, local bool
}

// A Module is a spec with all that it extends and instantiates. Its constants are
// definitions, and no two things in it have one name: see Plain.
type Module struct {
	Variables []Word
	// Mapped holds the definitions that stand for the variables of instances. In an
	// ENABLED, WF or SF, Fields names those of the instance that it is written in.
	Mapped      []string
	Defs        []*Def
	Assumptions []*Expr
	// Named holds the definitions by the names that a configuration knows.
	Named map[string]*Def
	// Words holds the names and strings as they first appear, which is how TLC orders strings.
	Words []string
}

// Plain returns a linked name as the spec writes it.
func Plain(name string) string {
	plain, _, _ := strings.Cut(name, " ")
	return plain
}
