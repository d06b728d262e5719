package workgraph

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// This file draws what only a search does: shapes up to the kernel's limits, and one past.

// Searched returns the choices of a search. In any other run each is the plainest.
func Searched(setup *world.Setup) sim.Source {
	if setup.Searching {
		return setup.Choices
	}
	return sim.Choices(nil)
}

// A size is how many items and changes a random task has.
type size struct{ items, changes int }

// randomSize is mostly what the params say. A long run costs as much as many short ones, and is as rare.
func randomSize(setup *world.Setup) size {
	s, drawn := Searched(setup).Stream("work size"), size{int(setup.Params[itemsParam]), int(setup.Params[changesParam])}
	switch {
	case sim.OneIn(s, 1024):
		drawn.items, drawn.changes = work.MaxItems, 1
	case sim.OneIn(s, 96):
		drawn.items = sim.Between(s, drawn.items, max(drawn.items, 70))
	case sim.OneIn(s, 48):
		drawn.changes = sim.Between(s, drawn.changes, mostChanges)
	}
	return drawn
}

// around draws a limit, or one more.
func around(s sim.Stream, limit int) int { return limit + sim.Between(s, 0, 1) }

// idle returns an item that no budget can pay for, and so takes no time.
func idle(id work.ItemID, inputs ...work.Input) work.Item {
	made := item(id, fold, work.TypeInteger, append(inputs, work.Literal("n", work.Integer(1)))...)
	made.Cost = math.MaxInt64
	return made
}

// oddities leave a graph valid, in a way that few graphs are.
var oddities = []edit{
	func(_ sim.Stream, g *work.Graph, at *work.Item) {
		consumer := item("own", fold, work.TypeInteger, from(*at))
		consumer.Inputs[0].From.Task = mainTask
		g.Items = append(g.Items, consumer)
	},
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.After = append(at.After, at.After...) },
	func(_ sim.Stream, _ *work.Graph, at *work.Item) { at.Operation = "unheard-of" },
	func(s sim.Stream, _ *work.Graph, at *work.Item) {
		at.Cost = math.MaxInt64 - sim.Between[int64](s, 0, 1)
	},
	func(_ sim.Stream, g *work.Graph, _ *work.Item) { slices.Reverse(g.Items) },
	func(_ sim.Stream, g *work.Graph, _ *work.Item) {
		g.Items = append(g.Items, work.Item{ID: "bare", Operation: fold, Cost: 1})
	},
	func(s sim.Stream, g *work.Graph, _ *work.Item) { // a second problem, behind an input of its type that holds none
		source := idle("source")
		source.Outputs[0].Type = work.TypeProblem
		problem := work.Literal("problem", work.Encode(work.TypeProblem, randomProblem(s)))
		g.Items = append(g.Items, source, item(secondSolver, solve, work.TypeAnswer, from(source), problem))
	},
	func(s sim.Stream, g *work.Graph, _ *work.Item) {
		problem := work.Literal("problem", work.Encode(work.TypeProblem, randomProblem(s)))
		g.Items = append(g.Items, sim.Pick(s, []work.Item{item(secondSolver, solve, work.TypeAnswer, problem), item(secondSolver, collect, typeText, problem)}))
	},
}

// stretches take one count of a graph to its limit, or one past.
var stretches = []edit{
	func(s sim.Stream, _ *work.Graph, at *work.Item) {
		for n := around(s, work.MaxPorts); len(at.Inputs) < n; {
			at.Inputs = append(at.Inputs, work.Literal(fmt.Sprint("more-", len(at.Inputs)), work.Integer(int64(len(at.Inputs)))))
		}
	},
	func(s sim.Stream, _ *work.Graph, at *work.Item) {
		for n := around(s, work.MaxPorts); len(at.Outputs) < n; {
			at.Outputs = append(at.Outputs, work.Port{Name: fmt.Sprint("more-", len(at.Outputs)), Type: work.TypeInteger})
		}
	},
	func(s sim.Stream, g *work.Graph, at *work.Item) {
		last := item("last", fold, work.TypeInteger, from(*at))
		last.After = slices.Repeat(last.After, around(s, work.MaxPorts))
		g.Items = append(g.Items, last)
	},
	func(s sim.Stream, _ *work.Graph, at *work.Item) {
		at.Uses = slices.Repeat([]work.Use{{Resource: Camera}}, around(s, work.MaxPorts))
	},
	func(s sim.Stream, g *work.Graph, _ *work.Item) {
		for n := around(s, work.MaxItems); len(g.Items) < n; {
			g.Items = append(g.Items, idle(work.ItemID(fmt.Sprint("idle-", len(g.Items)))))
		}
	},
	func(_ sim.Stream, g *work.Graph, _ *work.Item) { g.Items = nil },
}

// longLiteral leaves one item, whose literal is as long as may be, or a byte off. If it runs, its output is a byte longer.
func longLiteral(s sim.Stream, g *work.Graph, _ *work.Item) {
	holder := item("holder", collect, typeText, work.Literal("text", text(strings.Repeat("a", work.MaxValueBytes+sim.Pick(s, []int{0, 1, 0, 1, -1})))))
	if sim.OneIn(s, 2) {
		holder.Cost = math.MaxInt64
	}
	g.Items = []work.Item{holder}
}

