package inventory

import (
	"encoding/json"
	"fmt"

	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// Events lists the kinds of event that this package's worlds record.
var Events = trace.Kinds{
	new(trace.InventoryTree), new(trace.InventoryChange), new(trace.InventoryError), new(trace.InventoryClaim), new(trace.InventoryCount),
	new(oracle.Jobs), new(oracle.Walk), new(oracle.FalseReceipt),
}

// Tell is their story.Teller.
func Tell(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.InventoryTree:
		return story.Say("has a file system of %d entries", len(body.Entries)), true
	case *trace.InventoryChange:
		if body.Type == "" {
			return story.Say("loses %s in the middle of the walk", body.Path).In(story.Trouble), true
		}
		return story.Say("has %s replaced by a %s in the middle of the walk", body.Path, body.Type).In(story.Trouble), true
	case *trace.InventoryError:
		return story.Say("cannot read %s", body.Path).In(story.Trouble), true
	case *trace.InventoryClaim:
		return story.Say("makes a claim about %s: directories %s, bytes %s", body.Path, figure(body.Directories), figure(body.FileBytes)), true
	case *trace.InventoryCount:
		extent := "incomplete"
		if body.Complete {
			extent = "complete"
		}
		return story.Say("measures %s for the %s, %s: %s", body.Path, body.Role, extent, totals(body.Totals)), true
	case *oracle.Jobs:
		return story.Say("hands its coordinator %d jobs", len(body.Inputs)).Folding(), true
	case *oracle.Walk:
		if body.Refusal != "" {
			return story.Say("refuses a walk: %s", body.Refusal).In(story.Trouble), true
		}
		return story.Say("names %d entries, and has %d problems", len(body.Sample), body.ProblemCount).Folding(), true
	case *oracle.FalseReceipt:
		if body.Unreadable {
			return story.Say("gives this walk a receipt that cannot be read").In(story.Trouble), true
		}
		return story.Say("gives this walk a false receipt: complete %t, %s", body.Complete, totals(body.Totals)).In(story.Trouble), true
	case *trace.Append:
		var verdict struct {
			Standing, Reason string
			Totals           trace.FileTotals
		}
		if body.Type != "inventory_verdict" || json.Unmarshal([]byte(body.Data), &verdict) != nil {
			break
		}
		if verdict.Reason != "" {
			return story.Say("journals the claim as %s: %s", verdict.Standing, verdict.Reason), true
		}
		return story.Say("journals the claim as %s: %s", verdict.Standing, totals(verdict.Totals)), true
	}
	return story.Sentence{}, false
}

func figure(f *trace.Figure) string {
	switch {
	case f == nil:
		return "not stated"
	case f.Least == f.Most:
		return fmt.Sprint(f.Least)
	}
	return fmt.Sprintf("%d..%d", f.Least, f.Most)
}

func totals(t trace.FileTotals) string {
	return fmt.Sprintf("entries %d, directories %d, bytes %d", t.Entries, t.Directories, t.FileBytes)
}
