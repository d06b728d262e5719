package study

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
)

var leadingZeroPattern = regexp.MustCompile(`^[-+]?0\d`)

// parseNumber is numeral.Parse for a study, where 010 may be a slip of several kinds.
func parseNumber(text string) (*big.Rat, error) {
	if leadingZeroPattern.MatchString(strings.ReplaceAll(strings.TrimSpace(text), "_", "")) {
		return nil, fmt.Errorf("%.80q is ambiguous: a leading zero may mean octal, or follow a decimal comma; write a plain decimal such as 10 or 0.05", text)
	}
	return numeral.Parse(text)
}

func parseSpan(text string) (numeral.Span, error) { return numeral.ParseSpan(text, parseNumber) }

// Decimal writes a number for display: exactly if six places are enough, and otherwise rounded to six.
func Decimal(number *big.Rat) string {
	const shown = 6
	if places, ends := number.FloatPrec(); ends && places <= shown {
		return number.FloatString(places)
	}
	return number.FloatString(shown)
}

// readNumbers reads a number, a range, or a list of either, and calls visit with each number and its node.
func readNumbers(n *node, what string, visit func(at *node, number string) error) error {
	items, err := n.Values(what)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, item := range items {
		text, err := item.Scalar(what)
		if err != nil {
			return err
		}
		s, err := parseSpan(text)
		if err != nil {
			return item.Errorf("%s: %v", what, err)
		}
		numbers, err := s.Numbers(maxAxisValues-len(seen), maxAxisValues)
		if err != nil {
			return item.Errorf("%s: %v", what, err)
		}
		for _, number := range numbers {
			if seen[number] {
				return item.Errorf("%s: %s is given twice", what, number)
			}
			seen[number] = true
			if err := visit(item, number); err != nil {
				return err
			}
		}
	}
	return nil
}
