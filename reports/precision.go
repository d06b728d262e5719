package reports

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

// precision gives each quantity of the study's own tables one number of decimal places, wherever it is quoted.
type precision map[string]int

// precisionOf takes the first digits that the author gives a quantity, or else enough for all its values.
func precisionOf(exhibits []study.Exhibit) precision {
	p := precision{}
	for _, e := range exhibits {
		for i, entry := range e.Entries {
			if quantity := e.Measures[i%len(e.Measures)].Quantity; entry.Value != nil && e.Form == study.Table {
				p[quantity] = max(p[quantity], table.Places(approximate(entry.Value)))
			}
		}
	}
	given := map[string]bool{}
	for _, e := range exhibits {
		for _, m := range e.Measures {
			if m.Digits >= 0 && !given[m.Quantity] {
				p[m.Quantity], given[m.Quantity] = m.Digits, true
			}
		}
	}
	return p
}

func approximate(value *big.Rat) float64 {
	nearest, _ := value.Float64()
	return nearest
}

// rounded writes an exact value with some places, a half going away from 0.
func rounded(value *big.Rat, places int) string {
	text := value.FloatString(places)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func roundedEnd(end float64, places int) string { return rounded(new(big.Rat).SetFloat64(end), places) }

// places is for a claim. One whose quantity no table shows keeps a value that is exact in three places.
func (p precision) places(claim study.ClaimResult) int {
	const exactPlaces = 3
	if places, shown := p[claim.Quantity]; shown {
		return places
	}
	_, fraction, _ := strings.Cut(study.Decimal(claim.Value), ".")
	places := len(fraction)
	if places > exactPlaces {
		places = table.Places(approximate(claim.Value))
	}
	if i := claim.Interval; i != nil {
		places = max(places, table.Places(i.Low, i.High))
	}
	return places
}

// claim writes a claim's value for a reader, and its interval or the reason why it has none.
func (p precision) claim(claim study.ClaimResult) (value, interval string) {
	if claim.Value == nil {
		return "", ""
	}
	places := p.places(claim)
	if i := claim.Interval; i != nil && i.Absence != "" {
		interval = i.Absence
	} else if i != nil {
		interval = showInterval(i, places) + " at " + percent(i.Confidence)
	}
	return table.ShowDecimal(rounded(claim.Value, places)), interval
}

// ofMeans gives the precision of each metric's means, and of their differences, in the rest of the report.
// That the means in a table happen to be whole is no reason to round others.
func (p precision) ofMeans(metrics []study.Metric, exhibits []study.Exhibit) []table.Precision {
	all := make([]table.Precision, len(metrics))
	for m, metric := range metrics {
		quantity := "mean " + metric.Name
		given := func(e study.Exhibit) bool {
			return slices.ContainsFunc(e.Measures, func(m study.Measure) bool { return m.Quantity == quantity && m.Digits >= 0 })
		}
		if p[quantity] > 0 || slices.ContainsFunc(exhibits, given) {
			all[m] = table.Exactly(p[quantity])
		}
	}
	return all
}

func showInterval(i *study.Interval, places int) string {
	return "[" + table.ShowDecimal(roundedEnd(i.Low, places)) + ", " + table.ShowDecimal(roundedEnd(i.High, places)) + "]"
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'g', 5, 64) + "%" }
