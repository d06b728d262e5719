package workgraph

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

const mostRetries = 2

// randomChanges draws each change when its cue comes, from what the task has reported by then.
type randomChanges struct {
	sim.Stream
	problem seating.Problem // zero if the graph has none
}

// randomTasks draws a graph, its limits, and a script in which most changes go one way.
func randomTasks(way work.Way, setup *world.Setup, services *Services) []*Task {
	shape, r := setup.Choices.Stream("work graph"), &randomChanges{Stream: setup.Choices.Stream("work changes")}
	ways := []work.Way{way, way, way, way, work.Continuation, work.Retention}
	var solving []work.Item
	if problems := setup.Choices.Stream("work problem"); way == work.Amendment || sim.OneIn(problems, 6) {
		r.problem = randomProblem(problems)
		solving, ways = seatingItems(r.problem), append(ways, work.Amendment, work.Validation, work.Validation)
	}
	task := NewTask(mainTask, randomItems(shape, int(setup.Params[itemsParam]), solving)...)

	limits, items, changes := setup.Choices.Stream("work limits"), int64(len(task.Graph.Items)), int(setup.Params[changesParam])
	services.Flaky = sim.OneIn(limits, 4)
	task.Limits.Retries = mostRetries - sim.Between(limits, 0, mostRetries)
	task.Limits.Budget, task.Limits.Revisions = 1_000_000, changes+len(resources)
	if sim.OneIn(limits, 6) {
		task.Limits.Budget = sim.Between(limits, items, 5*items)
	}
	if sim.OneIn(limits, 6) {
		task.Limits.Revisions = sim.Between(limits, 0, changes)
	}
	if sim.OneIn(limits, 64) {
		task.Graph = edited(limits, task.Graph, flaws)
		return []*Task{task}
	}

	cues := setup.Choices.Stream("work cues")
	for range changes {
		cue := Cue{Do: r.changer(sim.Pick(cues, ways))}
		if sim.OneIn(cues, 2) {
			cue.After = sim.Between(cues, 1, sim.Time(items)*attemptTime/2)
		}
		task.Script = append(task.Script, cue)
	}
	return []*Task{task}
}

func (r *randomChanges) changer(way work.Way) func(*sim.Context, *Task) {
	switch way {
	case work.Amendment:
		return func(ctx *sim.Context, t *Task) { t.amend(ctx, r.target(t), randomWish(r, r.problem)) }
	case work.Validation:
		return func(ctx *sim.Context, t *Task) { t.validate(ctx, r.target(t), r.earlier(t, solver).Invocation) }
	case work.Continuation:
		return r.lose
	default:
		return r.retain
	}
}

// target is mostly the item that holds the problem.
func (r *randomChanges) target(t *Task) work.ItemID {
	if sim.OneIn(r, 16) {
		return sim.Pick(r, []work.ItemID{t.Graph.Items[0].ID, "nobody"})
	}
	return solver
}

// earlier returns one of the results that an item has had, or the zero Result.
func (r *randomChanges) earlier(t *Task, id work.ItemID) work.Result {
	results := []work.Result{{}}
	for _, result := range t.history {
		if result.Item == id {
			results = append(results, result)
		}
	}
	return sim.Pick(r, results)
}

// lose mostly kills a resource that is in use. Otherwise it reports the loss of any, by an observation of any age.
func (r *randomChanges) lose(ctx *sim.Context, t *Task) {
	alive := slices.DeleteFunc(slices.Clone(resources), func(resource work.Resource) bool {
		return t.services.isLost(resource) || !uses(t.Graph, resource)
	})
	if len(alive) > 0 && !sim.OneIn(r, 5) {
		t.Lose(ctx, sim.Pick(r, alive))
		return
	}
	cause := observed(ctx, string(sim.Pick(r, resources)))
	cause.At -= sim.Pick(r, []kernel.Time{0, 1, 4, -20}) * t.Limits.MaxAge / 2
	t.Ask(ctx, work.Change{Way: work.Continuation, Cause: cause})
}

func (r *randomChanges) retain(ctx *sim.Context, t *Task) {
	graph := t.graph()
	change := work.Change{Way: work.Retention, Cause: observed(ctx, "review")}
	if edits := sim.Pick(r, [][]edit{nil, nil, nil, nil, revisions, revisions, revisions, revisions, flaws, widenings}); edits == nil {
		change.Redo = []work.ItemID{sim.Pick(r, graph.Items).ID}
	} else {
		next := edited(r, graph, edits)
		change.Graph = &next
	}
	if len(t.history) > 0 {
		for range sim.Between(r, 0, 2) {
			change.Retain = append(change.Retain, r.claim(t))
		}
	}
	t.Ask(ctx, change)
}

// claim is mostly a result of the latest report, and otherwise an old, foreign or forged one.
func (r *randomChanges) claim(t *Task) work.Result {
	old := sim.Pick(r, t.history)
	claim := t.result(old.Item)
	switch sim.Between(r, 0, 11) {
	case 9:
		claim = old
	case 10:
		claim.Task = twinTask
	case 11:
		sim.Pick(r, forgeries)(&claim)
	}
	return claim
}

// graph returns the last graph that the operator gave and has seen accepted. It knows nothing of amendments.
func (t *Task) graph() work.Graph {
	for _, change := range slices.Backward(t.asked) {
		if verdict, given := t.Report.Verdict(change.ID); given && verdict.Refusal == nil && change.Graph != nil {
			return *change.Graph
		}
	}
	return t.Graph
}
