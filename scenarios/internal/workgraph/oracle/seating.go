package oracle

import (
	"math/bits"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file solves a seating problem again. The kernel's search seats one guest at a
// time; this one fills one table at a time, with sets of guests.

const maxGuests, maxTables, maxConditions, maxAcquaintances = 12, 4, 64, 144

type problem struct {
	Tables        int                      `json:"tables"`
	Seats         int                      `json:"seats"`
	Acquaintances [][2]int                 `json:"acquaintances,omitempty"`
	Objective     string                   `json:"objective"`
	Protected     []trace.SeatingCondition `json:"protected,omitempty"`
	Added         []trace.SeatingCondition `json:"added,omitempty"`
}

type answer struct {
	Best     []int `json:"best,omitempty"`
	Seatings int64 `json:"seatings"`
	Feasible int64 `json:"feasible"`
	Familiar int64 `json:"familiar"`
	Mixed    int64 `json:"mixed"`
}

// A guestSet has guest 1 as its lowest bit.
type guestSet uint

func guestSetOf(guests []int) (c guestSet) {
	for _, guest := range guests {
		c |= 1 << (guest - 1)
	}
	return c
}

func (s guestSet) size() int { return bits.OnesCount(uint(s)) }

func (p *problem) conditions() []trace.SeatingCondition { return slices.Concat(p.Protected, p.Added) }

// flaws names the fields and the conditions that are malformed.
func (p *problem) flaws() (names []string) {
	note := func(name string, flawed bool) {
		if flawed {
			names = append(names, name)
		}
	}
	note("tables", p.Tables < 1 || p.Tables > maxTables)
	note("seats", p.Seats < 1 || p.Seats > maxGuests || p.Tables*p.Seats > maxGuests)
	if names != nil {
		return names
	}
	distinct := func(guests []int, atLeast int) bool {
		return len(guests) >= atLeast && slices.Min(guests) >= 1 && slices.Max(guests) <= p.Tables*p.Seats && guestSetOf(guests).size() == len(guests)
	}
	note("objective", p.Objective != "familiar" && p.Objective != "mixed")
	note("conditions", len(p.Protected)+len(p.Added) > maxConditions)
	note("acquaintances", len(p.Acquaintances) > maxAcquaintances || slices.ContainsFunc(p.Acquaintances, func(pair [2]int) bool { return !distinct(pair[:], 2) }))
	for _, c := range p.conditions() {
		pins := c.Rule == "pin" && distinct(c.Guests, 1) && 1 <= c.Table && c.Table <= p.Tables
		relates := (c.Rule == "together" || c.Rule == "apart") && distinct(c.Guests, 2) && c.Table == 0
		note(c.Name, c.Name == "" || !pins && !relates)
	}
	return names
}

// contradicts reports whether conditions are plainly at odds: those who must share a
// table are too many, are pinned to two tables, or must also sit apart.
func (p *problem) contradicts(conditions []trace.SeatingCondition) bool {
	const guests = guestSet(1<<maxGuests - 1) // the bits above stand for tables
	var parties []guestSet
	for _, c := range conditions {
		if c.Rule == "apart" {
			continue
		}
		party := guestSetOf(c.Guests)
		if c.Rule == "pin" {
			party |= 1 << (maxGuests + c.Table)
		}
		for _, other := range parties {
			if other&party != 0 {
				party |= other
			}
		}
		parties = append(parties, party)
	}
	for _, c := range conditions {
		joins := func(party guestSet) bool { return (party & guestSetOf(c.Guests)).size() > 1 }
		if c.Rule == "apart" && (len(c.Guests) > p.Tables || slices.ContainsFunc(parties, joins)) {
			return true
		}
	}
	return slices.ContainsFunc(parties, func(party guestSet) bool { return (party&guests).size() > p.Seats || (party&^guests).size() > 1 })
}

// fits reports whether some guests can have a table to themselves.
func (p *problem) fits(conditions []trace.SeatingCondition, table int, seated guestSet) bool {
	return seated.size() == p.Seats && !slices.ContainsFunc(conditions, func(c trace.SeatingCondition) bool {
		all := guestSetOf(c.Guests)
		switch here := all & seated; c.Rule {
		case "together":
			return here != 0 && here != all
		case "apart":
			return here.size() > 1
		default:
			return c.Table == table && here != all
		}
	})
}

// brokenBy names the conditions that a seating, which gives each guest's table, does not
// meet. If it does not even fill the tables, it names the seats.
func (p *problem) brokenBy(seating []int) (names []string) {
	tables := make([]guestSet, p.Tables)
	for guest, table := range seating {
		if 1 <= table && table <= p.Tables {
			tables[table-1] |= 1 << guest
		}
	}
	if len(seating) != p.Tables*p.Seats || slices.ContainsFunc(tables, func(seated guestSet) bool { return seated.size() != p.Seats }) {
		return []string{"seats"}
	}
	for _, c := range p.conditions() {
		for i, seated := range tables {
			if !p.fits([]trace.SeatingCondition{c}, i+1, seated) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// met counts the pairs of acquaintances who share a table.
func (p *problem) met(seating []int) (pairs int) {
	for _, pair := range p.Acquaintances {
		if seating[pair[0]-1] == seating[pair[1]-1] {
			pairs++
		}
	}
	return pairs
}

func (p *problem) solve() answer {
	factorial := func(n int) int64 {
		product := int64(1)
		for factor := range int64(n) {
			product *= factor + 1
		}
		return product
	}
	found := answer{Seatings: factorial(p.Tables * p.Seats)}
	for range p.Tables {
		found.Seatings /= factorial(p.Seats)
	}
	conditions, seating := p.conditions(), make([]int, p.Tables*p.Seats)
	var fill func(table int, standing guestSet)
	fill = func(table int, standing guestSet) {
		if standing == 0 {
			p.count(&found, seating)
		}
		for seated := standing; seated != 0; seated = (seated - 1) & standing {
			if !p.fits(conditions, table, seated) {
				continue
			}
			for rest := seated; rest != 0; rest &= rest - 1 {
				seating[bits.TrailingZeros(uint(rest))] = table
			}
			fill(table+1, standing&^seated)
		}
	}
	fill(1, 1<<len(seating)-1)
	return found
}

func (p *problem) count(found *answer, seating []int) {
	found.Feasible++
	met := p.met(seating)
	if met == len(p.Acquaintances) {
		found.Familiar++
	}
	if met == 0 {
		found.Mixed++
	}
	if found.Best != nil {
		gain := met - p.met(found.Best)
		if p.Objective == "mixed" {
			gain = -gain
		}
		if gain < 0 || gain == 0 && slices.Compare(seating, found.Best) > 0 {
			return
		}
	}
	found.Best = slices.Clone(seating)
}
