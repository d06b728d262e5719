package study

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

var (
	decimalPattern     = regexp.MustCompile(`^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?0?\d{1,2})?$`)
	leadingZeroPattern = regexp.MustCompile(`^[-+]?0\d`)
	rangePattern       = regexp.MustCompile(`^(.*?[^.])\.\.([^.].*?)(?:\s+(?i:step)\s+(.+))?$`)
)

var errNotNumber = errors.New("is not a number; write it like 12 or 0.05")

// parseNumber reads a decimal exactly.
func parseNumber(text string) (*big.Rat, error) {
	digits := strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if leadingZeroPattern.MatchString(digits) {
		return nil, fmt.Errorf("%.80q is ambiguous: a leading zero may mean octal, or follow a decimal comma; write a plain decimal such as 10 or 0.05", text)
	}
	if decimalPattern.MatchString(digits) {
		if number, ok := new(big.Rat).SetString(digits); ok {
			return number, nil
		}
	}
	return nil, fmt.Errorf("%.80q %w", text, errNotNumber)
}

// exact writes a number that was read from decimal text in its one shortest form.
func exact(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}

// Decimal writes a number for display: exactly if six places are enough, and otherwise rounded to six.
func Decimal(number *big.Rat) string {
	const shown = 6
	if places, ends := number.FloatPrec(); ends && places <= shown {
		return number.FloatString(places)
	}
	return number.FloatString(shown)
}

// A span is an inclusive range of numbers. A single number is a span with equal ends.
type span struct{ first, last, step *big.Rat }

// parseSpan reads `N`, `A..B` or `A..B step S`.
func parseSpan(text string) (span, error) {
	parts := rangePattern.FindStringSubmatch(text)
	if parts == nil {
		number, err := parseNumber(text)
		if errors.Is(err, errNotNumber) {
			err = fmt.Errorf("%w, a range like 1..4, and a list like [1, 2]", err)
		}
		return span{number, number, big.NewRat(1, 1)}, err
	}
	s := span{step: big.NewRat(1, 1)}
	var err error
	if s.first, err = parseNumber(parts[1]); err != nil {
		return s, err
	}
	if s.last, err = parseNumber(parts[2]); err != nil {
		return s, err
	}
	if parts[3] != "" {
		if s.step, err = parseNumber(parts[3]); err != nil {
			return s, err
		}
	}
	switch {
	case s.first.Cmp(s.last) > 0:
		return s, fmt.Errorf("the range %s is reversed; write %s..%s", text, exact(s.last), exact(s.first))
	case s.step.Sign() <= 0:
		return s, fmt.Errorf("the step of %s must be above 0", text)
	case !s.steps().IsInt():
		return s, fmt.Errorf("steps of %s do not reach the end of %s; give a step that does, as in 0..0.5 step 0.1", exact(s.step), text)
	}
	return s, nil
}

func (s span) steps() *big.Rat {
	length := new(big.Rat).Sub(s.last, s.first)
	return length.Quo(length, s.step)
}

// numbers lists a span's numbers, unless there are more than room.
func (s span) numbers(room int) ([]string, error) {
	if s.steps().Cmp(big.NewRat(int64(room), 1)) >= 0 {
		return nil, fmt.Errorf("more than the limit of %d values on one axis", maxAxisValues)
	}
	var numbers []string
	for at := new(big.Rat).Set(s.first); at.Cmp(s.last) <= 0; at.Add(at, s.step) {
		numbers = append(numbers, exact(at))
	}
	return numbers, nil
}

// whole returns the ends of a span of consecutive whole numbers from least to most.
func (s span) whole(least, most int64) (first, last int64, err error) {
	if exact(s.step) != "1" {
		return 0, 0, fmt.Errorf("a step of %s is not allowed here", exact(s.step))
	}
	for _, end := range []*big.Rat{s.first, s.last} {
		if !end.IsInt() {
			return 0, 0, fmt.Errorf("%s is not a whole number", exact(end))
		}
		if end.Cmp(big.NewRat(least, 1)) < 0 || end.Cmp(big.NewRat(most, 1)) > 0 {
			return 0, 0, fmt.Errorf("%s is out of range; valid values: %d..%d", exact(end), least, most)
		}
	}
	return s.first.Num().Int64(), s.last.Num().Int64(), nil
}

// numbers reads a number, a range, or a list of either, and calls visit with each number and its node.
func (n *node) numbers(what string, visit func(at *node, number string) error) error {
	items, err := n.values(what)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, item := range items {
		text, err := item.scalar(what)
		if err != nil {
			return err
		}
		s, err := parseSpan(text)
		if err != nil {
			return item.errorf("%s: %v", what, err)
		}
		numbers, err := s.numbers(maxAxisValues - len(seen))
		if err != nil {
			return item.errorf("%s: %v", what, err)
		}
		for _, number := range numbers {
			if seen[number] {
				return item.errorf("%s: %s is given twice", what, number)
			}
			seen[number] = true
			if err := visit(item, number); err != nil {
				return err
			}
		}
	}
	return nil
}
