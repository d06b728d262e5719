package trace

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// The units of a world whose tick is a millisecond.
const (
	Second Time = 1000
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour

	longestDuration = 3650 * Day
)

var (
	durationPart = regexp.MustCompile(`^(\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})\s*([a-z]+)\s*`)
	units        = map[string]Time{
		"ms": 1, "millisecond": 1, "milliseconds": 1,
		"s": Second, "sec": Second, "secs": Second, "second": Second, "seconds": Second,
		"m": Minute, "min": Minute, "mins": Minute, "minute": Minute, "minutes": Minute,
		"h": Hour, "hr": Hour, "hrs": Hour, "hour": Hour, "hours": Hour,
		"d": Day, "day": Day, "days": Day,
	}
)

// ParseDuration reads a span such as 250ms, 1.5s or 1h30m, exactly, as milliseconds.
func ParseDuration(text string) (Time, error) {
	rest, total := strings.ToLower(strings.TrimSpace(text)), new(big.Rat)
	if rest == "0" {
		return 0, nil
	}
	for first := true; first || rest != ""; first = false {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || units[part[2]] == 0 {
			return 0, fmt.Errorf("%.80q is not a duration: write a number and a unit (ms, s, m, h or d), such as 30s", text)
		}
		number, _ := new(big.Rat).SetString(part[1]) // the pattern admits only decimals
		total.Add(total, number.Mul(number, big.NewRat(int64(units[part[2]]), 1)))
		rest = rest[len(part[0]):]
	}
	switch {
	case total.Cmp(big.NewRat(int64(longestDuration), 1)) > 0:
		return 0, fmt.Errorf("%.80s is longer than the limit of %dd", text, longestDuration/Day)
	case !total.IsInt():
		return 0, fmt.Errorf("%.80s is not a whole number of milliseconds", text)
	}
	return Time(total.Num().Int64()), nil
}

// Duration writes a span of milliseconds as ParseDuration reads it.
func (t Time) Duration() string {
	switch {
	case t < 0:
		return "-" + (-t).Duration()
	case t == 0:
		return "0s"
	case t < Second:
		return strconv.FormatInt(int64(t), 10) + "ms"
	}
	var text strings.Builder
	if t >= Hour {
		fmt.Fprintf(&text, "%dh", t/Hour)
	}
	if t%Hour >= Minute {
		fmt.Fprintf(&text, "%dm", t%Hour/Minute)
	}
	if t %= Minute; t > 0 {
		text.WriteString(strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%03d", t/Second, t%Second), "0"), ".") + "s")
	}
	return text.String()
}
