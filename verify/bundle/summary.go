package bundle

import "github.com/morphsim/morphsim/scenarios/study"

// A Summary is what a bundle shows at a glance.
type Summary struct {
	Runs   int                 `json:"runs"`
	Totals []Total             `json:"totals"`
	Claims []study.ClaimResult `json:"claims"`
}

// A Total sums each numeric metric over one controller's runs.
type Total struct {
	Controller string           `json:"controller"`
	Runs       int              `json:"runs"`
	Sums       map[string]int64 `json:"sums"`
}

// Summarize reads every row once. The claims of a shard are not evaluated.
func (b *Bundle) Summarize() (Summary, error) {
	summary := Summary{Totals: []Total{}}
	tally := b.Study.NewTally()
	for row, err := range b.Rows() {
		if err != nil {
			return summary, err
		}
		if b.Shard.Whole() {
			tally.Add(row.Run, row.Values)
		}
		// The controller is the slowest axis, so its runs are consecutive.
		if controller := row.Coordinates[0]; summary.Runs == 0 || controller != summary.Totals[len(summary.Totals)-1].Controller {
			summary.Totals = append(summary.Totals, Total{Controller: controller, Sums: map[string]int64{}})
		}
		summary.Runs++
		total := &summary.Totals[len(summary.Totals)-1]
		total.Runs++
		for i, metric := range b.Metrics {
			if !metric.Text {
				total.Sums[metric.Name] += row.Values[i].Number
			}
		}
	}
	summary.Claims = tally.Results()
	return summary, nil
}
