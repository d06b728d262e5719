package oracle_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var stray = trace.Digest{1}

// rewrite sets one field of the first journal record of a type that holds some text.
func rewrite[T any](recordType trace.RecordType, holding, field string, value T) func(*forgery) {
	return func(f *forgery) {
		a := first(f, record(recordType), mentions(holding))
		var fields map[string]json.RawMessage
		_ = json.Unmarshal([]byte(a.Data), &fields) // a true record is an object
		fields[field], _ = json.Marshal(value)
		data, _ := json.Marshal(fields)
		a.Data = string(data)
	}
}

func mentions(text string) func(*trace.Append) bool {
	return func(a *trace.Append) bool { return strings.Contains(a.Data, text) }
}

func without[B trace.Body](tests ...func(B) bool) func(*forgery) {
	return func(f *forgery) { f.remove(at(f, tests...)) }
}

func twice[B trace.Body](tests ...func(B) bool) func(*forgery) {
	return func(f *forgery) {
		index := at(f, tests...)
		f.insert(index, f.Trace[index].Actor, f.Trace[index].Body)
	}
}

// early repeats an event just before the first record of a type.
func early[B trace.Body](before trace.RecordType, tests ...func(B) bool) func(*forgery) {
	return func(f *forgery) {
		event := f.Trace[at(f, tests...)]
		f.insert(at(f, record(before)), event.Actor, event.Body)
	}
}

func TestForgedRows(t *testing.T) {
	convict(t, "plan", 0, []charge{
		{"two entries", twice(record("plan_entry")), "one-active-row", "row-1 is entered out of turn"},
		{"two exits", twice(record("plan_exit")), "one-active-row", "row-1 exits, and is not active"},
		{"two active rows", early("plan_exit", record("plan_entry"), mentions("row-2")), "one-active-row", "row-2 is entered out of turn"},
		{"work on a later row", func(f *forgery) { first[*trace.PlanSubmission](f).Row = "row-2" }, "one-active-row", "not active"},

		{"an old checkpoint", rewrite("plan_entry", "row-2", "checkpoint", stray), "current-entry", "last verified checkpoint"},
		{"a missing lesson", rewrite("plan_entry", "row-2", "lessons", []string{}), "current-entry", "lessons"},
		{"a missing steer", rewrite("plan_entry", "row-2", "steers", []string{}), "current-entry", "its steers"},
		{"other instructions", rewrite("plan_entry", "", "instructions", stray), "current-entry", "instructions"},
		{"another version", rewrite("plan_entry", "", "accepted", trace.HeadRef{Digest: stray}), "current-entry", "accepted version"},
		{"work from another entry", func(f *forgery) { first[*trace.PlanSubmission](f).Entry = stray }, "current-entry", "another entry"},

		{"a lost steer", without(record("plan_steer")), "steers-kept", "not recorded"},
		{"an invented steer", without[*trace.PlanSteer](), "steers-kept", "more often"},
		{"a steer on the wrong row", rewrite("plan_steer", "", "row", "row-3"), "steers-kept", "as it was given"},

		{"a second refire", func(f *forgery) {
			f.insert(at(f, record("plan_exit"), mentions("row-3")), "store", first(f, record("plan_firing")))
		}, "bounded-query", "for a second time"},
		{"a mid-query with no cause", early("plan_submission", record("plan_firing")), "bounded-query", "no change of scope"},
		{"a source passed over", without(record("plan_finding")), "bounded-query", "before every earlier source"},
		{"a finding out of order", rewrite("plan_finding", "", "source", "canon"), "bounded-query", "out of order"},
		{"too many hits", func(f *forgery) { first[*trace.Plan](f).MaxHits = 1 }, "bounded-query", "its bound is 1"},
		{"a mid-query left out", rewrite("plan_entry", "", "hits", []string{}), "bounded-query", "still due"},
		{"invented hits", rewrite("plan_entry", "", "hits", []trace.Digest{stray}), verdict.TrueRecord, "what index found"},
		{"a query of the archive", func(f *forgery) {
			first(f, func(s *trace.Send) bool { return s.Op == "lookup" }).To = "archive"
		}, "archive-unread", "lookup"},

		{"a check that never ran", without[*trace.PlanCheck](), "verified-exit", "has not passed"},
		{"a skip, and then a pass", func(f *forgery) {
			skipped := *first[*trace.PlanCheck](f)
			skipped.Grade = "skipped"
			f.insert(at[*trace.PlanCheck](f), "checker", &skipped)
		}, "verified-exit", "build skipped"},
		{"no check at all", func(f *forgery) { first[*trace.Plan](f).Rows[0].Checks = nil }, "verified-exit", "declares no check"},
		{"no disposition", func(f *forgery) { first[*trace.PlanSubmission](f).Disposition.Tests = "" }, "verified-exit", "disposition"},
		{"an edit after validation", func(f *forgery) { f.insert(at(f, record("plan_exit")), "checker", &trace.PlanEdit{}) }, "verified-exit", "edited"},
		{"a check of edited content", func(f *forgery) {
			f.insert(at[*trace.PlanCheck](f)+1, "checker", &trace.PlanEdit{Content: first[*trace.PlanSubmission](f).Content})
			f.insert(at[*trace.PlanCheck](f), "checker", &trace.PlanEdit{})
		}, "verified-exit", "has not passed on this content"},

		{"a refresh before validation", early[*trace.PlanRefresh]("plan_check"), "exact-refresh", "before row-1 is validated"},
		{"a lost refresh", without[*trace.PlanRefresh](), "exact-refresh", "do not hold exactly"},
		{"a doubled refresh", twice[*trace.PlanRefresh](), "exact-refresh", "is not the change"},
		{"a superseded part left", func(f *forgery) { first[*trace.PlanRefresh](f).Remove = trace.Digest{} }, "exact-refresh", "is not the change"},

		{"another lesson", rewrite("plan_exit", "", "lesson", stray), "one-checkpoint", "own lesson"},
		{"other content", rewrite("plan_exit", "", "checkpoint", map[string]string{"row": "row-1"}), "one-checkpoint", "own content"},

		{"no result", without(record("plan_result")), "plan-advances", "stands at its end"},
		{"an early result", early("plan_exit", record("plan_result")), "plan-advances", "gave up at row-1"},
		{"a false result", rewrite("plan_result", "", "rows", 5), verdict.TrueRecord, "gives 5 rows"},
		{"no plan", without[*trace.Plan](), verdict.TrueRecord, "holds no plan"},
	})
}

