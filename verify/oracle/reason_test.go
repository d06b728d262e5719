package oracle_test

import (
	"slices"
	"testing"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file forges what a task, a plan or a claim says of why it did not go on.

// withFault is an honest run in which one rule fires, at its first chance.
func withFault(scenario string, rule faults.Rule) func(*testing.T) *forgery {
	rule.Nth = faults.Some(faults.Exactly(1))
	return func(t *testing.T) *forgery {
		return honestRun(t, scenario, world.Setup{Seed: 1, Rules: []faults.Rule{rule}})
	}
}

var forgedDecision = faults.Rule{Do: faults.Forge, What: faults.Decision}

func nothingHappens(f *forgery) { f.Trace = slices.Delete(f.Trace, 1, len(f.Trace)-1) }

// retold changes the outcome of the first reply of a kind.
func retold(op trace.Op, from, to trace.Outcome) func(*forgery) {
	return func(f *forgery) {
		first(f, func(s *trace.Send) bool { return s.Op == op && s.Outcome == from }).Outcome = to
	}
}

// beforeEffect has an owner answer an identity in some way, just before it admits it.
func beforeEffect(verb trace.Op, answer func(*trace.Effect) trace.Body) func(*forgery) {
	return func(f *forgery) {
		index := at(f, effect(verb))
		f.insert(index-1, f.Trace[index].Actor, answer(first(f, effect(verb))))
	}
}

func sealing(e *trace.Effect) trace.Body {
	return &trace.Seal{Operation: e.Operation, Proposal: e.Proposal}
}

func asWrongPlan(e *trace.Effect) trace.Body {
	return &trace.Refusal{Operation: e.Operation, Proposal: e.Proposal, Verb: e.Verb, Reason: "wrong_plan"}
}

func TestForgedReasonsOfTasks(t *testing.T) {
	const failure, untrue = trace.RecordWorkFailure, "not what happened"
	convictEach(t, withFault("continuation", forgedDecision), []charge{
		{"a forgery called an expiry", respell(failure, "bad_signature", "decision_expired"), verdict.TrueRecord, untrue},
		{"a denial that nobody gave", respell(failure, `"bad_signature","passing":true`, `"policy_denied"`), verdict.TrueRecord, untrue},
		{"a spoiled grant taken as final", respell(failure, `,"passing":true`, ""), verdict.TrueRecord, untrue},
	})
	convictEach(t, ofCase("continuation", "altered_save"), []charge{
		{"another reason than the owner's", respell(failure, "wrong_plan", "stale_epoch"), verdict.TrueRecord, untrue},
		{"a refusal that no owner gave", without[*trace.Refusal](), verdict.TrueRecord, "its owner never said"},
		{"a wrong request that nobody tampered with", without[*trace.Fault](), "own-approval", "as it was approved"},
	})
	convictEach(t, ofCase("continuation", "optional_audio"), []charge{
		{"a seal with no loss", beforeEffect("save", sealing), "work-completes", "no loss that reaches it"},
		{"an end with no order", without[*trace.Retire](), "work-completes", "nobody told it"},
		{"a report dated back", altered(1, func(r *trace.WorkReport) { r.Records-- }), "true-report", "had none there"},
		{"an item out of turn", respell(trace.RecordWorkInvocation, `"item":"preview-1"`, `"item":"preview-2"`), "slot-order", "listed before it"},
	})
	convict(t, "authoring", 0, []charge{
		{"a result that the desk never gave", retold("compute", trace.Applied, trace.NotYet), verdict.TrueRecord, "not what desk gave"},
		{"a failure that the desk never gave", func(f *forgery) {
			result := first(f, record(trace.RecordWorkResult), mentions("publisher"))
			result.Type, result.Data = failure, `{"item":"publisher","invocation":"task-1/publisher/4","reason":"tired"}`
		}, verdict.TrueRecord, untrue},
	})
}

func TestForgedReasonsOfNeeds(t *testing.T) {
	const approval, outcome = "capability_approval", "capability_outcome"
	convictEach(t, withFault("capability", forgedDecision), []charge{
		{"a forgery called an expiry", func(f *forgery) { first(f, record(approval)).Reason = "mandate_expired" }, "true-refusal", "not what the approver answered"},
		{"giving up with tries left", func(f *forgery) {
			second := first(f, record(approval), nth[*trace.Append](2))
			second.Type, second.Reason = outcome, "bad_signature"
		}, "true-refusal", "no such cause"},
		{"a try too many", altered(1, func(task *trace.WorkTask) { task.Limits.Retries = 0 }), "true-refusal", "asks for an approval again"},
	})
	convictEach(t, ofCase("capability", "install_denied"), []charge{
		{"a denial that nobody gave", retold("approve", trace.Refused, trace.Applied), "true-refusal", "not what the approver answered"},
		{"asking again after a denial", func(f *forgery) { first(f, record(outcome)).Type = approval }, "true-refusal", "asks for an approval again"},
		{"an item failed for another reason", respell(trace.RecordWorkFailure, "policy_denied", "wrong_digest"), "true-refusal", "not how its need ended"},
	})
	convict(t, "capability", 0, []charge{
		{"a module with no record", without(effect("remember")), "one-fresh-record", "gets no record"},
		{"a record of what is not installed", without[*trace.ModuleInstallation](), "one-fresh-record", "has not installed"},
		{"an installation asked for wrongly", beforeEffect(trace.OpInstall, asWrongPlan), "own-grant", "as it was approved"},
		{"no task", nothingHappens, "task-continues", "no task ever started"},
	})
}

func TestForgedReasonsOfRows(t *testing.T) {
	const mismatch, untrue = "plan_mismatch", "do not bear out"
	charges := []charge{
		{"a skip called a failure", respell(mismatch, "check_skipped", "check_failed"), "plan-advances", untrue},
		{"one attempt ended twice", twice(record(mismatch)), "plan-advances", untrue},
		{"a mismatch off the record", without(record(mismatch)), "one-active-row", "after 0 mismatches"},
		{"another trigger", respell("plan_firing", "nothing_found", "scope_changed"), "bounded-query", "not its cause"},
		{"a refresh with no freeze", without[*trace.PlanFreeze](), "exact-refresh", "is frozen"},
		{"an exit with no freeze", without[*trace.PlanFreeze](), "verified-exit", "has not frozen"},
		{"a steer put off", without(record("plan_steer")), "steers-kept", "row-1 is submitted with a steer"},
		{"a denial that nobody gave", rewrite("plan_approval", "", "refusal", "policy_denied"), "plan-advances", "not what the approver answered"},
		{"a good grant called a forgery", rewrite("plan_approval", "", "refusal", "bad_signature"), "plan-advances", "not what the approver answered"},
	}
	for _, reason := range []string{"malformed_content", "no_disposition", "check_skipped", "content_changed", "tired"} {
		charges = append(charges, charge{"a false " + reason, respell(mismatch, "check_failed", reason), "plan-advances", untrue})
	}
	convict(t, "plan", 0, charges)
}

func TestForgedReasonsOfClaims(t *testing.T) {
	convictEach(t, withFault("inventory", forgedDecision), []charge{
		{"a forgery called an expiry", respell("inventory_verdict", "bad_signature", "mandate_expired"), "measured-evidence", "is mandate_expired"},
	})
	convict(t, "inventory", 0, []charge{
		{"a job sealed", beforeEffect("measure", sealing), "settled-once", "never tried"},
		{"a job asked for wrongly", beforeEffect("measure", asWrongPlan), "settled-once", "as it was approved"},
		{"a refusal that the tool never gave", func(f *forgery) {
			first(f, record(trace.RecordReceipt)).Type = trace.RecordRefusal
			without(effect("measure"))(f)
		}, verdict.TrueRecord, "its owner never said"},
		{"no claim", nothingHappens, "settled-once", "no claim was ever made"},
	})
}
