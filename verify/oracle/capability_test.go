package oracle_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/sim/trace"
)

// The places of two schedules in the scenarios capability and authoring.
const truncatedMemory, oneWrongInput = 2, 4

func trialFor(op trace.Op) func(*trace.ModuleTrial) bool {
	return func(trial *trace.ModuleTrial) bool { return trial.For == op }
}

// nth passes the nth body that it is shown, from 1.
func nth[B trace.Body](n int) func(B) bool { return func(B) bool { n--; return n == 0 } }

// respell changes the text of the first record of a type that holds it.
func respell(recordType trace.RecordType, from, to string) func(*forgery) {
	return func(f *forgery) {
		r := first(f, record(recordType), mentions(from))
		r.Data = strings.Replace(r.Data, from, to, 1)
	}
}

func warmListing(f *forgery) *trace.ModuleListing { return first(f, nth[*trace.ModuleListing](2)) }

func TestForgedAdmissions(t *testing.T) {
	convict(t, "capability", 0, []charge{
		{"a digest in place of the second admission", func(f *forgery) { f.remove(at(f, nth[*trace.ModuleTrial](2))) }, "admitted-here", "was not run for this need"},
		{"an admission on another host", func(f *forgery) { f.Trace[at[*trace.ModuleTrial](f)].Actor = "elsewhere" }, "admitted-here", "had not seen it pass"},
		{"one wrong answer", func(f *forgery) { first[*trace.ModuleTrial](f).Answers[173]++ }, "admitted-here", "had not seen it pass"},
		{"one input tried twice", func(f *forgery) {
			trial := first[*trace.ModuleTrial](f)
			trial.Inputs[255], trial.Answers[255] = trial.Inputs[0], trial.Answers[0]
		}, "true-verdicts", "255 of 256 answers are right"},
		{"an installation for another task", func(f *forgery) { first[*trace.ModuleInstallation](f).Task = "task-2" }, "admitted-here", "of task-2"},
		{"a need met with no installation", without[*trace.ModuleInstallation](), "admitted-here", "nothing was installed"},
		{"a call of another module", func(f *forgery) { first[*trace.ModuleCall](f).Module.Digest[0]++ }, "admitted-here", "had not installed it"},
		{"other bytes tried", func(f *forgery) { first[*trace.ModuleTrial](f).Code[9]++ }, "same-bytes", "not what was submitted or recorded"},
		{"an installation with no grant", without(effect(trace.OpInstall)), "own-grant", "no grant of that task's"},
		{"a generation with no grant", without(effect(trace.OpGenerate)), "own-grant", "no grant of that task's"},
		{"an installation that was denied", func(f *forgery) { first[*trace.CapabilityTask](f).Forbidden = trace.OpInstall }, "own-grant", "denies"},
	})
}

func TestForgedRetrievals(t *testing.T) {
	const notTheOne = "was not the one fresh record"
	convict(t, "capability", 0, []charge{
		{"no review", without[*trace.ModuleReview](), "review-first", "had no review"},
		{"a reading before its review", early[*trace.ModuleReading]("receipt"), "review-first", "had no review"},
		{"a review of another module", func(f *forgery) { first[*trace.ModuleReview](f).Module.Digest[0]++ }, "review-first", "had no review"},
		{"a reading over budget", func(f *forgery) { first[*trace.ModuleReading](f).Budget++ }, "review-first", "budget of 52 bytes"},
		{"a stale record", func(f *forgery) {
			warmListing(f).Records[0].Expires = 9
			respell("capability_search", "9007199254740991", "9")(f)
		}, "one-fresh-record", notTheOne},
		{"two records", func(f *forgery) {
			listing := warmListing(f)
			listing.Records = append(listing.Records, listing.Records[0])
		}, "one-fresh-record", notTheOne},
		{"another owner's record", func(f *forgery) {
			warmListing(f).Records[0].Key.Owner = "stranger"
			respell("capability_search", "organization", "stranger")(f)
		}, "one-fresh-record", notTheOne},
		{"a search dated back", respell("capability_search", `"at":`, `"at":-`), "one-fresh-record", "never said so"},
		{"a record passed over", func(f *forgery) { first[*trace.ModuleListing](f).Records = warmListing(f).Records }, "one-fresh-record", "never said so"},
		{"a generation with no search", func(f *forgery) { first(f, record("capability_search")).Type = "other" }, "one-fresh-record", "no search that came up empty"},
		{"a second generation", twice[*trace.ModuleSubmission](), "bounded-corrections", "second module"},
	})
}

