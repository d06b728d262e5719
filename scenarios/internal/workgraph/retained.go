package workgraph

import (
	_ "embed"
	"strings"

	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

//go:embed retained.yaml
var retainedStudy string

// Retained returns the scenario retained.
func Retained() *world.Scenario {
	return variant{
		name: "retained", summary: "a parent consumes one child's retained result beside the other's fresh one",
		judge: oracle.Retained, study: retainedStudy,
		way: work.Retention, cases: []string{"left_within", "right_within", "left_across", "right_across"},
		fixture:  func(setup *world.Setup, _ *Services) []*Task { return familyTasks(setup.Case) },
		standIns: "The children and the parent do small sums in place of real work.",
	}.scenario()
}

// family returns two children and their parent, whose value is 1,000 × left + right.
func family(left, right int64) []work.Item {
	child := func(id work.ItemID, n int64) work.Item {
		return item(id, fold, work.TypeInteger, work.Literal("n", work.Integer(n)))
	}
	a, b := child("left", left), child("right", right)
	return []work.Item{a, b, item("parent", fold, work.TypeInteger, from(a), from(b))}
}

// forgeries each change one thing that a result is bound to, or its value.
var forgeries = []func(*work.Result){
	func(r *work.Result) { r.Revision++ },
	func(r *work.Result) { r.Invocation += "0" },
	func(r *work.Result) { r.Result[0]++ },
	func(r *work.Result) { r.Admission[0]++ },
	func(r *work.Result) { r.Artifact[0]++ },
	func(r *work.Result) { r.Outputs = []work.Value{work.Integer(-1)} },
}

// familyTasks changes one child and retains the other. Before the true result, it offers
// the equal one of a twin task, and then each forgery.
func familyTasks(name string) []*Task {
	change := work.Change{Way: work.Retention}
	changed, kept, next := work.ItemID("left"), work.ItemID("right"), family(13, 11)
	if strings.HasPrefix(name, "right") {
		changed, kept, next = kept, changed, family(7, 13)
	}
	if strings.HasSuffix(name, "across") {
		change.Graph = &work.Graph{Items: next}
	} else {
		change.Redo = []work.ItemID{changed}
	}
	retain := func(ctx *sim.Context, t *Task, result work.Result) {
		change.Cause, change.Retain = observed(ctx, string(changed)), []work.Result{result}
		t.Ask(ctx, change)
	}

	twin, task := NewTask(twinTask, family(7, 11)...), NewTask(mainTask, family(7, 11)...)
	task.Then(func(ctx *sim.Context, t *Task) {
		retain(ctx, t, twin.result(kept))
		for _, forge := range forgeries {
			result := t.result(kept)
			forge(&result)
			retain(ctx, t, result)
		}
	})
	task.Then(func(ctx *sim.Context, t *Task) { retain(ctx, t, t.result(kept)) })
	return []*Task{twin, task}
}
