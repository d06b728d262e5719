package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

const switchPackage = "github.com/morphsim/morphsim/internal/mutation"

// A change is what a mutant does to its code.
type change string

const (
	negate    change = "negate"
	makeTrue  change = "make true"
	makeFalse change = "make false"
	shiftOver change = "shift: equal sides change the answer"
	shiftNear change = "shift: adjacent sides change the answer"
	drop      change = "drop"
)

// A mutant is one change to one place. Its number is its position in the list, from 1.
type mutant struct {
	file   string
	line   int
	change change
	code   string
}

func (m mutant) String() string {
	return fmt.Sprintf("%s:%d: %s `%s`", m.file, m.line, m.change, m.code)
}

// An edit puts text in the place of source[from:to].
type edit struct {
	from, to int
	text     string
}

// A rewriter puts the switch of each mutant into one file, and keeps its line numbers.
type rewriter struct {
	name, source string
	file         *token.File
	mutants      []mutant
	edits        []edit
}

// rewrite returns a file's text with its mutants switched off, and adds them to a list.
func rewrite(name, source string, mutants []mutant) (string, []mutant, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return "", nil, err
	}
	r := &rewriter{name: name, source: source, file: files.File(tree.Pos()), mutants: mutants}
	for _, declaration := range tree.Decls {
		r.walk(declaration, false)
	}
	if len(r.edits) > 0 {
		r.insert(tree.Name.End(), fmt.Sprintf("; import %q", switchPackage))
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	done := 0
	for _, e := range r.edits {
		text.WriteString(source[done:e.from] + e.text)
		done = e.to
	}
	return text.String() + source[done:], r.mutants, nil
}

func (r *rewriter) insert(at token.Pos, text string) {
	r.edits = append(r.edits, edit{r.file.Offset(at), r.file.Offset(at), text})
}

// add lists a mutant, and returns its number.
func (r *rewriter) add(node ast.Node, c change) int {
	const longest = 100
	code := strings.Join(strings.Fields(r.source[r.file.Offset(node.Pos()):r.file.Offset(node.End())]), " ")
	if letters := []rune(code); len(letters) > longest {
		code = string(letters[:longest]) + "..."
	}
	r.mutants = append(r.mutants, mutant{file: r.name, line: r.file.Line(node.Pos()), change: c, code: code})
	return len(r.mutants)
}

// wrap has a function of the switch called on an expression, whose own edits inside makes.
func (r *rewriter) wrap(e ast.Expr, function string, c change, inside func()) {
	r.insert(e.Pos(), fmt.Sprintf("mutation.%s(%d, ", function, r.add(e, c)))
	inside()
	r.insert(e.End(), ")")
}

// walk finds the conditions and statements in a node. mayFall says that a return in it can be dropped, and still compile.
func (r *rewriter) walk(root ast.Node, mayFall bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case *ast.FuncDecl:
			r.function(n.Type, n.Body)
		case *ast.FuncLit:
			r.function(n.Type, n.Body)
		case *ast.IfStmt:
			r.branch(n, mayFall)
		case *ast.SwitchStmt:
			r.choice(n, mayFall)
		case *ast.BlockStmt:
			r.statements(n.List, mayFall)
		case *ast.CaseClause:
			r.statements(n.Body, mayFall)
		case *ast.CallExpr:
			return !r.alternatives(n)
		case ast.Expr:
			if !isCondition(n) {
				return true
			}
			r.condition(n)
		default:
			return true
		}
		return false
	})
}

func (r *rewriter) function(signature *ast.FuncType, body *ast.BlockStmt) {
	if body == nil || len(body.List) == 0 {
		return
	}
	last := len(body.List) - 1
	r.statements(body.List[:last], true)
	r.statements(body.List[last:], signature.Results == nil)
}

func (r *rewriter) statements(list []ast.Stmt, mayFall bool) {
	for _, statement := range list {
		if !droppable(statement, mayFall) {
			r.walk(statement, mayFall)
			continue
		}
		r.insert(statement.Pos(), fmt.Sprintf("if mutation.Keep(%d) { ", r.add(statement, drop)))
		r.walk(statement, mayFall)
		r.insert(statement.End(), " }")
	}
}