func TestForgedNeeds(t *testing.T) {
	convict(t, "capability", 0, []charge{
		{"another task", respell("work_need", "task-1", "task-2"), "need-binds", "another task"},
		{"another revision", respell("work_need", `"revision":0`, `"revision":1`), "need-binds", "or revision"},
		{"another graph", func(f *forgery) {
			need := first(f, record("work_need"))
			need.Data = regexp.MustCompile(`"graph":"[^"]*",`).ReplaceAllString(need.Data, "")
		}, "need-binds", "another graph"},
		{"another input", respell("work_need", `"31"`, `"32"`), "need-binds", "not bound to the item's inputs"},
		{"another source", respell("work_need", "source/1", "source/9"), "need-binds", "not bound"},
		{"no need", func(f *forgery) { first(f, record("work_need")).Type = "other" }, "need-binds", "no journal holds"},
		{"an invocation while in need", early("capability_search", record("work_invocation"), mentions("transform-1")), "need-binds", "still needs"},
		{"a wrong output", func(f *forgery) { first[*trace.ModuleCall](f).Output++ }, "task-continues", "the contract says 100"},
		{"a call on another input", func(f *forgery) { first[*trace.ModuleCall](f).Input++ }, "task-continues", "not its input"},
		{"a result with no call", without[*trace.ModuleCall](), "task-continues", "not what a module returned"},
		{"a need of what is there", respell("work_need", `"item":"transform-1"`, `"item":"source"`), "need-binds", "no item that could run lacks"},
		{"an installation with no need", respell("work_install", "affine", "other"), "need-binds", "has no need of it"},
		{"a consumer given another number", respell("work_invocation", `"100"`, `"101"`), "slot-order", "in place of"},
		{"a consumer that says another number", func(f *forgery) {
			result := first(f, record("work_result"), mentions(`"consumer"`))
			result.Data = strings.Replace(result.Data, `"100"`, `"101"`, 1)
		}, "task-continues", "not the number that it was given"},
		{"a task that gives up", without(record("work_result"), mentions(`"consumer"`)), "task-continues", "got nothing"},
		{"a refusal after installing", func(f *forgery) { first(f, record("capability_outcome")).Reason = "wrong_digest" }, "true-refusal", "stays installed"},
		{"a catalogue that lost a module", func(f *forgery) { first[*trace.ModuleCatalogue](f).Installed = nil }, "true-refusal", "has lost"},
		{"no final catalogue", without[*trace.ModuleCatalogue](), "true-record", "final state of the catalogue"},
		{"a record that is no JSON", respell("work_need", "{", "["), "true-record", "cannot be read"},
	})
	var refusals []charge
	for _, reason := range []trace.Reason{"wrong_digest", "stale_record", "ambiguous_record", "policy_denied", "no_corrections_left", "mandate_expired", "bad_signature"} {
		refusals = append(refusals, charge{"a false " + string(reason), func(f *forgery) {
			first(f, record("capability_outcome")).Reason = reason
		}, "true-refusal", "no such cause"})
	}
	convict(t, "capability", truncatedMemory, append(refusals, charge{"a refused module in the catalogue", func(f *forgery) {
		first[*trace.ModuleCatalogue](f).Installed = []trace.ModuleInstallation{{Task: "task-1"}}
	}, "true-refusal", "no installation put there"}))
}

func TestATaskWithANeedKeepsTheRulesOfEveryTask(t *testing.T) {
	convict(t, "authoring", 0, []charge{
		{"over its budget", func(f *forgery) { first[*trace.WorkTask](f).Limits.Budget = 2 }, "within-limits", "over_budget"},
		{"the source run again", twice(record("work_invocation")), "exact-recomputation", "under way"},
		{"an effect with no approval", without(record("work_approval")), "own-approval", "void or another attempt's"},
		{"a false report", func(f *forgery) { first[*trace.WorkReport](f).Spent++ }, "true-report", "its journal gives"},
		{"an item given up", func(f *forgery) {
			attempt := first(f, record("work_invocation"))
			attempt.Type, attempt.Data = "work_failure", `{"item":"source","reason":"tired"}`
		}, "work-completes", "no attempt and no need"},
	})
}

func TestForgedAuthoring(t *testing.T) {
	as := func(op trace.Op, principal trace.Principal) func(*forgery) {
		return func(f *forgery) { first(f, trialFor(op)).By = principal }
	}
	convict(t, "authoring", 0, []charge{
		{"15 of 16", func(f *forgery) { first(f, trialFor(trace.OpExamine)).Answers[3]++ }, "same-bytes", "has not passed all of the examiner's cases"},
		{"no examination", without(trialFor(trace.OpExamine)), "true-verdicts", "no trial gave"},
		{"other bytes submitted", func(f *forgery) { first[*trace.ModuleSubmission](f).Code[9]++ }, "same-bytes", "not what was submitted"},
		{"the author examines", as(trace.OpExamine, "author"), "separate-principals", "two parts"},
		{"the author admits", as(trace.OpAdmit, "author"), "separate-principals", "two parts"},
		{"the examiner admits", as(trace.OpAdmit, "examiner"), "separate-principals", "two parts"},
		{"an author shown a case", func(f *forgery) {
			submission := first[*trace.ModuleSubmission](f)
			submission.Brief = `{"inputs":[173],` + submission.Brief[1:]
		}, "true-verdicts", "not told exactly"},
		{"an effect on the strength of admission", func(f *forgery) { first[*trace.CapabilityTask](f).Forbidden = "publish" }, "own-grant", "denies"},
	})
	convict(t, "authoring", oneWrongInput, []charge{
		{"a failed verdict off the record", func(f *forgery) {
			first(f, mentions("wrong_answer")).Type = "other"
		}, "bounded-corrections", "with 0 failed verdicts on record"},
		{"a fourth correction", func(f *forgery) {
			f.insert(at(f, record("capability_outcome")), "author", first[*trace.ModuleSubmission](f))
		}, "bounded-corrections", "correction 4"},
	})
}
