// Package numeral is the one reader of the numbers and ranges that people write. It reads them exactly, in base ten.
package numeral

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

var (
	decimalPattern = regexp.MustCompile(`^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?0?\d{1,2})?$`)
	rangePattern   = regexp.MustCompile(`^(.*?[^.])\.\.([^.].*?)(?:\s+(?i:step)\s+(.+))?$`)
)

var errNotNumber = errors.New("is not a number; write it like 12 or 0.05")

// Parse reads a decimal, whatever zeros lead it.
func Parse(text string) (*big.Rat, error) {
	if digits := strings.ReplaceAll(strings.TrimSpace(text), "_", ""); decimalPattern.MatchString(digits) {
		if number, ok := new(big.Rat).SetString(digits); ok {
			return number, nil
		}
	}
	return nil, fmt.Errorf("%.80q %w", text, errNotNumber)
}

// Whole reads a whole number from least to most.
func Whole[T int64 | uint64](text string, least, most T) (T, error) {
	if number, err := Parse(text); err == nil && number.IsInt() {
		n := T(new(big.Int).Abs(number.Num()).Uint64())
		if number.Sign() < 0 {
			n = -n
		}
		if fmt.Sprint(n) == number.Num().String() && least <= n && n <= most {
			return n, nil
		}
	}
	return 0, fmt.Errorf("%.80q is not a whole number from %d to %d", text, least, most)
}

// Exact writes a number that was read from decimal text in its one shortest form.
func Exact(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}

// A Span is an inclusive range of numbers. A single number is a span with equal ends.
type Span struct{ first, last, step *big.Rat }

// ParseSpan reads `N`, `A..B` or `A..B step S`, with Parse or something stricter for each number.
func ParseSpan(text string, parse func(string) (*big.Rat, error)) (Span, error) {
	parts := rangePattern.FindStringSubmatch(text)
	if parts == nil {
		number, err := parse(text)
		if errors.Is(err, errNotNumber) {
			err = fmt.Errorf("%w, a range like 1..4, and a list like [1, 2]", err)
		}
		return Span{number, number, big.NewRat(1, 1)}, err
	}
	s := Span{step: big.NewRat(1, 1)}
	var err error
	if s.first, err = parse(parts[1]); err != nil {
		return s, err
	}
	if s.last, err = parse(parts[2]); err != nil {
		return s, err
	}
	if parts[3] != "" {
		if s.step, err = parse(parts[3]); err != nil {
			return s, err
		}
	}
	switch {
	case s.first.Cmp(s.last) > 0:
		return s, fmt.Errorf("the range %s is reversed; write %s..%s", text, Exact(s.last), Exact(s.first))
	case s.step.Sign() <= 0:
		return s, fmt.Errorf("the step of %s must be above 0", text)
	case !s.steps().IsInt():
		return s, fmt.Errorf("steps of %s do not reach the end of %s; give a step that does, as in 0..0.5 step 0.1", Exact(s.step), text)
	}
	return s, nil
}

func (s Span) steps() *big.Rat {
	length := new(big.Rat).Sub(s.last, s.first)
	return length.Quo(length, s.step)
}

// Numbers lists a span's numbers, unless there are more than the room that is left of a limit.
func (s Span) Numbers(room, limit int) ([]string, error) {
	if s.steps().Cmp(big.NewRat(int64(room), 1)) >= 0 {
		return nil, fmt.Errorf("more than the limit of %d values on one axis", limit)
	}
	var numbers []string
	for at := new(big.Rat).Set(s.first); at.Cmp(s.last) <= 0; at.Add(at, s.step) {
		numbers = append(numbers, Exact(at))
	}
	return numbers, nil
}

// Whole returns the ends of a span of consecutive whole numbers from least to most.
func (s Span) Whole(least, most int64) (first, last int64, err error) {
	if Exact(s.step) != "1" {
		return 0, 0, fmt.Errorf("a step of %s is not allowed here", Exact(s.step))
	}
	for _, end := range []*big.Rat{s.first, s.last} {
		if !end.IsInt() {
			return 0, 0, fmt.Errorf("%s is not a whole number", Exact(end))
		}
		if end.Cmp(big.NewRat(least, 1)) < 0 || end.Cmp(big.NewRat(most, 1)) > 0 {
			return 0, 0, fmt.Errorf("%s is out of range; valid values: %d..%d", Exact(end), least, most)
		}
	}
	return s.first.Num().Int64(), s.last.Num().Int64(), nil
}
