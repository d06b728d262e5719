package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
)

// A Warning is a way in which results show less than they seem to. It changes no verdict.
type Warning struct {
	Kind WarningKind `json:"kind"`
	Text string      `json:"text"`
	// Cells lists the first thousand cells that it is about, and CellCount counts them all.
	Cells     []string `json:"cells,omitempty"`
	CellCount int      `json:"cell_count,omitempty"`
}

// A WarningKind lets a program tell warnings apart.
type WarningKind string

// The kinds of warning about a study.
const (
	RuleNeverFired     WarningKind = "rule_never_fired"
	FaultNeverFired    WarningKind = "fault_never_fired"
	NeedNeverComes     WarningKind = "need_never_comes"
	ClaimCannotFail    WarningKind = "claim_cannot_fail"
	ClaimsNotEvaluated WarningKind = "claims_not_evaluated"
	MetricNeverMatched WarningKind = "metric_never_matched"
)

// Warnings returns the ways in which the claims may hold over nothing. It has
// none until every run was added.
func (t *Tally) Warnings() []Warning {
	if t.runs != t.study.Runs() {
		return nil
	}
	warnings := t.exposure.warnings()
	for _, m := range t.study.ownMetrics {
		if !t.matched[m.name] {
			warnings = append(warnings, Warning{Kind: MetricNeverMatched, Text: fmt.Sprintf(
				"The metric %s counted no event, or finished no sample, in any run. Check the values that it matches.", m.yaml)})
		}
	}
	var unevaluated []string
	for _, claim := range t.study.Claims {
		if !t.study.evaluates(claim) {
			unevaluated = append(unevaluated, claim.Name)
		} else if reason := t.study.foregone(claim); reason != "" {
			warnings = append(warnings, Warning{Kind: ClaimCannotFail, Text: fmt.Sprintf("The claim %s tests nothing: %s.", claim.Name, reason)})
		}
	}
	if len(unevaluated) > 0 {
		warnings = append(warnings, Warning{Kind: ClaimsNotEvaluated, Text: fmt.Sprintf(
			"Made for the seeds %s, and so not evaluated: %s. Give a claim \"seeds: any\" if it must hold for all seeds.",
			listFew(t.study.claimSeeds.parts(), len(t.study.claimSeeds.parts())), listFew(unevaluated, len(unevaluated)))})
	}
	return warnings
}

// foregone says why a claim's verdict does not depend on the runs, if it does not.
func (s *Study) foregone(c Claim) string {
	switch {
	case len(c.bounds) == 0:
		return ""
	case c.relation == stats.Over && s.sameRuns(c.where, c.others()):
		return "it divides some runs by themselves"
	case c.relation == stats.Minus && s.sameRuns(c.where, c.others()):
		return "it subtracts some runs from themselves"
	case c.relation == stats.Alone && (s.own(c.metric) == nil || s.own(c.metric).value == nil) && len(c.bounds) == 1 && c.bounds[0].relation == "at_least" && c.bounds[0].limit.Sign() <= 0:
		return "no metric is below 0"
	}
	return ""
}

func (s *Study) sameRuns(a, b selector) bool {
	for i, axis := range s.Axes {
		whole := func(sel selector) bool { return len(sel.axes[i]) == 0 || len(sel.axes[i]) == len(axis.Values) }
		if !slices.Equal(a.axes[i], b.axes[i]) && (!whole(a) || !whole(b)) {
			return false
		}
	}
	whole := func(sel selector) bool { return sel.seeds.Len() == 0 || sel.seeds.equal(s.Seeds) }
	return a.seeds.equal(b.seeds) || whole(a) && whole(b)
}

// listFew names the first of some things, of which there are count in all.
func listFew(names []string, count int) string {
	const shown = 6
	if count > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), count-shown)
	}
	return strings.Join(names, ", ")
}
