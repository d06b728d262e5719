package oracle_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func ofCase(scenario, name string) func(*testing.T) *forgery {
	return func(t *testing.T) *forgery { return honestRun(t, scenario, world.Setup{Seed: 1, Case: name}) }
}

// altered changes the nth event of a type.
func altered[B trace.Body](n int, alter func(B)) func(*forgery) {
	return func(f *forgery) { alter(first(f, nth[B](n))) }
}

// everywhere changes some text throughout a run, so that its parts still agree with each other.
func everywhere(from, to string) func(*forgery) {
	return func(f *forgery) {
		escaped := strings.NewReplacer(`"`, `\"`)
		lines := f.AppendLines(nil)
		for range 3 { // as a field, in a record, and in a value in a record
			lines = bytes.ReplaceAll(lines, []byte(from), []byte(to))
			from, to = escaped.Replace(strings.ReplaceAll(from, `\`, `\\`)), escaped.Replace(strings.ReplaceAll(to, `\`, `\\`))
		}
		scenario, _ := scenarios.Find(first[*trace.Begin](f).Scenario)
		f.Trace, _ = scenario.Events.ParseLines(lines) // a failure leaves no trace to judge
	}
}

// accepted takes the refusal out of the first verdict that has one.
func accepted(f *forgery) {
	a := first(f, record(trace.RecordWorkVerdict), mentions("refusal"))
	a.Data = regexp.MustCompile(`"refusal":\{.*?\},`).ReplaceAllString(a.Data, "")
}

// made turns the first verdict into a revision.
func made(f *forgery) { first(f, record(trace.RecordWorkVerdict)).Type = trace.RecordWorkRevision }

func TestForgedAmendments(t *testing.T) {
	const revision, verdictRecord = trace.RecordWorkRevision, trace.RecordWorkVerdict
	convictEach(t, ofCase("amendment", "moved"), []charge{
		{"a protected pin moves", func(f *forgery) {
			a := first(f, record(revision), mentions("change-1"))
			a.Data = strings.Replace(a.Data, `\"table\":3`, `\"table\":1`, 1)
		}, "protected-survive", "no longer has the protected conditions"},
		{"advice for another problem", altered(1, func(a *trace.WorkAdvice) { a.Problem = stray }), "sound-revision", "unbound_advice"},
		{"advice on another request", altered(1, func(a *trace.WorkAdvice) { a.Request = stray }), "sound-revision", "unbound_advice"},
		{"no advice", without[*trace.WorkAdvice](), "sound-revision", "no_advice"},
		{"thirteen amendments", altered(3, func(a *trace.WorkAdvice) { a.Amendments = slices.Repeat(a.Amendments, 13) }), "sound-revision", "too_many_amendments"},
		{"not what was advised", altered(2, func(a *trace.WorkAdvice) { a.Amendments[0].Condition.Table = 1 }), "sound-revision", "is not what change-2 asked for"},
		{"another parent", rewrite(revision, "change-2", "parent", stray), "sound-revision", "does not cite the one before"},
		{"another cause", rewrite(revision, "change-2", "cause", trace.Observation{Name: "whim"}), "sound-revision", "does not cite the one before"},
		{"too many revisions", altered(1, func(task *trace.WorkTask) { task.Limits.Revisions = 2 }), "within-limits", "too_many_revisions"},
		{"a validation that revises", made, "validation-never-solves", "answers the validation change-4"},
		{"the earlier answer validates", accepted, "true-verdict", "different_problem"},
		{"the standing answer does not", rewrite(verdictRecord, "change-5", "refusal", trace.WorkRefusal{Reason: "different_problem"}), "true-verdict", "which is not so"},
		{"a second verdict", respell(verdictRecord, "change-5", "change-4"), "true-verdict", "not open"},
		{"a wrong count", everywhere(`"feasible":24`, `"feasible":25`), "equals-full-recomputation", "seating of task stands at"},
		{"the larger of two tied seatings", everywhere("[1,1,1,1,2,2,2,2,3", "[2,2,2,2,1,1,1,1,3"), "equals-full-recomputation", "seating of task stands at"},
	})
	convictEach(t, ofCase("amendment", "protected"), []charge{
		{"a protected condition is replaced", made, "protected-survive", "protected_condition"},
	})
	convictEach(t, ofCase("amendment", "contradictory"), []charge{
		{"a contradiction is taken up", made, "sound-revision", "contradiction"},
		{"the wrong conditions are named", respell(verdictRecord, "second-pin", "rivals"), "true-verdict", "which is not so"},
	})
}

