package faults

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/sim"
)

// A Probability is an exact chance, in billionths.
type Probability int64

// Certain is a probability of 1.
const Certain Probability = 1_000_000_000

const probabilityDigits = 9

var decimal = regexp.MustCompile(`^([01]?)(?:\.([0-9]*))?$`)

// ParseProbability reads a decimal from 0 to 1, exactly.
func ParseProbability(text string) (Probability, error) {
	parts := decimal.FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" {
		return 0, fmt.Errorf("%q is not a probability: write a decimal from 0 to 1, such as 0.05", text)
	}
	fraction := strings.TrimRight(parts[2], "0")
	if len(fraction) > probabilityDigits {
		return 0, fmt.Errorf("probability %s has more than %d decimal places", text, probabilityDigits)
	}
	value, err := strconv.ParseInt(parts[1]+fraction+strings.Repeat("0", probabilityDigits-len(fraction)), 10, 64)
	if err != nil || Probability(value) > Certain {
		return 0, fmt.Errorf("probability %s is above 1", text)
	}
	return Probability(value), nil
}

// Draw is true with this probability. It always takes one draw.
func (p Probability) Draw(from sim.Stream) bool { return Probability(from.Below(uint64(Certain))) < p }

// String returns the shortest decimal that means the same.
func (p Probability) String() string {
	text := fmt.Sprintf("%d.%09d", p/Certain, p%Certain)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// A Span is an inclusive range of whole numbers. One number is a span of itself.
type Span struct{ From, To int64 }

// Exactly returns the span of one number.
func Exactly[T ~int | ~int64](n T) Span { return Span{From: int64(n), To: int64(n)} }

// Contains reports whether n is in the span.
func (s Span) Contains(n int64) bool { return s.From <= n && n <= s.To }

// String returns "3" or "3..5".
func (s Span) String() string {
	if s.From == s.To {
		return strconv.FormatInt(s.From, 10)
	}
	return fmt.Sprintf("%d..%d", s.From, s.To)
}

// parseSpan reads "3" or "3..5", within limits.
func parseSpan(text string, limits Span) (Span, error) {
	written, err := numeral.ParseSpan(text, numeral.Parse)
	if err != nil {
		return Span{}, err
	}
	from, to, err := written.Whole(limits.From, limits.To)
	return Span{From: from, To: to}, err
}
