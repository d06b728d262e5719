package timeline

import (
	"encoding/json"
	"fmt"

	"github.com/morphsim/morphsim/sim/trace"
)

func (*narrator) inventory(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.InventoryTree:
		return say("has a file system of %d entries", len(body.Entries)), true
	case *trace.InventoryChange:
		if body.Type == "" {
			return say("loses %s in the middle of the walk", body.Path).in(Trouble), true
		}
		return say("has %s replaced by a %s in the middle of the walk", body.Path, body.Type).in(Trouble), true
	case *trace.InventoryError:
		return say("cannot read %s", body.Path).in(Trouble), true
	case *trace.InventoryClaim:
		return say("makes a claim about %s: directories %s, bytes %s", body.Path, figure(body.Directories), figure(body.FileBytes)), true
	case *trace.InventoryCount:
		extent := "incomplete"
		if body.Complete {
			extent = "complete"
		}
		return say("measures %s for the %s, %s: %s", body.Path, body.Role, extent, totals(body.Totals)), true
	case *trace.Append:
		var verdict struct {
			Standing, Reason string
			Totals           trace.FileTotals
		}
		if body.Type != "inventory_verdict" || json.Unmarshal([]byte(body.Data), &verdict) != nil {
			break
		}
		if verdict.Reason != "" {
			return say("journals the claim as %s: %s", verdict.Standing, verdict.Reason), true
		}
		return say("journals the claim as %s: %s", verdict.Standing, totals(verdict.Totals)), true
	}
	return sentence{}, false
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
