// Package wording holds the grammar that reports, findings and timelines share.
package wording

// Plural gives a noun whose plural ends in s the number of a count.
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
