package table

import (
	"math"
	"strconv"
	"strings"
)

// mostPlaces is the number of decimal places in CSV, and the most shown anywhere.
const mostPlaces = 6

// plain writes a number for a program to read.
func plain(value float64) string {
	if whole := int64(value); float64(whole) == value {
		return strconv.FormatInt(whole, 10)
	}
	return strings.TrimSuffix(strings.TrimRight(fixed(value, mostPlaces), "0"), ".")
}

func fixed(value float64, places int) string {
	text := strconv.FormatFloat(value, 'f', places, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Places returns the decimal places with which to show values side by side:
// none if all are whole, otherwise two, or more to give two digits of how far
// "almost never" is from 0 and "almost always" from 1.
func Places(values ...float64) int {
	places := 0
	for _, value := range values {
		if value == math.Trunc(value) {
			continue
		}
		places = max(places, 2)
		if gap := min(math.Abs(value), 1-math.Abs(value)); 0 < gap && gap < 0.005 {
			places = max(places, placesOfTwoDigits(gap))
		}
	}
	return places
}

// A Precision is a number of decimal places, or else, as its zero value, leaves them to Places.
type Precision struct {
	places int
	set    bool
}

// Exactly is the precision of so many places.
func Exactly(places int) Precision { return Precision{places, true} }

// Or returns the precision's places, or else those that suit some values.
func (p Precision) Or(values ...float64) int {
	if p.set {
		return p.places
	}
	return Places(values...)
}

func placesOfTwoDigits(small float64) int {
	places := 0
	for places < mostPlaces && len(strings.TrimLeft(fixed(small, places), "0.")) < 2 {
		places++
	}
	if shown := fixed(small, places); shown != fixed(0, places) {
		return len(strings.TrimRight(shown, "0")) - len("0.")
	}
	return places
}

// Show rounds a number for a reader, with a true minus sign and commas between thousands.
// A half goes away from 0, as it does in an exact value.
func Show(value float64, places int) string {
	if _, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), "."); len(fraction) == places+1 && fraction[places] == '5' {
		value = math.Nextafter(value, 2*value)
	}
	return ShowDecimal(fixed(value, places))
}

// Round is Show for a number that stands alone.
func Round(value float64) string { return Show(value, Places(value)) }

// Count shows a whole number to a reader.
func Count[N int | int64](n N) string { return ShowDecimal(strconv.FormatInt(int64(n), 10)) }

// ShowDecimal is Show for decimal text, which it does not round.
func ShowDecimal(decimal string) string {
	digits, negative := strings.CutPrefix(decimal, "-")
	whole, _, _ := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if negative {
		return "−" + digits
	}
	return digits
}