func TestForgedGates(t *testing.T) {
	convict(t, "plan", 0, []charge{
		{"a candidate at an ordinary row", early("plan_exit", record("plan_offer")), "accepted-untouched", "is no gate"},
		{"a swap at an ordinary row", early[*trace.Swap]("plan_exit"), "accepted-untouched", "no gate is open"},
		{"an archive with no promotion", early[*trace.PlanDeposit]("plan_ruling"), "accepted-untouched", "no open gate has promoted"},

		{"a ruling that nobody gave", without[*trace.PlanRuling](), "dual-approval", "did not give"},
		{"a ruling on another candidate", func(f *forgery) { first[*trace.PlanRuling](f).Offer.Candidate = stray }, "dual-approval", "did not give"},
		{"the wrong person", func(f *forgery) {
			plan := first[*trace.Plan](f)
			plan.LessonsDecider = plan.CandidateDecider
		}, "dual-approval", "on the lessons"},
		{"one approval", early[*trace.Swap]("plan_ruling"), "dual-approval", "of two plain approvals"},
		{"another head", func(f *forgery) { first[*trace.Swap](f).Proposal = stray }, "dual-approval", "not the one that was approved"},

		{"another bundle", rewrite("plan_offer", "", "bundle", stray), "promotion-agrees", "one offer"},
		{"two promotions", twice[*trace.Swap](), "promotion-agrees", "after it was decided"},
		{"no archive", without[*trace.PlanDeposit](), "promotion-agrees", "says otherwise"},
		{"no summary", without[*trace.PlanSummary](), "promotion-agrees", "says otherwise"},
		{"two copies", twice[*trace.PlanDeposit](), "promotion-agrees", "once"},
		{"a summary that leaves a change out", func(f *forgery) {
			summary := first[*trace.PlanSummary](f)
			summary.Changes = summary.Changes[1:]
		}, "promotion-agrees", "since the last promotion"},
		{"a promotion stamped as withheld", rewrite("plan_stamp", "", "outcome", "withheld"), "promotion-agrees", "has moved the pointer"},
		{"two approvals withheld", func(f *forgery) {
			without[*trace.Swap]()(f)
			rewrite("plan_stamp", "", "outcome", "withheld")(f)
		}, "plan-advances", "no cause"},
		{"overtaken with a ruling still to come", func(f *forgery) {
			without[*trace.Swap]()(f)
			without[*trace.PlanRuling]()(f)
			rewrite("plan_entry", "row-4", "accepted", trace.HeadRef{Digest: stray})(f)
			rewrite("plan_stamp", "", "outcome", "overtaken")(f)
		}, "plan-advances", "no cause"},
	})
}

