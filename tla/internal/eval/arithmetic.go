package eval

import (
	"math"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// operations gives each result, and whether the operands are in the operator's domain.
var operations = map[syntax.Op]func(a, b int64) (int64, bool){
	"+":    func(a, b int64) (int64, bool) { return a + b, true },
	"-":    func(a, b int64) (int64, bool) { return a - b, true },
	"*":    func(a, b int64) (int64, bool) { return a * b, true },
	`\div`: floorDivide,
	"%": func(a, b int64) (int64, bool) {
		quotient, _ := floorDivide(a, b)
		return a - b*quotient, b > 0
	},
	"^": power,
}

func floorDivide(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1, true
	}
	return a / b, true
}

// power stops multiplying once the result is out of range.
func power(base, exponent int64) (int64, bool) {
	defined := exponent > 0 || exponent == 0 && base != 0
	if exponent > 64 {
		exponent = 64 + exponent%2
	}
	result := int64(1)
	for ; exponent > 0 && fits(result); exponent-- {
		result *= base
	}
	return result, defined
}

func fits(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

func (c *compiler) integer(e *syntax.Expr, sc *scope) func() int64 {
	compute := c.value(e, sc)
	return func() int64 { return c.require(value.Integer, compute(), e).Int() }
}

// arithmetic compiles the operators on integers, and returns nil for any other.
func (c *compiler) arithmetic(e *syntax.Expr, sc *scope) valueFunc {
	if e.Op == syntax.Negate {
		zero := &syntax.Expr{Op: syntax.Number}
		e = &syntax.Expr{Op: "-", Pos: e.Pos, Args: []*syntax.Expr{zero, e.Args[0]}}
	}
	operate := operations[e.Op]
	if operate == nil {
		return nil
	}
	left, right := c.integer(e.Args[0], sc), c.integer(e.Args[1], sc)
	return func() value.Value {
		a, b := left(), right()
		result, defined := operate(a, b)
		if !defined {
			e.Pos.Fail("%d %s %d is undefined", a, e.Op, b)
		}
		if !fits(result) {
			e.Pos.Fail("%d %s %d does not fit in 32 bits", a, e.Op, b)
		}
		return value.Int(int32(result))
	}
}

func (c *compiler) comparison(e *syntax.Expr, sc *scope) func() bool {
	a, b := c.integer(e.Args[0], sc), c.integer(e.Args[1], sc)
	switch e.Op {
	case "<":
		return func() bool { return a() < b() }
	case ">":
		return func() bool { return a() > b() }
	case "<=":
		return func() bool { return a() <= b() }
	default:
		return func() bool { return a() >= b() }
	}
}