func TestForgedContinuations(t *testing.T) {
	recompute := func(ids ...string) func(*forgery) {
		return rewrite(trace.RecordWorkRevision, "change-1", "recompute", ids)
	}
	convictEach(t, ofCase("continuation", "optional_audio"), []charge{
		{"too much is recomputed", recompute("preview-1", "mix", "play", "album", "save"), "exact-recomputation", "what depends on it is [mix play album save]"},
		{"too little", recompute("play", "album", "save"), "exact-recomputation", "what depends on it is"},
		{"a kept item runs again", respell(trace.RecordWorkInvocation, `"revision":1,"item":"mix"`, `"revision":1,"item":"preview-1"`), "exact-recomputation", "whose state is done"},
		{"a run that nobody paid for", altered(1, func(r *trace.WorkRun) { r.Input = stray }), "exact-recomputation", "never journalled"},
		{"one invocation runs twice", twice[*trace.WorkRun](), "exact-recomputation", "a second time"},
		{"the lost sink is used", rewrite(trace.RecordWorkInvocation, `"lost"`, "uses", []string{"sink"}), "exact-recomputation", "as revision 1 has it"},
		{"a frame is skipped", altered(2, func(p *trace.WorkPlayed) { p.Frames = p.Frames[1:] }), "exact-recomputation", "skips one"},
		{"samples after the loss", altered(2, func(p *trace.WorkPlayed) { p.Samples = 48000 }), verdict.TrueRecord, "48000 samples"},
		{"an old observation", altered(1, func(c *trace.WorkChange) { c.Cause.At -= 50 }), "sound-revision", "stale_observation"},
		{"an observation from the future", altered(1, func(c *trace.WorkChange) { c.Cause.At += 50 }), "sound-revision", "stale_observation"},
		{"the old approval is journalled again", func(f *forgery) {
			first(f, record(trace.RecordWorkApproval), nth[*trace.Append](2)).Data = first(f, record(trace.RecordWorkApproval)).Data
		}, "own-approval", "takes the approval of task/play/5 for task/play/7"},
		{"the old approval is used again", early(trace.RecordWorkEnd, effect("play")), "own-approval", "void, used or for other inputs"},
		{"the old approval is intended again", early(trace.RecordWorkEnd, record(trace.RecordIntent)), "own-approval", "whose approval is void"},
		{"a save with no effect on record", without(effect("save")), "own-approval", "with no approved effect"},
		{"an approval for elsewhere", altered(1, func(task *trace.WorkTask) { task.Scope.Tenant = "other" }), "within-limits", "outside its scope"},
		{"failed attempts are free", altered(1, func(task *trace.WorkTask) { task.Limits.Budget = 8 }), "within-limits", "save, whose state is over_budget"},
		{"a preview's bytes change", everywhere("39577d6b", "39577d6c"), "equals-full-recomputation", "preview-1 of task stands at"},
		{"a result that no worker gave", respell(trace.RecordWorkResult, "39577d6b", "39577d6c"), verdict.TrueRecord, "not what worker gave"},
		{"a failure that did not happen", respell(trace.RecordWorkFailure, "resource_lost", "busy"), verdict.TrueRecord, "not what happened"},
		{"a kept result is called fresh", respell(trace.RecordWorkInvocation, `,"retained":true`, ""), "retained-matches", "whether it was retained"},
		{"a false report", func(f *forgery) { first(f, func(r *trace.WorkReport) bool { return r.Spent == 9 }).Spent-- }, "true-report", "but its journal gives"},
		{"no end", without(record(trace.RecordWorkEnd)), "work-completes", "has not ended"},
		{"a change with no verdict", func(f *forgery) {
			f.insert(at(f, record(trace.RecordWorkEnd)), "operator", &trace.WorkChange{Task: "task", ID: "change-2"})
		}, "work-completes", "change-2 has no verdict"},
	})
	convictEach(t, ofCase("continuation", "essential_audio"), []charge{
		{"paused with no need", everywhere(`,"essential":true`, ""), "work-completes", "though play can run"},
	})
	convictEach(t, ofCase("continuation", "optional_audio"), []charge{
		{"essential audio is dropped", everywhere(`"after":["mix"],"uses":[{"resource":"sink"`, `"after":["mix"],"uses":[{"essential":true,"resource":"sink"`),
			"equals-full-recomputation", "play of task has a result, which a full recomputation would not reach"},
	})
}

