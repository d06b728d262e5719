package study

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// A Metric is a column of results. Its values are whole numbers unless Text is set.
type Metric struct {
	Name string `json:"name"`
	Text bool   `json:"text,omitempty"`
}

// A Value is one run's value of one metric.
type Value struct {
	Number int64
	Text   string
}

// Format writes a value of the metric for a message.
func (m Metric) Format(value Value) string {
	if m.Text {
		return strconv.Quote(value.Text)
	}
	return strconv.FormatInt(value.Number, 10)
}

// A Status is what became of a claim.
type Status string

// The statuses of a claim.
const (
	Holds        Status = "holds"
	False        Status = "false"
	Named        Status = "named" // it has no bound, and only names a value
	NotEvaluated Status = "not_evaluated"
)

// A ClaimResult is a claim with its exact value.
type ClaimResult struct {
	Name   string   `json:"name"`
	Text   string   `json:"text"`             // what is measured, in words
	Expect string   `json:"expect,omitempty"` // such as "= 0"
	Value  *big.Rat `json:"-"`                // nil if not evaluated
	Status Status   `json:"status"`
	Runs   int      `json:"runs"` // how many runs `where` selected
}

// MarshalJSON writes the value as text, both as a decimal and as an exact fraction.
func (r ClaimResult) MarshalJSON() ([]byte, error) {
	type plain ClaimResult
	encoded := struct {
		plain
		Value string `json:"value,omitempty"`
		Exact string `json:"exact,omitempty"`
	}{plain: plain(r)}
	if r.Value != nil {
		encoded.Value, encoded.Exact = Decimal(r.Value), r.Value.RatString()
	}
	return json.Marshal(encoded)
}

// A Tally evaluates a study's claims in one pass over its runs, without keeping them.
type Tally struct {
	study   *Study
	runs    int
	samples [][]*sample // for each claim: its runs, and those that it subtracts
	cell    int
	active  []*sample // the samples that select the current cell

	exposure *exposure
}

// A sample is the distribution of one metric over selected runs.
type sample struct {
	selector
	metric int
	size   int
	counts map[int64]int
}

// NewTally starts a tally of the study's claims.
func (s *Study) NewTally() *Tally {
	t := &Tally{study: s, cell: -1, exposure: s.newExposure()}
	for _, claim := range s.Claims {
		metric := s.metricNamed(claim.metric)
		samples := []*sample{{selector: claim.where, metric: metric, counts: map[int64]int{}}}
		if claim.minus != nil {
			samples = append(samples, &sample{selector: claim.where.overlaid(*claim.minus), metric: metric, counts: map[int64]int{}})
		}
		t.samples = append(t.samples, samples)
	}
	return t
}

// Add counts one run, whose values follow the study's Metrics.
func (t *Tally) Add(run Run, values []Value) {
	if run.Cell != t.cell {
		t.enter(run.Cell)
	}
	t.runs++
	t.exposure.add(run, values)
	for _, s := range t.active {
		if s.holdsSeed(run.Seed) {
			s.size++
			s.counts[values[s.metric].Number]++
		}
	}
}

func (t *Tally) enter(cell int) {
	t.cell, t.active = cell, t.active[:0]
	positions := t.study.Cell(cell)
	for _, samples := range t.samples {
		for _, s := range samples {
			if s.holdsCell(positions) {
				t.active = append(t.active, s)
			}
		}
	}
}

// Results returns each claim's result. A claim is evaluated only if every run
// was added, and it was made for these seeds or for any.
func (t *Tally) Results() []ClaimResult {
	results := make([]ClaimResult, len(t.samples))
	for i, claim := range t.study.Claims {
		results[i] = ClaimResult{Name: claim.Name, Text: t.study.describe(claim), Expect: claim.expectation(), Status: NotEvaluated}
		if t.runs != t.study.Runs() || !t.study.evaluates(claim) {
			continue
		}
		value := t.samples[i][0].statistic(claim.statistic)
		if claim.minus != nil {
			value.Sub(value, t.samples[i][1].statistic(claim.statistic))
		}
		results[i].Value, results[i].Runs, results[i].Status = value, t.samples[i][0].size, claim.status(value)
	}
	return results
}

func (c Claim) status(value *big.Rat) Status {
	if len(c.bounds) == 0 {
		return Named
	}
	for _, b := range c.bounds {
		if !b.admits(value) {
			return False
		}
	}
	return Holds
}

func (s *sample) statistic(name string) *big.Rat {
	switch name {
	case "min":
		return s.ranked(0)
	case "max":
		return s.ranked(s.size - 1)
	case "median":
		middle := new(big.Rat).Add(s.ranked((s.size-1)/2), s.ranked(s.size/2))
		return middle.Quo(middle, big.NewRat(2, 1))
	}
	sum := new(big.Int)
	for value, count := range s.counts {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(value), big.NewInt(int64(count))))
	}
	if name == "mean" {
		return new(big.Rat).SetFrac(sum, big.NewInt(int64(s.size)))
	}
	return new(big.Rat).SetInt(sum)
}

// ranked returns the value that has rank smaller values before it.
func (s *sample) ranked(rank int) *big.Rat {
	for _, value := range slices.Sorted(maps.Keys(s.counts)) {
		if rank -= s.counts[value]; rank < 0 {
			return big.NewRat(value, 1)
		}
	}
	panic("study: rank beyond the sample")
}
