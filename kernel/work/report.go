package work

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// A Report is how a task stands when nothing more can run. It is the Output of its
// Holding and Ended statuses.
type Report struct {
	Task TaskID `json:"task"`
	// Records is the length of the journal. Of two reports, the one with more is the later.
	Records  int          `json:"records"`
	Revision int          `json:"revision"`
	Spent    int64        `json:"spent"`
	Items    []ItemReport `json:"items,omitempty"`
	Verdicts []Verdict    `json:"verdicts,omitempty"`
	// Refusal says why the task never began.
	Refusal *Refusal `json:"refusal,omitempty"`
}

// An ItemReport is how one item stands.
type ItemReport struct {
	ID    ItemID `json:"id"`
	State State  `json:"state"`
	// Result is set if it is Done, and Reason if it Failed.
	Result   *Result       `json:"result,omitempty"`
	Retained bool          `json:"retained,omitempty"`
	Reason   kernel.Reason `json:"reason,omitempty"`
}

// Item returns the report of one item, which is zero if the graph has none such.
func (r *Report) Item(id ItemID) ItemReport {
	if at := slices.IndexFunc(r.Items, func(item ItemReport) bool { return item.ID == id }); at >= 0 {
		return r.Items[at]
	}
	return ItemReport{}
}

// Verdict returns what became of a change, if the task has considered it.
func (r *Report) Verdict(id ChangeID) (Verdict, bool) {
	if at := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Change == id }); at >= 0 {
		return r.Verdicts[at], true
	}
	return Verdict{}, false
}

// Complete reports whether the task began and every item is Done.
func (r *Report) Complete() bool {
	return r.Refusal == nil && !slices.ContainsFunc(r.Items, func(item ItemReport) bool { return item.State != Done })
}

func (p *protocol) report() Report {
	l := &p.ledger
	report := Report{Task: p.Task, Records: l.read, Spent: l.spent, Verdicts: l.verdicts, Refusal: l.refusal}
	if l.revision != nil {
		report.Revision = l.revision.Number
	}
	for i := range l.graph.Items {
		item := &l.graph.Items[i]
		so := l.items[item.ID]
		entry := ItemReport{ID: item.ID, State: p.state(item), Result: so.result, Retained: so.retained}
		if entry.State == Failed {
			entry.Reason = so.failure.Reason
		}
		report.Items = append(report.Items, entry)
	}
	return report
}
