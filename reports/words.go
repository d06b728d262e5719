package reports

import (
	"strings"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/reports/internal/wording"
)

// mostListed bounds a list in a sentence.
const mostListed = 16

// listed joins items as a sentence does.
func listed(items []string) string {
	if len(items) > mostListed {
		items = append(items[:mostListed-1:mostListed-1], table.Count(len(items)-mostListed+1)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func counted[N int | int64](n N, noun string) string {
	return table.Count(n) + " " + wording.Plural(n, noun)
}

// spoken is a metric's name as a figure shows it.
func spoken(metric string) string { return strings.ReplaceAll(metric, "_", " ") }
