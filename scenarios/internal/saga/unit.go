package saga

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Unit is one kind of value in a world file, as a whole number.
type Unit struct {
	What string
	// Example stands in for a value that is missing.
	Example int64

	// words are its values that have names, and each value is written as its first.
	words     []word
	durations bool
	// counts holds the values of a unit that is a plain number.
	counts faults.Span
}

type word struct {
	text  string
	value int64
}

const noLookup = -1

var truths = []word{{"false", 0}, {"true", 1}, {"no", 0}, {"yes", 1}, {"off", 0}, {"on", 1}, {"0", 0}, {"1", 1}}

// The units of a world file.
var (
	Duration  = &Unit{What: "a duration, such as 30s", durations: true, Example: int64(trace.Minute)}
	Life      = &Unit{What: "never, a duration or forever", durations: true, words: []word{{"never", 0}, {"forever", int64(Forever)}}}
	Staleness = &Unit{What: "never, a duration or exact", durations: true, words: []word{{"never", noLookup}, {"exact", 0}}}
	Truth     = &Unit{What: "false or true", words: truths}
	Allowance = &Unit{What: "forbidden or allowed", words: append([]word{{"forbidden", 0}, {"allowed", 1}}, truths...)}
	Sagas     = counting(1, MaxSagas)
	Rivals    = counting(1, MaxRivals)
	Rate      = counting(1, 1e9)
	Capacity  = counting(0, 1e9)
)

func counting(least, most int64) *Unit {
	return &Unit{What: fmt.Sprintf("a whole number from %d to %d", least, most), Example: 1, counts: faults.Span{From: least, To: most}}
}

// Parse reads a value.
func (u *Unit) Parse(text string) (int64, error) {
	text = strings.TrimSpace(text)
	for _, w := range u.words {
		if strings.EqualFold(w.text, text) {
			return w.value, nil
		}
	}
	if u.durations {
		length, err := trace.ParseDuration(text)
		if err == nil || len(u.words) == 0 || text != "" && text[0] >= '0' && text[0] <= '9' {
			return int64(length), err
		}
	}
	if u.counts.To > 0 && len(text) < 20 && !strings.ContainsAny(text, "/xXbBoO") {
		if n, ok := new(big.Rat).SetString(strings.ReplaceAll(text, "_", "")); ok && n.IsInt() && n.Num().IsInt64() && u.counts.Contains(n.Num().Int64()) {
			return n.Num().Int64(), nil
		}
	}
	return 0, fmt.Errorf("%.80q is not valid; valid choices: %s", text, u.What)
}

// Format writes a value as Parse reads it.
func (u *Unit) Format(value int64) string {
	for _, w := range u.words {
		if w.value == value {
			return w.text
		}
	}
	if u.durations {
		return sim.Time(value).Duration()
	}
	return strconv.FormatInt(value, 10)
}

// Param returns a param in this unit. One that is required has no value of its own.
func (u *Unit) Param(name world.ParamName, value int64, required bool) world.Param {
	param := world.Param{Name: name, Summary: u.What, Range: u.counts, Default: world.Constant(value), Required: required}
	if u.counts.To > 0 {
		return param
	}
	if param.Words = u; u.durations {
		param.Range.To = int64(longestDuration)
	}
	for _, w := range u.words {
		param.Range = faults.Span{From: min(param.Range.From, w.value), To: max(param.Range.To, w.value)}
	}
	return param
}

const longestDuration = 3650 * trace.Day
