// Package wording holds the grammar that reports, findings and timelines share.
package wording

import "fmt"

// Plural gives a noun whose plural ends in s the number of a count.
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Optional is a value after its prefix, or nothing for the zero value.
func Optional[T comparable](prefix string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(prefix, value)
}
