package evidence

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/sim/trace"
)

// The run in which the kernel loses a race for the head, and then the reply to its fence.
const (
	tracedStudy = "supersession"
	tracedRun   = "morphogenesis/lost_fence_reply/101"
)

// supersession writes that run's whole timeline, and a table of it that fits a page.
func (w *writer) supersession(ctx context.Context) (Part, error) {
	scenario, events, verdict, err := w.suite.Trace(ctx, tracedStudy, tracedRun)
	if err != nil {
		return Part{}, err
	}
	story := timeline.Of(scenario).Tell(events)
	w.folder.Write("supersession.txt", story.String())
	turns := w.folder.Table("tables/supersession", "The effects, swaps, faults and answers to doubt in the run "+tracedRun+" of the study "+tracedStudy+".",
		numbers("time"), table.Column{Title: "actor"}, table.Column{Title: "event"})
	for _, line := range story {
		if isTurn(line, events[line.Event]) {
			turns.Add(table.Number(int64(line.Time)), table.Name(string(line.Actor)), table.Name(line.Text))
		}
	}
	part := Part{Name: "supersession trace", File: "supersession.txt", Summary: fmt.Sprintf("The %s events of %s.", table.Count(len(events)), tracedRun)}
	for _, violation := range verdict.Violations {
		part.Problems = append(part.Problems, violation.String())
	}
	return part, nil
}

// isTurn leaves out the journal and the requests.
func isTurn(line timeline.Line, event trace.Event) bool {
	switch body := event.Body.(type) {
	case *trace.Proposal, *trace.Effect, *trace.Swap:
		return true
	case *trace.Send:
		return body.What == trace.Reply
	}
	return line.Tone == timeline.Trouble
}
