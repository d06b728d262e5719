package timeline

import (
	"encoding/json"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/sim/trace"
)

func (*narrator) plan(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Plan:
		rows := make([]string, len(body.Rows))
		for i, row := range body.Rows {
			if rows[i] = string(row.ID); row.Gate {
				rows[i] += " (a gate)"
			}
		}
		return say("hand over a plan: %s", list(rows)), true
	case *trace.PlanSteer:
		if body.ChangesScope {
			return say("steer %s, and change its scope", body.Row), true
		}
		return say("steer %s", body.Row), true
	case *trace.PlanLookup:
		if len(body.Hits) == 0 {
			return say("has nothing on %s", body.Row).folding(), true
		}
		return say("has %d hits on %s", len(body.Hits), body.Row).folding(), true
	case *trace.PlanSubmission:
		return say("submits attempt %d at %s", body.Attempt, body.Row), true
	case *trace.PlanEdit: // its fault has just been told
		return sentence{}, true
	case *trace.PlanCheck:
		return say("runs the check %s on attempt %d at %s: %s", body.Check, body.Attempt, body.Row, body.Grade).folding(), true
	case *trace.PlanFreeze:
		return say("closes %s to edits", body.Row), true
	case *trace.PlanRefresh:
		return say("refreshes %s%s%s", body.Store, wording.Optional(", adding ", body.Add), wording.Optional(", removing ", body.Remove)), true
	case *trace.PlanRuling:
		return say("send \"%s\" on the %s of %s", body.Choice, body.Subject, offered(body.Offer)), true
	case *trace.PlanDeposit:
		return say("keeps candidate %s as epoch %d", body.Candidate, body.Head.Epoch), true
	case *trace.PlanSummary:
		return say("notes that epoch %d changed %d stores", body.Head.Epoch, len(body.Changes)), true
	case *trace.Append:
		if stage, ok := strings.CutPrefix(string(body.Type), "plan_"); ok {
			return planRecord(stage, []byte(body.Data))
		}
	}
	return sentence{}, false
}

func offered(offer trace.Offer) string {
	return string(offer.Row) + "'s offer " + offer.Candidate.Short() + "/" + offer.Bundle.Short()
}

// planRecord tells a record of a plan's journal. One that cannot be read is left to the store's teller.
func planRecord(stage string, data []byte) (sentence, bool) {
	var r struct {
		trace.Offer
		Of                                                     trace.Offer `json:"offer"`
		Trigger, Source, Reason, Check, Grade, Subject, Choice string
		Verb, Refusal, Outcome                                 string
		Steers, Lessons, Hits                                  []trace.Digest
		Epoch, Rows, Promotions                                int
	}
	if json.Unmarshal(data, &r) != nil {
		return sentence{}, false
	}
	switch stage {
	case "steer":
		return say("journals a steer for %s", r.Row), true
	case "entry":
		return say("journals the entry of %s (lessons %d, steers %d, hits %d)", r.Row, len(r.Lessons), len(r.Steers), len(r.Hits)).in(Heading), true
	case "firing":
		return say("journals a mid-query of %s: %s", r.Row, r.Trigger), true
	case "finding":
		return say("journals %d hits from %s", len(r.Hits), r.Source), true
	case "submission":
		return say("journals the submission"), true
	case "check":
		return say("journals the check %s as %s", r.Check, r.Grade), true
	case "mismatch":
		return say("journals that %s stays active: %s", r.Row, r.Reason), true
	case "approval":
		return say("journals the approver's answer for %s%s", r.Verb, wording.Optional(": ", r.Refusal)), true
	case "exit":
		return say("journals the verified exit, with its checkpoint and lesson"), true
	case "offer":
		return say("journals %s", offered(r.Offer)), true
	case "ruling":
		return say("journals \"%s\" on the %s of %s", r.Choice, r.Subject, offered(r.Of)), true
	case "swapped":
		return say("journals that the accepted pointer is at epoch %d", r.Epoch), true
	case "stamp":
		return say("journals the stamp of %s: %s", r.Of.Row, r.Outcome), true
	case "result":
		return say("journals the plan's result (rows %d, promotions %d)", r.Rows, r.Promotions), true
	}
	return sentence{}, false
}
