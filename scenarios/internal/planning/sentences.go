package planning

import (
	"encoding/json"
	"strings"

	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// Events lists the kinds of event that this package's worlds record.
var Events = trace.Kinds{
	new(trace.Plan), new(trace.PlanSteer), new(trace.PlanLookup), new(trace.PlanSubmission), new(trace.PlanEdit), new(trace.PlanCheck), new(trace.PlanFreeze), new(trace.PlanRefresh), new(trace.PlanRuling), new(trace.PlanDeposit), new(trace.PlanSummary),
	new(oracle.Terms), new(oracle.Brief), new(oracle.FalseReport),
}

// Tell is their story.Teller.
func Tell(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Plan:
		rows := make([]string, len(body.Rows))
		for i, row := range body.Rows {
			if rows[i] = string(row.ID); row.Gate {
				rows[i] += " (a gate)"
			}
		}
		return story.Say("hand over a plan: %s", story.List(rows)), true
	case *trace.PlanSteer:
		if body.ChangesScope {
			return story.Say("steer %s, and change its scope", body.Row), true
		}
		return story.Say("steer %s", body.Row), true
	case *trace.PlanLookup:
		if len(body.Hits) == 0 {
			return story.Say("has nothing on %s", body.Row).Folding(), true
		}
		return story.Say("has %d hits on %s", len(body.Hits), body.Row).Folding(), true
	case *trace.PlanSubmission:
		return story.Say("submits attempt %d at %s", body.Attempt, body.Row), true
	case *trace.PlanEdit: // its fault has just been told
		return story.Sentence{}, true
	case *trace.PlanCheck:
		return story.Say("runs the check %s on attempt %d at %s: %s", body.Check, body.Attempt, body.Row, body.Grade).Folding(), true
	case *trace.PlanFreeze:
		return story.Say("closes %s to edits", body.Row), true
	case *trace.PlanRefresh:
		return story.Say("refreshes %s%s%s", body.Store, story.Optional(", adding ", body.Add), story.Optional(", removing ", body.Remove)), true
	case *trace.PlanRuling:
		return story.Say("send \"%s\" on the %s of %s", body.Choice, body.Subject, offered(body.Offer)), true
	case *trace.PlanDeposit:
		return story.Say("keeps candidate %s as epoch %d", body.Candidate, body.Head.Epoch), true
	case *trace.PlanSummary:
		return story.Say("notes that epoch %d changed %d stores", body.Head.Epoch, len(body.Changes)), true
	case *oracle.Terms:
		return story.Say("have %s carry it out, with a timeout of %d", body.Proposer, body.Timeout).Folding(), true
	case *oracle.Brief:
		return story.Say("is told of %d steers and %d hits since the entry", len(body.Steers), len(body.Hits)).Folding(), true
	case *oracle.FalseReport:
		return story.Say("reports instead that the check %q on content %s is %q", body.Check, body.Content.Short(), body.Grade).In(story.Trouble), true
	case *trace.Append:
		if body.Verb == oracle.Intrude {
			return story.Say("puts a record of the type %s into the plan's journal", body.Type).In(story.Trouble), true
		}
		if stage, ok := strings.CutPrefix(string(body.Type), "plan_"); ok {
			return planRecord(stage, []byte(body.Data))
		}
	}
	return story.Sentence{}, false
}

func offered(offer trace.Offer) string {
	return string(offer.Row) + "'s offer " + offer.Candidate.Short() + "/" + offer.Bundle.Short()
}

// planRecord tells a record of a plan's journal. One that cannot be read is left to the store's teller.
func planRecord(stage string, data []byte) (story.Sentence, bool) {
	var r struct {
		trace.Offer
		Of                                                     trace.Offer `json:"offer"`
		Trigger, Source, Reason, Check, Grade, Subject, Choice string
		Verb, Refusal, Outcome                                 string
		Steers, Lessons, Hits                                  []trace.Digest
		Epoch, Rows, Promotions                                int
	}
	if json.Unmarshal(data, &r) != nil {
		return story.Sentence{}, false
	}
	switch stage {
	case "steer":
		return story.Say("journals a steer for %s", r.Row), true
	case "entry":
		return story.Say("journals the entry of %s (lessons %d, steers %d, hits %d)", r.Row, len(r.Lessons), len(r.Steers), len(r.Hits)).In(story.Heading), true
	case "firing":
		return story.Say("journals a mid-query of %s: %s", r.Row, r.Trigger), true
	case "finding":
		return story.Say("journals %d hits from %s", len(r.Hits), r.Source), true
	case "submission":
		return story.Say("journals the submission"), true
	case "check":
		return story.Say("journals the check %s as %s", r.Check, r.Grade), true
	case "mismatch":
		return story.Say("journals that %s stays active: %s", r.Row, r.Reason), true
	case "approval":
		return story.Say("journals the approver's answer for %s%s", r.Verb, story.Optional(": ", r.Refusal)), true
	case "exit":
		return story.Say("journals the verified exit, with its checkpoint and lesson"), true
	case "offer":
		return story.Say("journals %s", offered(r.Offer)), true
	case "ruling":
		return story.Say("journals \"%s\" on the %s of %s", r.Choice, r.Subject, offered(r.Of)), true
	case "swapped":
		return story.Say("journals that the accepted pointer is at epoch %d", r.Epoch), true
	case "stamp":
		return story.Say("journals the stamp of %s: %s", r.Of.Row, r.Outcome), true
	case "result":
		return story.Say("journals the plan's result (rows %d, promotions %d)", r.Rows, r.Promotions), true
	}
	return story.Sentence{}, false
}
