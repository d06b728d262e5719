package study

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	exprparser "github.com/expr-lang/expr/parser"

	"github.com/morphsim/morphsim/internal/yamltree"
)

// An expression is a function of one run's columns. The library only parses it:
// it would compute in floats, and these are exact fractions. True is 1 and false is 0.
type expression struct {
	number func(*columns) *big.Rat // nil for text
	text   func(*columns) string
	whole  bool // it has no fraction in any run
	flag   bool // it is 0 or 1
}

// columns is the row that an expression reads.
type columns struct {
	run    Run
	values []Value
	err    error
}

const maxExpression = 2000

func (s *Study) compile(source string) (expression, error) {
	if len(source) > maxExpression {
		return expression{}, fmt.Errorf("it is longer than the limit of %d characters", maxExpression)
	}
	tree, err := exprparser.Parse(source)
	if located, ok := errors.AsType[*file.Error](err); ok {
		return expression{}, fmt.Errorf("%s, at character %d", located.Message, located.Column+1)
	} else if err != nil {
		return expression{}, err
	}
	operands, err := s.compileNumbers(tree.Node)
	if err != nil {
		return expression{}, err
	}
	return operands[0], nil
}

func (s *Study) compileNumbers(nodes ...ast.Node) ([]expression, error) {
	operands := make([]expression, len(nodes))
	for i, n := range nodes {
		var err error
		if operands[i], err = s.compileNode(n); err != nil {
			return nil, err
		} else if operands[i].number == nil {
			return nil, fmt.Errorf("%s is text, which can only be compared with other text, by == or !=", n)
		}
	}
	return operands, nil
}

func (s *Study) compileNode(n ast.Node) (expression, error) {
	switch n := n.(type) {
	case *ast.IntegerNode:
		return constant(big.NewRat(int64(n.Value), 1)), nil
	case *ast.FloatNode:
		number, _ := new(big.Rat).SetString(strconv.FormatFloat(n.Value, 'f', -1, 64)) // the shortest decimal is the one that was typed
		return constant(number), nil
	case *ast.BoolNode:
		return constant(truth(n.Value)), nil
	case *ast.StringNode:
		return expression{text: func(*columns) string { return n.Value }}, nil
	case *ast.IdentifierNode:
		return s.column(strings.TrimPrefix(n.Value, "$"))
	case *ast.UnaryNode:
		return s.apply("unary "+n.Operator, n.Node)
	case *ast.BinaryNode:
		if e, ofText := s.compareText(n); ofText {
			return e, nil
		}
		return s.apply(n.Operator, n.Left, n.Right)
	case *ast.ConditionalNode:
		return s.conditional(n)
	case *ast.BuiltinNode:
		return s.apply(n.Name, n.Arguments...)
	}
	return expression{}, fmt.Errorf("%s cannot be used; %s", n, grammar)
}

const grammar = "an expression has columns, numbers, + - * / %, comparisons, and, or, not, a ? b : c, min, max, abs, floor, ceil and round"

func constant(number *big.Rat) expression {
	return expression{number: func(*columns) *big.Rat { return number }, whole: number.IsInt()}
}

func truth(holds bool) *big.Rat {
	if holds {
		return big.NewRat(1, 1)
	}
	return new(big.Rat)
}

func (s *Study) column(name string) (expression, error) {
	names := slices.Concat(namesOf(s.Metrics, func(m Metric) string { return m.Name }), s.axisNames(), []string{seedColumn})
	at := yamltree.IndexFolded(names, name)
	switch axis := at - len(s.Metrics); {
	case at < 0:
		return expression{}, fmt.Errorf("unknown column %.80q; valid choices: %s", name, yamltree.ListChoices(names))
	case axis == len(s.Axes):
		return expression{whole: true, number: func(c *columns) *big.Rat { return big.NewRat(int64(c.run.Seed), 1) }}, nil
	case axis >= 0:
		return s.Axes[axis].expression(axis), nil
	case at == len(s.Metrics)-1 && s.Metrics[at].numeric(): // the study's own columns go before the last
		return expression{whole: true, number: func(c *columns) *big.Rat { return big.NewRat(c.values[len(c.values)-1].Number, 1) }}, nil
	case !s.Metrics[at].numeric():
		return expression{text: func(c *columns) string { return c.values[at].Text }}, nil
	}
	unit := s.Metrics[at].unit()
	return expression{whole: unit == 1, flag: s.isFlag(names[at]), number: func(c *columns) *big.Rat { return big.NewRat(c.values[at].Number, unit) }}, nil
}

// expression reads the axis at a position. A param that a cell does not use is 0 there.
func (a Axis) expression(position int) expression {
	numbers, whole := map[string]*big.Rat{unused: new(big.Rat)}, true
	for _, value := range a.Values {
		number, err := parseNumber(value)
		if err != nil || !a.Numeric {
			return expression{text: func(c *columns) string { return c.run.Coordinates[position] }}
		}
		numbers[value], whole = number, whole && number.IsInt()
	}
	return expression{whole: whole, number: func(c *columns) *big.Rat { return numbers[c.run.Coordinates[position]] }}
}

func (s *Study) compareText(n *ast.BinaryNode) (e expression, ofText bool) {
	if n.Operator != "==" && n.Operator != "!=" || !slices.ContainsFunc([]ast.Node{n.Left, n.Right}, isLeaf) {
		return e, false
	}
	text := func(side ast.Node) func(*columns) string {
		if !isLeaf(side) {
			return nil
		}
		operand, _ := s.compileNode(side) // an error comes again when it is read as a number
		return operand.text
	}
	left, right := text(n.Left), text(n.Right)
	return expression{whole: true, flag: true, number: func(c *columns) *big.Rat {
		return truth((yamltree.Fold(left(c)) == yamltree.Fold(right(c))) == (n.Operator == "=="))
	}}, left != nil && right != nil
}

func isLeaf(n ast.Node) bool {
	switch n.(type) {
	case *ast.StringNode, *ast.IdentifierNode:
		return true
	}
	return false
}

func (s *Study) conditional(n *ast.ConditionalNode) (expression, error) {
	parts, err := s.compileNumbers(n.Cond, n.Exp1, n.Exp2)
	if err != nil {
		return expression{}, err
	}
	return expression{whole: parts[1].whole && parts[2].whole, number: func(c *columns) *big.Rat {
		if parts[0].number(c).Sign() != 0 {
			return parts[1].number(c)
		}
		return parts[2].number(c)
	}}, nil
}

func (s *Study) apply(name string, arguments ...ast.Node) (expression, error) {
	op, known := operators[name]
	if !known {
		return expression{}, fmt.Errorf("%s cannot be used; %s", name, grammar)
	}
	operands, err := s.compileNumbers(arguments...)
	if err != nil {
		return expression{}, err
	} else if len(operands) == 0 || op.unary != nil && len(operands) > 1 {
		return expression{}, fmt.Errorf("%s cannot take %d values", name, len(operands))
	}
	whole := !op.divides && !slices.ContainsFunc(operands, func(e expression) bool { return !e.whole })
	return expression{whole: whole || op.rounds || op.flag, flag: op.flag, number: func(c *columns) *big.Rat {
		result := operands[0].number(c)
		if op.unary != nil {
			return op.unary(result)
		}
		for _, operand := range operands[1:] {
			if op.settled != nil && op.settled(result) {
				return truth(result.Sign() != 0)
			}
			if result = op.binary(result, operand.number(c)); result == nil {
				result, c.err = new(big.Rat), errors.New("it divides by 0; guard it, as in `b > 0 ? a / b : 0`")
			}
		}
		return result
	}}, nil
}