func garbledLiteral(_ sim.Stream, g *work.Graph, _ *work.Item) {
	g.Items = append(g.Items, idle("holder", work.Literal("text", text("a\xff"))))
}

// rareEdits mostly returns nil.
func rareEdits(s sim.Stream) []edit {
	switch {
	case sim.OneIn(s, 8):
		return oddities
	case sim.OneIn(s, 40):
		return stretches
	}
	return nil
}

// varyTerms now and then gives a task an odd graph, or limits at the ends of their ranges.
func varyTerms(s sim.Stream, task *Task) {
	if edits := rareEdits(s); edits != nil {
		task.Graph = edited(s, task.Graph, edits)
	}
	switch {
	case sim.OneIn(s, 128):
		task.Graph = edited(s, task.Graph, []edit{garbledLiteral})
	case sim.OneIn(s, 320):
		task.Graph, task.Script = edited(s, task.Graph, []edit{longLiteral}), nil
	case sim.OneIn(s, 16):
		task.Limits.MaxAge = sim.Pick(s, []kernel.Time{0, 1, kernel.Time(timeout), 1 << 40})
	case sim.OneIn(s, 32):
		task.Limits.Budget = sim.Between[int64](s, 0, 3)
	case sim.OneIn(s, 12):
		loseInMidEffect(s, task)
	}
}

// loseInMidEffect has a task begin with an effect, and hear at some step of it that its resource
// is lost, or of a change that only has that resource as its cause.
func loseInMidEffect(s sim.Stream, task *Task) {
	way := sim.Pick(s, []work.Way{work.Continuation, work.Continuation, work.Retention})
	opening := saving("opening", "opening.txt")
	opening.Uses = []work.Use{{Resource: Mirror}}
	task.Graph.Items = slices.Insert(task.Graph.Items, 0, opening)
	task.Script = slices.Insert(task.Script, 0, Cue{After: sim.Between(s, 6*latency, attemptTime), Do: func(ctx *sim.Context, t *Task) {
		t.Ask(ctx, work.Change{Way: way, Cause: observed(ctx, string(Mirror)), Redo: []work.ItemID{opening.ID}})
	}})
}

// wideProblem draws a problem of any shape that there may be, with up to one condition
// and one pair too many. One hidden seating meets all of its conditions, and all but the
// last few guests are pinned, which keeps the search for it short.
func wideProblem(s sim.Stream) seating.Problem {
	const unpinned = 6
	p := seating.Problem{Tables: sim.Between(s, 1, seating.MaxTables), Objective: randomObjective(s)}
	most := seating.MaxGuests / p.Tables
	p.Seats = sim.Pick(s, []int{most, most, 1, sim.Between(s, 1, most)})
	guests, shift := p.Tables*p.Seats, sim.Between(s, 0, p.Tables-1)
	tableOf := func(guest seating.Guest) seating.Table { return seating.Table((int(guest)+shift)%p.Tables + 1) }
	add := func(c seating.Condition) {
		c.Name = fmt.Sprint("protected-", len(p.Protected)+1)
		p.Protected = append(p.Protected, c)
	}
	for guest := seating.Guest(1); int(guest) <= guests-unpinned; guest++ {
		add(pin("", tableOf(guest), guest))
	}
	conditions := sim.Pick(s, []int{0, 0, 0, 8, seating.MaxConditions - 1, around(s, seating.MaxConditions)})
	for len(p.Protected) < conditions {
		switch some := randomGuests(s, p, 2); {
		case len(some) < 2:
			add(pin("", 1, 1))
		case tableOf(some[0]) == tableOf(some[1]):
			add(seating.Condition{Rule: seating.Together, Guests: some})
		default:
			add(seating.Condition{Rule: seating.Apart, Guests: some})
		}
	}
	if len(p.Protected) > 1 && sim.OneIn(s, 2) { // an earlier wish made the last
		last := len(p.Protected) - 1
		p.Protected, p.Added = p.Protected[:last:last], p.Protected[last:]
		p.Added[0].Name = "first"
	}
	for pairs := sim.Pick(s, []int{0, 1, 5, 5, around(s, seating.MaxGuests*seating.MaxGuests)}); guests > 1 && pairs > 0; pairs-- {
		p.Acquaintances = append(p.Acquaintances, [2]seating.Guest(randomGuests(s, p, 2)))
	}
	return p
}

// widenWish now and then gives a wish conditions on any number of guests, or one whose name no problem has room for.
func widenWish(s sim.Stream, p seating.Problem, w *wish) {
	switch {
	case sim.OneIn(s, 6):
		for n := range sim.Between(s, 1, 4) {
			condition := randomCondition(s, p, fmt.Sprint("wide-", n+1))
			condition.Guests = randomGuests(s, p, sim.Pick(s, []int{2, 1, p.Seats, p.Seats + 1, p.Tables, p.Tables + 1}))
			w.amendments = append(w.amendments, seating.Amendment{Edit: seating.Add, Condition: condition})
		}
	case len(w.amendments) == 1 && w.amendments[0].Edit == seating.Add && sim.OneIn(s, 160):
		w.amendments[0].Condition.Name = strings.Repeat("a", work.MaxValueBytes)
	}
}
