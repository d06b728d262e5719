package seating

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func on(name string, rule Rule, table Table, guests ...Guest) Condition {
	return Condition{Name: name, Rule: rule, Guests: guests, Table: table}
}

func dinner() Problem {
	p := Problem{Tables: 3, Seats: 4, Objective: Familiar}
	for g := Guest(1); g < 12; g += 2 {
		p.Protected = append(p.Protected, on(fmt.Sprint("couple-", g), Together, 0, g, g+1))
	}
	p.Protected = append(p.Protected, on("rivals", Apart, 0, 1, 5), on("door", Pin, 3, 11))
	p.Acquaintances = [][2]Guest{{1, 3}, {5, 7}, {9, 11}}
	return p
}

func solve(t *testing.T, p Problem, objective Objective, amendments ...Amendment) (Problem, Answer) {
	t.Helper()
	p, refusal := p.Amend(objective, amendments)
	require.Nil(t, refusal)
	answer, refusal := p.Solve()
	require.Nil(t, refusal)
	require.Nil(t, p.Check(answer.Best))
	return p, answer
}

func TestTheDinner(t *testing.T) {
	p, answer := solve(t, dinner(), Familiar)
	require.Equal(t, Answer{Best: Seating{1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}, Seatings: 34650, Feasible: 24, Familiar: 2, Mixed: 12}, answer)

	p, pinned := solve(t, p, Mixed, Amendment{Add, on("pin", Pin, 2, 7, 8)})
	require.Equal(t, []int64{10, 5}, []int64{pinned.Feasible, pinned.Mixed})

	p, moved := solve(t, p, Mixed, Amendment{Replace, on("pin", Pin, 1, 7, 8)})
	require.Equal(t, []int64{10, 5}, []int64{moved.Feasible, moved.Mixed})
	require.Equal(t, refuse(Unsatisfied, "pin"), p.Check(pinned.Best))
	require.Equal(t, refuse(Unsatisfied, "seats"), p.Check(moved.Best[1:]))
}

func TestAmendmentsAreRefusedBesideOnesThatPass(t *testing.T) {
	add := func(c Condition) []Amendment { return []Amendment{{Add, c}} }
	many := func(n int) (amendments []Amendment) {
		for i := range n {
			amendments = append(amendments, Amendment{Add, on(fmt.Sprint(i), Apart, 0, 1, 5)})
		}
		return amendments
	}
	pin := on("pin", Pin, 2, 7)
	for _, c := range []struct {
		bad, good []Amendment
		want      *Refusal
	}{
		{many(13), many(12), refuse(TooManyAmendments)},
		{[]Amendment{{Replace, on("door", Pin, 3, 11)}}, add(on("exit", Pin, 3, 11)), refuse(ProtectedTouched, "door")},
		{add(on("door", Pin, 3, 12)), add(on("exit", Pin, 3, 12)), refuse(ProtectedTouched, "door")},
		{[]Amendment{{Add, pin}, {Add, pin}}, []Amendment{{Add, pin}, {Replace, pin}}, refuse(DuplicateName, "pin")},
		{[]Amendment{{Replace, pin}}, add(pin), refuse(UnknownName, "pin")},
		{[]Amendment{{"remove", pin}}, add(pin), refuse(Malformed, "pin")},
		{add(on("x", Pin, 4, 7)), add(on("x", Pin, 3, 7)), refuse(Malformed, "x")},
		{add(on("x", Apart, 0, 1, 13)), add(on("x", Apart, 0, 1, 12)), refuse(Malformed, "x")},
		{add(on("x", Apart, 0, 1, 1)), add(on("x", Apart, 0, 1, 3)), refuse(Malformed, "x")},
		{add(on("x", Together, 0, 2, 6)), add(on("x", Together, 0, 2, 8)), refuse(Contradiction, "couple-1", "couple-5", "rivals", "x")},
		{add(on("x", Pin, 1, 12)), add(on("x", Pin, 3, 12)), refuse(Contradiction, "couple-11", "door", "x")},
		{add(on("x", Pin, 3, 3, 7)), add(on("x", Pin, 2, 3, 7)), refuse(Contradiction, "couple-3", "couple-7", "door", "x")},
		{add(on("x", Apart, 0, 1, 3, 5, 7)), add(on("x", Apart, 0, 1, 3, 5)), refuse(Contradiction, "x")},
	} {
		p := dinner()
		_, refusal := p.Amend(Mixed, c.bad)
		require.Equal(t, c.want, refusal)
		_, refusal = p.Amend(Mixed, c.good)
		require.Nil(t, refusal, "the neighbour of %v", c.want)
		require.Equal(t, dinner(), p)
	}
}

func TestMalformedProblemsAreNotSearched(t *testing.T) {
	for field, spoil := range map[string]func(*Problem){
		"tables":        func(p *Problem) { p.Tables = 0 },
		"seats":         func(p *Problem) { p.Seats = 5 },
		"objective":     func(p *Problem) { p.Objective = "loud" },
		"conditions":    func(p *Problem) { p.Added = make([]Condition, MaxConditions) },
		"acquaintances": func(p *Problem) { p.Acquaintances[0][0] = 0 },
	} {
		p := dinner()
		spoil(&p)
		_, refusal := p.Solve()
		require.Equal(t, refuse(Malformed, field), refusal)
	}
}

// Every seating of six guests is tried, to hold the search and the check for
// contradictions against the plain meaning of the conditions.
func TestAgainstEverySeating(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := Problem{Tables: 3, Seats: 2, Objective: Mixed}
		for i := range rapid.IntRange(0, 4).Draw(t, "conditions") {
			c := on(fmt.Sprint(i), rapid.SampledFrom([]Rule{Together, Apart, Pin}).Draw(t, "rule"), 0)
			c.Guests = rapid.Permutation([]Guest{1, 2, 3, 4, 5, 6}).Draw(t, "guests")[:2]
			if c.Rule == Pin {
				c.Table = Table(rapid.IntRange(1, 3).Draw(t, "table"))
			}
			p.Added = append(p.Added, c)
		}
		var feasible []Seating
		for code := range 729 {
			seating := make(Seating, 6)
			for guest := 5; guest >= 0; guest, code = guest-1, code/3 {
				seating[guest] = Table(code%3 + 1)
			}
			if p.Check(seating) == nil {
				feasible = append(feasible, seating)
			}
		}
		answer, refusal := p.Solve()
		if refusal != nil {
			require.Equal(t, Contradiction, refusal.Reason)
			require.Empty(t, feasible)
			return
		}
		require.Equal(t, []int64{90, int64(len(feasible))}, []int64{answer.Seatings, answer.Feasible})
		if len(feasible) > 0 {
			require.Equal(t, slices.MinFunc(feasible, slices.Compare), answer.Best)
		}
	})
}
