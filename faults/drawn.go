package faults

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Drawn is a distribution of times as a rule spells it: "exponential=40" for a
// mean, or percentiles such as "min=5 p50=20 p99=90". A time is ticks or a duration.
type Drawn string

// ParseShare reads min, median, max or a percentile such as p99.9, as a share of sim.AllDraws.
func ParseShare(key string) (share int64, known bool) {
	digits, percentile := strings.CutPrefix(cmp.Or(map[string]string{"min": "p0", "median": "p50", "max": "p100"}[key], key), "p")
	percent, err := numeral.Parse(digits)
	if !percentile || err != nil {
		return 0, false
	}
	percent.Mul(percent, big.NewRat(sim.AllDraws, 100))
	return percent.Num().Int64(), percent.IsInt() && percent.Sign() >= 0 && percent.Cmp(big.NewRat(sim.AllDraws, 1)) <= 0
}

// table returns the distribution, and whether any of its times has a unit.
func (d Drawn) table() (table sim.Distribution, durations bool, err error) {
	parts := strings.Fields(string(d))
	for _, part := range parts {
		key, text, _ := strings.Cut(part, "=")
		ticks, err := numeral.Whole(text, 0, int64(longestDrawn))
		time := sim.Time(ticks)
		if err != nil {
			if time, _ = trace.ParseDuration(text); time <= 0 || time > longestDrawn {
				return nil, false, fmt.Errorf("%s: %w, nor a duration of up to 30d", key, err)
			}
			durations = true
		}
		share, known := ParseShare(key)
		if key == "exponential" && len(parts) == 1 {
			return sim.Exponential(time), durations, nil
		} else if !known {
			return nil, false, fmt.Errorf("unknown key %.80q; a distribution is {exponential: MEAN}, or percentiles such as {min: 5, p50: 20, p99: 90, max: 200}", key)
		}
		table = append(table, sim.Quantile{Share: share, Time: time})
	}
	slices.SortStableFunc(table, func(a, b sim.Quantile) int { return cmp.Compare(a.Share, b.Share) })
	if !slices.IsSortedFunc(table, func(a, b sim.Quantile) int { return cmp.Compare(a.Time, b.Time) }) {
		return nil, false, errors.New("a higher percentile has a shorter time than a lower one")
	}
	// Beyond the rows that are given, it stays at the nearest.
	return slices.Concat(sim.Distribution{{Time: table[0].Time}}, table, sim.Distribution{{Share: sim.AllDraws, Time: table.Longest()}}), durations, nil
}

const longestDrawn = 30 * trace.Day

// mustTable is for a rule that has been set. It is nil if nothing is drawn.
func (d Drawn) mustTable() sim.Distribution {
	if d == "" {
		return nil
	}
	table, _, err := d.table()
	if err != nil {
		panic("faults: a rule was not read by Set: " + err.Error())
	}
	return table
}

// orDrawn lets a key of time be a distribution. The key itself is then set to its longest, and held to the same limits.
func orDrawn(plain key, field func(*Rule) *Drawn) key {
	set := func(r *Rule, text string) error {
		if least, most, ranged := strings.Cut(text, ".."); ranged && plain.name == "at" {
			text = "min=" + strings.TrimSpace(least) + " max=" + strings.TrimSpace(most)
		}
		if *field(r) = ""; !strings.Contains(text, "=") {
			return plain.set(r, text)
		}
		table, durations, err := Drawn(text).table()
		if *field(r) = Drawn(text); err != nil {
			return err
		} else if durations {
			return plain.set(r, table.Longest().Duration())
		}
		return plain.set(r, fmt.Sprint(int64(table.Longest())))
	}
	return key{name: plain.name, set: set, get: func(r *Rule) string { return cmp.Or(string(*field(r)), plain.get(r)) }}
}
