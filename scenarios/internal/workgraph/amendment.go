package workgraph

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// solver is the item that holds a task's problem.
const solver work.ItemID = "seating"

// secondSolver holds another, in a few random graphs.
const secondSolver work.ItemID = "seating-2"

//go:embed amendment.yaml
var amendmentStudy string

// Amendment returns the scenario amendment.
func Amendment() *world.Scenario {
	return variant{
		name: "amendment", summary: "a changed wish amends a seating problem, whose protected conditions stay",
		judge: oracle.Amendment, study: amendmentStudy,
		way: work.Amendment, cases: []string{"familiar", "mixed", "pinned", "moved", "protected", "contradictory", "unbound"},
		fixture:  func(setup *world.Setup, _ *Services) []*Task { return []*Task{dinnerTask(setup.Case)} },
		standIns: "The adviser stands in for a language model, and its advice is scripted. The seating search is real.",
	}.scenario()
}

func dinner() seating.Problem {
	p := seating.Problem{Tables: 3, Seats: 4, Objective: seating.Familiar}
	for g := seating.Guest(1); g <= 12; g += 2 {
		p.Protected = append(p.Protected, seating.Condition{Name: fmt.Sprintf("couple-%d-%d", g, g+1), Rule: seating.Together, Guests: []seating.Guest{g, g + 1}})
	}
	p.Protected = append(p.Protected, seating.Condition{Name: "rivals", Rule: seating.Apart, Guests: []seating.Guest{1, 5}}, pin("by-the-door", 3, 11))
	for g := seating.Guest(1); g <= 12; g += 4 {
		p.Acquaintances = append(p.Acquaintances, [][2]seating.Guest{{g, g + 2}, {g, g + 3}, {g + 1, g + 2}, {g + 1, g + 3}}...)
	}
	return p
}

func pin(name string, table seating.Table, guests ...seating.Guest) seating.Condition {
	return seating.Condition{Name: name, Rule: seating.Pin, Guests: guests, Table: table}
}

// seatingItems solve a problem and save its answer.
func seatingItems(problem seating.Problem) []work.Item {
	solving := item(solver, solve, work.TypeAnswer, work.Literal("problem", work.Encode(work.TypeProblem, problem)))
	return []work.Item{solving, saving("place-cards", "cards.txt", from(solving))}
}

// DinnerTask seats a dinner, is amended by two wishes, and validates the last answer.
func DinnerTask(id work.TaskID) *Task {
	task := dinnerTask("pinned")
	task.ID = id
	return task
}

// dinnerTask makes the wishes of a case. It ends by validating the standing answer.
func dinnerTask(name string) *Task {
	mixing := func(words string, edit seating.Edit, condition seating.Condition) wish {
		return wish{words: words, objective: seating.Mixed, amendments: []seating.Amendment{{Edit: edit, Condition: condition}}}
	}
	mixed := wish{words: "let people meet someone new", objective: seating.Mixed}
	pinned := mixing("put 7 and 8 at table 2", seating.Add, pin("pin", 2, 7, 8))
	moved := mixing("move 7 and 8 to table 1", seating.Replace, pin("pin", 1, 7, 8))
	unbound := moved
	unbound.alterRequest = anotherProblem
	wishes := map[string][]wish{
		"mixed":         {mixed},
		"pinned":        {mixed, pinned},
		"moved":         {mixed, pinned, moved},
		"protected":     {mixed, pinned, mixing("move 11 to table 1", seating.Replace, pin("by-the-door", 1, 11))},
		"contradictory": {mixed, pinned, mixing("put 8 at table 3", seating.Add, pin("second-pin", 3, 8))},
		"unbound":       {mixed, pinned, unbound},
	}[name]

	menu := item("menu", fold, work.TypeInteger, work.Literal("courses", work.Integer(3)))
	task := NewTask(mainTask, slices.Insert(seatingItems(dinner()), 0, menu)...)
	var earlier work.InvocationID // the answer that stood before the last wish
	for _, w := range wishes {
		task.Then(func(ctx *sim.Context, t *Task) {
			earlier = t.result(solver).Invocation
			t.amend(ctx, solver, w)
		})
	}
	if name == "moved" {
		task.Then(func(ctx *sim.Context, t *Task) { t.validate(ctx, solver, earlier) })
	}
	return task.Then(func(ctx *sim.Context, t *Task) { t.validate(ctx, solver, "") })
}

func (t *Task) validate(ctx *sim.Context, item work.ItemID, answer work.InvocationID) {
	t.Ask(ctx, work.Change{Way: work.Validation, Item: item, Answer: answer})
}

// result returns an item's result in the latest report, or one that only names the item.
func (t *Task) result(id work.ItemID) work.Result {
	if result := t.Report.Item(id).Result; result != nil {
		return *result
	}
	return work.Result{Provenance: work.Provenance{Task: t.ID, Item: id}}
}