// droppable leaves out a statement that declares something, or that a function needs in order to end.
func droppable(statement ast.Stmt, mayFall bool) bool {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE
	case *ast.BranchStmt:
		return s.Tok != token.FALLTHROUGH
	case *ast.IncDecStmt, *ast.DeferStmt:
		return true
	case *ast.ExprStmt:
		call, isCall := s.X.(*ast.CallExpr)
		return mayFall || !isCall || !isName(call.Fun, "panic")
	case *ast.ReturnStmt:
		return mayFall
	}
	return false
}

func (r *rewriter) branch(n *ast.IfStmt, mayFall bool) {
	if n.Init != nil {
		r.walk(n.Init, mayFall)
	}
	r.guard(n.Cond)
	if n.Else == nil && len(n.Body.List) == 1 { // to drop it is to make the condition false
		r.walk(n.Body.List[0], mayFall)
		return
	}
	if r.walk(n.Body, mayFall); n.Else != nil {
		r.walk(n.Else, mayFall)
	}
}

func (r *rewriter) choice(n *ast.SwitchStmt, mayFall bool) {
	if n.Init != nil {
		r.walk(n.Init, mayFall)
	}
	for _, statement := range n.Body.List {
		clause := statement.(*ast.CaseClause)
		for _, e := range clause.List {
			if n.Tag == nil {
				r.guard(e)
			}
		}
		r.statements(clause.Body, mayFall)
	}
}

// guard drops the condition of a branch, so that the branch is taken always, or never.
func (r *rewriter) guard(e ast.Expr) {
	r.wrap(e, "Always", makeTrue, func() { r.wrap(e, "Never", makeFalse, func() { r.condition(e) }) })
}

// condition drops each operand of && and ||, negates each condition that has none, and shifts each bound.
func (r *rewriter) condition(e ast.Expr) {
	binary, _ := ast.Unparen(e).(*ast.BinaryExpr)
	if binary == nil || binary.Op != token.LAND && binary.Op != token.LOR {
		r.wrap(e, "Negate", negate, func() { r.simple(ast.Unparen(e)) })
		return
	}
	for _, operand := range []ast.Expr{binary.X, binary.Y} {
		switch inner, _ := operand.(*ast.BinaryExpr); {
		case inner != nil && inner.Op == binary.Op:
			r.condition(operand)
		case binary.Op == token.LAND:
			r.wrap(operand, "Always", makeTrue, func() { r.condition(operand) })
		default:
			r.wrap(operand, "Never", makeFalse, func() { r.condition(operand) })
		}
	}
}

// bounds gives each comparison of order in terms of the switch's two.
var bounds = map[token.Token]string{
	token.LSS: "mutation.Less", token.GTR: "mutation.Greater", token.GEQ: "!mutation.Less", token.LEQ: "!mutation.Greater",
}

func (r *rewriter) simple(e ast.Expr) {
	switch n := e.(type) {
	case *ast.UnaryExpr:
		r.walk(n.X, false)
	case *ast.BinaryExpr:
		function, isBound := bounds[n.Op]
		if isBound {
			r.insert(n.Pos(), fmt.Sprintf("%s(%d, ", function, r.add(n, shiftOver)))
			r.add(n, shiftNear)
			defer r.insert(n.End(), ")")
			operator := r.file.Offset(n.OpPos)
			defer func() { r.edits = append(r.edits, edit{operator, operator + len(n.Op.String()), ","}) }()
		}
		r.walk(n.X, false)
		r.walk(n.Y, false)
	default:
		r.walk(e, false)
	}
}

// alternatives drops each argument of cmp.Or, which is how the kernel chains its checks. It reports whether the call is one.
func (r *rewriter) alternatives(call *ast.CallExpr) bool {
	function, _ := call.Fun.(*ast.SelectorExpr)
	if function == nil || !isName(function.X, "cmp") || function.Sel.Name != "Or" || call.Ellipsis.IsValid() {
		return false
	}
	for _, argument := range call.Args {
		if _, isCall := argument.(*ast.CallExpr); isCall {
			r.wrap(argument, "Zero", drop, func() { r.walk(argument, false) })
		} else {
			r.walk(argument, false)
		}
	}
	return true
}

func isCondition(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.NOT
	case *ast.BinaryExpr:
		return n.Op.Precedence() <= token.EQL.Precedence()
	}
	return false
}

func isName(e ast.Expr, name string) bool {
	identifier, _ := e.(*ast.Ident)
	return identifier != nil && identifier.Name == name
}
