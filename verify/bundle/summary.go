package bundle

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// OtherRules is the kind of the warning that a bundle was not judged by this build's rules.
const OtherRules study.WarningKind = "other_rules"

// A Summary is what a bundle shows at a glance.
type Summary struct {
	Runs     int                 `json:"runs"`
	Totals   []Total             `json:"totals"`
	Claims   []study.ClaimResult `json:"claims"`
	Warnings []study.Warning     `json:"warnings"`

	tally *study.Tally
}

// Exhibits works out the study's own tables and figures. A shard has none.
func (s Summary) Exhibits() []study.Exhibit { return s.tally.Exhibits() }

// A Total sums each numeric metric over one controller's runs.
type Total struct {
	Controller string           `json:"controller"`
	Runs       int              `json:"runs"`
	Sums       map[string]int64 `json:"sums"`
	// Finished and Unfinished count the samples of each metric that has some.
	Finished   map[string]int64 `json:"finished,omitempty"`
	Unfinished map[string]int64 `json:"unfinished,omitempty"`
	// Violating counts the runs with a violation, and FirstViolating names one.
	Violating      int    `json:"violating_runs"`
	FirstViolating string `json:"first_violating_run,omitempty"`
}

// Summarize reads every row once. A shard has no claim evaluated, and no warning about its cells.
func (b *Bundle) Summarize() (Summary, error) { return b.SummarizeContext(context.Background()) }

// SummarizeContext is Summarize, given up when ctx ends.
func (b *Bundle) SummarizeContext(ctx context.Context) (Summary, error) {
	tally := b.Study.NewTally()
	summary := Summary{Totals: []Total{}, Warnings: []study.Warning{}, tally: tally}
	nextFired, stop := iter.Pull2(b.Fired())
	defer stop()
	for rows, err := range b.SampledBlocks() {
		fired, firedErr, _ := nextFired()
		if err := cmp.Or(err, firedErr, ctx.Err()); err != nil {
			return summary, err
		}
		for _, row := range rows {
			summary.add(row, b.Metrics)
			if !b.Shard.Whole() {
				continue
			}
			if tally.AddSampled(row.Run, row.Values, row.Samples); fired != nil {
				tally.AddFired(fired[row.Cell])
			}
		}
	}
	summary.Claims, summary.Warnings = tally.Results(), append(summary.Warnings, tally.Warnings()...)
	if b.Rules != verdict.Rules {
		summary.Warnings = append(summary.Warnings, study.Warning{Kind: OtherRules, Text: fmt.Sprintf(
			"These results were judged by version %d of the rules, and this build has version %d. morphsim verify lists the runs that it judges otherwise.", b.Rules, verdict.Rules)})
	}
	return summary, nil
}

func (s *Summary) add(row Row, metrics []study.Metric) {
	// The controller is the slowest axis, so its runs are consecutive.
	if controller := row.Coordinates[0]; s.Runs == 0 || controller != s.Totals[len(s.Totals)-1].Controller {
		s.Totals = append(s.Totals, Total{Controller: controller, Sums: map[string]int64{}, Finished: map[string]int64{}, Unfinished: map[string]int64{}})
	}
	s.Runs++
	total := &s.Totals[len(s.Totals)-1]
	total.Runs++
	for i, metric := range metrics {
		if !metric.Text {
			total.Sums[metric.Name] += row.Values[i].Number
		}
	}
	for _, sample := range row.Samples {
		if sample.Finished {
			total.Finished[sample.Metric]++
		} else {
			total.Unfinished[sample.Metric]++
		}
	}
	if row.Violations() > 0 {
		total.Violating, total.FirstViolating = total.Violating+1, cmp.Or(total.FirstViolating, row.ID)
	}
}
