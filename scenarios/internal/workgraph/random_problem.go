package workgraph

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/sim"
)

// randomProblem draws a valid problem of four to nine guests.
func randomProblem(s sim.Stream) seating.Problem {
	p := seating.Problem{Tables: sim.Between(s, 2, 3), Seats: sim.Between(s, 2, 3), Objective: randomObjective(s)}
	for range sim.Between(s, 1, 4) {
		p.Acquaintances = append(p.Acquaintances, [2]seating.Guest(randomGuests(s, p, 2)))
	}
	for n := range sim.Between(s, 1, 3) {
		wider := p
		wider.Protected = append(slices.Clip(p.Protected), randomCondition(s, p, fmt.Sprint("protected-", n+1)))
		if wider.Validate() == nil {
			p = wider
		}
	}
	return p
}

func randomObjective(s sim.Stream) seating.Objective {
	return sim.Pick(s, []seating.Objective{seating.Familiar, seating.Mixed})
}

func randomGuests(s sim.Stream, p seating.Problem, count int) []seating.Guest {
	var guests []seating.Guest
	last := seating.Guest(p.Tables * p.Seats)
	for range min(count, int(last)) {
		guest := sim.Between(s, 1, last)
		for slices.Contains(guests, guest) {
			guest = guest%last + 1
		}
		guests = append(guests, guest)
	}
	return guests
}

func randomCondition(s sim.Stream, p seating.Problem, name string) seating.Condition {
	rule := sim.Pick(s, []seating.Rule{seating.Pin, seating.Together, seating.Apart})
	if rule == seating.Pin {
		return pin(name, sim.Between(s, 1, seating.Table(p.Tables)), randomGuests(s, p, sim.Between(s, 1, 2))...)
	}
	return seating.Condition{Name: name, Rule: rule, Guests: randomGuests(s, p, sim.Pick(s, []int{2, 2, 2, 3}))}
}

// randomWish draws advice that is mostly sound. Its few names make it meet earlier additions.
func randomWish(s sim.Stream, p seating.Problem) wish {
	w := wish{words: "a change of mind", objective: randomObjective(s)}
	for range sim.Pick(s, []int{1, 1, 1, 2, 0}) {
		name := sim.Pick(s, []string{"first", "first", "first", "second", "second", "third", "protected-1"})
		edit := sim.Pick(s, []seating.Edit{seating.Add, seating.Add, seating.Replace})
		w.amendments = append(w.amendments, seating.Amendment{Edit: edit, Condition: randomCondition(s, p, name)})
	}
	if !sim.OneIn(s, 5) {
		return w
	}
	switch sim.Between(s, 0, 3) {
	case 0:
		w.alterRequest = anotherRequest
	case 1:
		w.alterRequest = anotherProblem
	case 2:
		w.amendments = append(w.amendments, seating.Amendment{Edit: seating.Add, Condition: pin("stranger", 1, seating.MaxGuests+1)})
	default: // as many amendments as there may be, or one more
		condition := randomCondition(s, p, "many")
		w.amendments = slices.Repeat([]seating.Amendment{{Edit: seating.Replace, Condition: condition}}, seating.MaxAmendments+sim.Between(s, 0, 1))
		w.amendments[0].Edit = seating.Add
	}
	return w
}
