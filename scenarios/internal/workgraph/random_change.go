package workgraph

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

const mostRetries, mostChanges = 2, 32

// randomChanges draws each change when its cue comes, from what the task has reported by then.
type randomChanges struct {
	sim.Stream
	problem seating.Problem // zero if the graph has none
	// rare draws what only a search does.
	rare sim.Stream
}

// randomTasks draws a graph, its limits, and a script in which most changes go one way.
func randomTasks(way work.Way, setup *world.Setup, size size, services *Services) []*Task {
	searched := Searched(setup)
	shape, r := setup.Choices.Stream("work graph"), &randomChanges{Stream: setup.Choices.Stream("work changes"), rare: searched.Stream("work rare changes")}
	ways := []work.Way{way, way, way, way, work.Continuation, work.Retention}
	var solving []work.Item
	if problems := setup.Choices.Stream("work problem"); way == work.Amendment || sim.OneIn(problems, 6) {
		r.problem = randomProblem(problems)
		if wide := searched.Stream("work wide problem"); sim.OneIn(wide, 4) {
			r.problem = wideProblem(wide)
		}
		solving, ways = seatingItems(r.problem), append(ways, work.Amendment, work.Validation, work.Validation)
	}
	task := NewTask(mainTask, randomItems(shape, size.items, solving)...)
	task.random, task.problem = true, r.problem

	limits, items, changes := setup.Choices.Stream("work limits"), int64(len(task.Graph.Items)), size.changes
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
		if sim.OneIn(r.rare, 32) {
			task.Script = append(task.Script, Cue{After: sim.Between(r.rare, 0, timeout), Do: r.confuse})
		}
	}
	varyTerms(searched.Stream("work terms"), task)
	if s := searched.Stream("work rival"); sim.OneIn(s, 12) {
		task.rival = &Rival{After: sim.Between(s, 0, sim.Time(items)*attemptTime), Forge: func(journal kernel.Journal) *kernel.Record {
			return randomRecord(s, journal)
		}}
	}
	return []*Task{task}
}

// confuse sends a change that cannot be read, one with no id or the last one's, or a signal that is no change.
func (r *randomChanges) confuse(ctx *sim.Context, t *Task) {
	change := work.Change{Way: work.Retention, Cause: observed(ctx, "review"), Redo: []work.ItemID{"item-1"}}
	switch signal := change.Signal(); sim.Between(r.rare, 0, 3) {
	case 0:
		t.send(ctx, change, signal)
	case 1:
		change.ID = "unreadable"
		signal = change.Signal()
		signal.Data = sim.Pick(r.rare, []kernel.Payload{signal.Data[1:], mistyped(signal.Data)})
		t.send(ctx, change, signal)
	case 2:
		change.ID = work.ChangeID(fmt.Sprint("change-", len(t.asked)))
		t.send(ctx, change, change.Signal())
	default:
		change.ID = "hint"
		t.member.Signal(ctx, kernel.Signal{Type: "hint", Data: kernel.Encode(change)})
	}
}

func (r *randomChanges) changer(way work.Way) func(*sim.Context, *Task) {
	switch way {
	case work.Amendment:
		return func(ctx *sim.Context, t *Task) {
			target, w := r.target(t), randomWish(r, r.problem)
			widenWish(r.rare, r.problem, &w)
			t.amend(ctx, target, w)
		}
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
	if sim.OneIn(r, 16) && len(t.Graph.Items) > 0 {
		return sim.Pick(r, []work.ItemID{t.Graph.Items[0].ID, "nobody"})
	}
	if _, has := t.graph().Item(secondSolver); has && sim.OneIn(r.rare, 2) {
		return secondSolver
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
	if len(alive) > 0 && sim.OneIn(r.rare, 4) { // word that is just fresh enough, or just not
		cause, ahead := observed(ctx, string(sim.Pick(r.rare, alive))), 2*t.services.site.Trust.SkewBound
		cause.At += sim.Pick(r.rare, []kernel.Time{-t.Limits.MaxAge, -t.Limits.MaxAge - 1, ahead, ahead + 1})
		t.Ask(ctx, work.Change{Way: work.Continuation, Cause: cause})
		return
	}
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
	edits := sim.Pick(r, [][]edit{nil, nil, nil, nil, revisions, revisions, revisions, revisions, flaws, widenings})
	if rare := rareEdits(r.rare); rare != nil {
		edits = rare
	}
	if edits != nil {
		change.Graph = new(edited(r, graph, edits))
	} else if len(graph.Items) > 0 {
		change.Redo = []work.ItemID{sim.Pick(r, graph.Items).ID}
	}
	for len(graph.Items) > 0 && sim.OneIn(r.rare, 8) {
		change.Redo = append(change.Redo, sim.Pick(r.rare, graph.Items).ID)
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
