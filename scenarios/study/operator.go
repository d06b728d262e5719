package study

import (
	"math/big"
	"slices"
)

// An operator is unary or binary. Neither changes its operands, and a binary one gives nil if it divides by 0.
type operator struct {
	unary                 func(a *big.Rat) *big.Rat
	binary                func(a, b *big.Rat) *big.Rat
	settled               func(a *big.Rat) bool // the second operand is then not evaluated
	divides, rounds, flag bool
}

var operators = map[string]operator{
	"+": arithmetic((*big.Rat).Add), "-": arithmetic((*big.Rat).Sub), "*": arithmetic((*big.Rat).Mul),
	"/": {binary: quotient, divides: true}, "%": {binary: remainder},
	"==": comparison(0), "!=": comparison(-1, 1), "<": comparison(-1), "<=": comparison(-1, 0), ">": comparison(1), ">=": comparison(0, 1),
	"and": logical(false), "&&": logical(false), "or": logical(true), "||": logical(true),
	"min": extreme(-1), "max": extreme(1),
	"unary not": {unary: negation, flag: true}, "unary !": {unary: negation, flag: true},
	"unary -": {unary: negative}, "unary +": {unary: func(a *big.Rat) *big.Rat { return a }},
	"abs":   {unary: func(a *big.Rat) *big.Rat { return new(big.Rat).Abs(a) }},
	"floor": {unary: floor, rounds: true},
	"ceil":  {unary: func(a *big.Rat) *big.Rat { return negative(floor(negative(a))) }, rounds: true},
	"round": {unary: round, rounds: true},
}

func arithmetic(method func(into, a, b *big.Rat) *big.Rat) operator {
	return operator{binary: func(a, b *big.Rat) *big.Rat { return method(new(big.Rat), a, b) }}
}

func comparison(orders ...int) operator {
	return operator{flag: true, binary: func(a, b *big.Rat) *big.Rat { return truth(slices.Contains(orders, a.Cmp(b))) }}
}

func logical(settles bool) operator {
	return operator{
		flag:    true,
		settled: func(a *big.Rat) bool { return (a.Sign() != 0) == settles },
		binary:  func(_, b *big.Rat) *big.Rat { return truth(b.Sign() != 0) },
	}
}

func extreme(order int) operator {
	return operator{binary: func(a, b *big.Rat) *big.Rat {
		if b.Cmp(a) == order {
			return b
		}
		return a
	}}
}

func quotient(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		return nil
	}
	return new(big.Rat).Quo(a, b)
}

func remainder(a, b *big.Rat) *big.Rat {
	times := quotient(a, b)
	if times == nil {
		return nil
	}
	return times.Sub(a, times.Mul(floor(times), b))
}

func negation(a *big.Rat) *big.Rat { return truth(a.Sign() == 0) }
func negative(a *big.Rat) *big.Rat { return new(big.Rat).Neg(a) }
func floor(a *big.Rat) *big.Rat    { return new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom())) }

// round takes a half away from 0.
func round(a *big.Rat) *big.Rat {
	if a.Sign() < 0 {
		return negative(round(negative(a)))
	}
	return floor(new(big.Rat).Add(a, big.NewRat(1, 2)))
}