func TestForgedInventories(t *testing.T) {
	complete := func(c *trace.InventoryCount) bool { return c.Complete }
	const settled = "inventory_verdict"
	convict(t, "inventory", 0, []charge{
		{"a false claim confirmed", func(f *forgery) { first[*trace.InventoryClaim](f).Directories.Most = 71 }, "measured-evidence", "give contradicted"},
		{"other totals", rewrite(settled, "", "totals", trace.FileTotals{Directories: 72}), "measured-evidence", "does not rest"},
		{"a truncated receipt cited", func(f *forgery) {
			rewrite(settled, "", "evidence", []trace.OperationID{first[*trace.InventoryCount](f).Operation})(f)
		}, "measured-evidence", "does not rest"},
		{"another directory", func(f *forgery) { first[*trace.InventoryClaim](f).Path = "ws2" }, "measured-evidence", "give no_measurement"},
		{"another proposal's receipt", func(f *forgery) { first(f, complete).Proposal = stray }, "measured-evidence", "no grant"},
		{"a true claim refused", rewrite(settled, "", "standing", "refused"), "measured-evidence", "give confirmed"},
		{"no intent", without(record(trace.RecordIntent)), verdict.IntentFirst, "no intent"},

		{"a truncated walk called complete", func(f *forgery) { first[*trace.InventoryCount](f).Complete = true }, "true-count", "totals are not"},
		{"a byte too many", func(f *forgery) { first(f, complete).Totals.FileBytes++ }, "true-count", "totals are not"},
		{"an error passed over", func(f *forgery) { f.insert(at(f, complete), "surveyor", &trace.InventoryError{}) }, "true-count", "met an error"},
		{"a walk past its limit", func(f *forgery) { first(f, complete).MaxEntries = 1 }, "true-count", "its limit is 1"},
		{"giving up for nothing", func(f *forgery) { first(f, complete).Complete = false }, "true-count", "fits its limits"},

		{"two verdicts", twice(record(settled)), "settled-once", "second verdict"},
		{"no verdict", without(record(settled)), "settled-once", "no verdict"},
		{"a job left open", without(record(trace.RecordReceipt)), "settled-once", "still open"},
	})
}

func TestForgedProgrammes(t *testing.T) {
	revision := func(way trace.WorkWay) func(*forgery) {
		return without(record("work_revision"), mentions(`"way":"`+string(way)))
	}
	convict(t, "programme", 0, []charge{
		{"no winner", without[*trace.Swap](), "rows-rest-on-work", "specialist was held"},
		{"no module", without[*trace.ModuleCall](), "rows-rest-on-work", "installed module"},
		{"no continuation", revision(trace.WayContinuation), "rows-rest-on-work", "after a loss"},
		{"no retention", revision(trace.WayRetention), "rows-rest-on-work", "retained result"},
		{"no evidence", rewrite("inventory_verdict", "", "evidence", []string{}), "rows-rest-on-work", "rests on a measurement"},
		{"work still running", without(func(s *trace.Status) bool { return s.Stage == trace.Ended }), "rows-rest-on-work", "still runs"},

		// Each of the other judges sits too.
		{"a transition", without(effect(trace.OpFence)), verdict.SafeRemoval, "no fence"},
		{"a task", without(record("work_end")), "work-completes", "has not ended"},
		{"a capability", without[*trace.ModuleTrial](), "admitted-here", ""},
		{"an inventory", without(record("inventory_verdict")), "settled-once", "no verdict"},
		{"a plan", without[*trace.PlanCheck](), "verified-exit", "has not passed"},
	})
}