func TestForgedRetentions(t *testing.T) {
	const trueChange = 8
	claim := func(alter func(*trace.WorkResult)) func(*forgery) {
		return altered(trueChange, func(c *trace.WorkChange) { alter(&c.Retain[0]) })
	}
	parent := func(alter func(*trace.WorkItem)) func(*forgery) {
		return altered(trueChange, func(c *trace.WorkChange) { alter(&c.Graph.Items[2]) })
	}
	convictEach(t, ofCase("retained", "left_across"), []charge{
		{"another task's", claim(func(r *trace.WorkResult) { r.Task = "twin" }), "retained-matches", "foreign_result"},
		{"another revision's", claim(func(r *trace.WorkResult) { r.Revision++ }), "retained-matches", "record_mismatch"},
		{"another admission's", claim(func(r *trace.WorkResult) { r.Admission = stray }), "retained-matches", "record_mismatch"},
		{"another value", claim(func(r *trace.WorkResult) { r.Outputs[0].Data = "12" }), "retained-matches", "record_mismatch"},
		{"what the change reaches", altered(trueChange, func(c *trace.WorkChange) { c.Redo = append(c.Redo, "right") }), "retained-matches", "not_retainable"},
		{"a result of another artifact", rewrite(trace.RecordWorkResult, "task/right/2", "artifact", stray), "retained-matches", "not bound to its invocation"},
		{"the true result is refused", altered(2, func(c *trace.WorkChange) { c.Retain[0].Revision-- }), "true-verdict", "refuses change-2"},
		{"completion order", func(f *forgery) {
			a := first(f, record(trace.RecordWorkInvocation), mentions(`"retained"`))
			a.Data = regexp.MustCompile(`(\{"name":"left".*?\}\}),(\{"name":"right".*?true\})`).ReplaceAllString(a.Data, "$2,$1")
		}, "slot-order", `slot 1 of task/parent/5 holds right = "11"`},
		{"a commutative parent", everywhere(`"13011"`, `"11013"`), "equals-full-recomputation", "parent of task stands at"},
		{"a new resource", parent(func(i *trace.WorkItem) { i.Uses = []trace.WorkUse{{Resource: "sink"}} }), "within-limits", "scope_widened"},
		{"a new effect", parent(func(i *trace.WorkItem) { i.Effect = true }), "within-limits", "scope_widened"},
		{"a cycle", parent(func(i *trace.WorkItem) { i.After = append(i.After, "parent") }), "sound-revision", "cycle"},
		{"another first graph", altered(2, func(task *trace.WorkTask) { task.Graph.Items[0].Cost++ }), "sound-revision", "not the graph that it was given"},
	})
}

func TestNoGarbledTaskCrashesTheOracle(t *testing.T) {
	tokens := regexp.MustCompile(`[a-z_-]+|[0-9]+`)
	for _, scenario := range []string{"amendment", "continuation", "retained"} {
		honest := honestRun(t, scenario, world.Setup{Seed: 2, Case: "random", Params: world.Params{"items": 3}}).Trace
		var places []int
		for i, event := range honest {
			if a, ok := event.Body.(*trace.Append); ok && a.Data != "" || strings.HasPrefix(string(event.Body.Kind()), "work_") {
				places = append(places, i)
			}
		}
		t.Run(scenario, rapid.MakeCheck(func(t *rapid.T) {
			run, place := slices.Clone(honest), rapid.SampledFrom(places).Draw(t, "event")
			line := string(run[place].AppendJSON(nil))
			old := rapid.SampledFrom(tokens.FindAllString(line, -1)).Draw(t, "old")
			garbled := strings.ReplaceAll(line, old, rapid.SampledFrom([]string{"", "0", "-1", "99", "item", "seating"}).Draw(t, "new"))
			if run[place].UnmarshalJSON([]byte(garbled)) == nil {
				_, err := oracle.Judge(run)
				require.NoError(t, err)
			}
		}))
	}
}
