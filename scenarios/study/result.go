package study

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/stats"
)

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
	Value  *big.Rat `json:"-"`                // nil if not evaluated, if no sample finished, or if a ratio divides by 0
	Status Status   `json:"status"`
	Runs   int      `json:"runs"` // how many runs `where` selected

	// Interval is set for a claim with a confidence. In a family, its level is the corrected one.
	Interval *Interval `json:"interval,omitempty"`
	// SeedsNeeded is how many seeds would bear such a claim out four times in five, if these runs are typical. It is 0 if unknown.
	SeedsNeeded int `json:"seeds_needed,omitempty"`
	// Samples counts those of the claim's runs, and OtherSamples those under minus or over.
	Samples      *SampleCount `json:"samples,omitempty"`
	OtherSamples *SampleCount `json:"other_samples,omitempty"`
	// Quantity is the same for all claims, tables and figures that quote one kind of value.
	Quantity string `json:"-"`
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

// Figure writes the value for a message, with its interval if it has one.
func (r ClaimResult) Figure() string {
	switch i := r.Interval; {
	case r.Value == nil:
		return "undefined"
	case i == nil:
		return Decimal(r.Value)
	case i.Absence != "":
		return fmt.Sprintf("%s (no interval: %s)", Decimal(r.Value), i.Absence)
	default:
		end := func(value float64) string { return Decimal(new(big.Rat).SetFloat64(value)) }
		return fmt.Sprintf("%s (%.4g%% interval %s to %s)", Decimal(r.Value), 100*i.Confidence, end(i.Low), end(i.High))
	}
}

// Remarks says what a reader must know beside the value and its interval, or nothing.
func (r ClaimResult) Remarks() string {
	var parts []string
	if r.Value == nil && r.Status != NotEvaluated {
		parts = append(parts, "it has no value, since no sample finished or it divides by 0")
	}
	if c := r.Samples; c != nil {
		parts = append(parts, fmt.Sprintf("%d of %d samples never finished", c.Unfinished, c.Finished+c.Unfinished))
	}
	if c := r.OtherSamples; c != nil {
		parts = append(parts, fmt.Sprintf("nor did %d of the %d compared with", c.Unfinished, c.Finished+c.Unfinished))
	}
	if r.SeedsNeeded > 0 && r.Status == False {
		parts = append(parts, "it needs about "+strconv.Itoa(r.SeedsNeeded)+" seeds")
	}
	return strings.Join(parts, "; ")
}

// Results returns each claim's result. A claim is evaluated only if every run
// was added, and it was made for these seeds or for any.
func (t *Tally) Results() []ClaimResult {
	claims := t.study.Claims
	results := make([]ClaimResult, len(claims))
	for i, claim := range claims {
		r := &results[i]
		*r = ClaimResult{Name: claim.Name, Text: t.study.describeClaim(claim), Expect: claim.expectation(), Status: NotEvaluated, Quantity: claim.kind()}
		if t.runs == t.study.Runs() && t.study.evaluates(claim) {
			r.Value, r.Runs = t.value(claim.quantity), int(t.poolsOf(claim.quantity)[0].runs)
			r.Samples, r.OtherSamples = t.samples(claim.quantity)
			r.Status = claim.status(r.Value)
		}
	}
	for i, claim := range claims {
		if claim.confidence == nil || claim.family != "" && slices.IndexFunc(claims, claim.kin) < i {
			continue
		}
		family := []int{i}
		for later := i + 1; later < len(claims) && claim.family != ""; later++ {
			if claim.kin(claims[later]) {
				family = append(family, later)
			}
		}
		t.stepDown(family, results)
	}
	return results
}

// kind names the statistic, the metric and whether it is a ratio.
func (q quantity) kind() string {
	if q.relation == stats.Over {
		return "ratio of " + q.statistic + " " + q.metric
	}
	return q.statistic + " " + q.metric
}

func (s *Study) describeClaim(c Claim) string {
	text := s.describe(c.quantity)
	if c.confidence != nil {
		text += ", with confidence " + numeral.Exact(c.confidence)
	}
	if c.family != "" {
		text += " over the family " + c.family
	}
	return text
}

func (c Claim) status(value *big.Rat) Status {
	switch {
	case len(c.bounds) == 0:
		return Named
	case value == nil || slices.ContainsFunc(c.bounds, func(b bound) bool { return !b.admits(value) }):
		return False
	}
	return Holds
}

// stepDown is Holm's procedure. The claims that are open share the chance of
// error equally, and each that holds leaves its share to the rest.
func (t *Tally) stepDown(open []int, results []ClaimResult) {
	for shares := 0; shares != len(open); {
		shares = len(open)
		open = slices.DeleteFunc(open, func(i int) bool { return t.infer(t.study.Claims[i], &results[i], shares) })
	}
}

// infer holds a claim's whole interval to its bounds, with one of some shares of its chance of error.
func (t *Tally) infer(c Claim, r *ClaimResult, shares int) (holds bool) {
	if r.Value == nil {
		return false
	}
	share := new(big.Rat).Sub(truth(true), c.confidence)
	level := stats.Level(approximate(share.Sub(truth(true), share.Quo(share, big.NewRat(int64(shares), 1)))))
	e := t.estimate(c.quantity, r.Value, level)
	if r.Interval, r.Status = intervalOf(e, level), c.status(r.Value); r.Status != Holds {
		return false
	}
	least, most := math.Inf(-1), math.Inf(1)
	for _, b := range c.bounds {
		if b.relation == "at_least" {
			least = approximate(b.limit)
		} else {
			most = approximate(b.limit)
		}
	}
	seeds := t.study.seedsIn(c.where).Len()
	r.SeedsNeeded = stats.SeedsNeeded(e, seeds, least, most, level)
	if _, isQuantile := c.fraction(); isQuantile && r.SeedsNeeded > 0 {
		r.SeedsNeeded = max(r.SeedsNeeded, seeds) // fewer might give it no interval
	}
	if e.Absence != stats.Constant && (e.Absence != "" || e.Low < least || e.High > most) {
		r.Status = False
	}
	return r.Status == Holds
}
