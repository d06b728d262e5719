package planning

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/sim"
)

// This file draws the rarer shapes of a search. With every choice 0, it changes nothing.

// plainRowTime is about how long a row takes that has one check and changes nothing.
const plainRowTime sim.Time = 64

// lengthen now and then puts more rows before those given, up to one more than a plan may have.
// Those of a long plan are plain, and alike in every run, so that their grants cost little.
func lengthen(draws sim.Stream, rows []Row) []Row {
	if !sim.OneIn(draws, 16) {
		return rows
	}
	var first []Row
	plain := func(count int) {
		for i := range count {
			row := Row{Row: plan.Row{Checks: checks[:1], Gate: i%32 == 31}, Finds: []kernel.Address{plan.LiveIndex}, Rulings: Approved}
			first = append(first, row)
		}
	}
	switch size := draws.Below(24); {
	case size < 20:
		first = make([]Row, sim.Between(draws, 1, 6))
		for i := range first {
			first[i].Vary(draws)
			first[i].Gate, first[i].Rulings = sim.OneIn(draws, 2), Approved
		}
	case size < 22:
		plain(sim.Between(draws, 7, 70))
	default:
		plain(plan.MaxRows + sim.Between(draws, 0, 1) - len(rows))
	}
	rows = append(first, rows...)
	for i := range rows {
		rows[i].ID = rowID(i)
	}
	return rows
}

// widen draws what Vary does not: more of everything in a row, and rivals.
func (r *Row) widen(draws sim.Stream) {
	r.FlawedCheck = sim.Between(draws, 0, len(r.Checks)-1)
	if sim.OneIn(draws, 2) {
		r.Hits = sim.Between(draws, 1, 3)
	}
	r.Gate = r.Gate != sim.OneIn(draws, 16)
	if sim.OneIn(draws, 12) {
		for range sim.Between(draws, 1, 3) {
			r.Rivals = append(r.Rivals, sim.Between(draws, 0, rowTime))
		}
	}
	if !sim.OneIn(draws, 8) {
		return
	}
	more := sim.Pick(draws, []int{1, 2, 3, 5, 9, 17})
	switch draws.Below(5) {
	case 0:
		for n := range more {
			r.Checks = append(slices.Clip(r.Checks), plan.Check(fmt.Sprint("check-", n)))
		}
		r.FlawedCheck, r.Flaws = len(r.Checks)-1, append(r.Flaws, sim.Pick(draws, []Flaw{FailedCheck, SkippedCheck}))
	case 1:
		for n := range more {
			r.Writes = append(r.Writes, plan.Store(fmt.Sprintf("%c-store", 'a'+n*3/2)))
		}
	case 2:
		for range more {
			r.Flaws = append(r.Flaws, sim.Between(draws, FailedCheck, DisorderedContent))
		}
	case 3:
		for range more {
			r.Steers = append(r.Steers, Steer{After: sim.Between(draws, 0, rowTime), Ahead: sim.Between(draws, -1, 3), ChangesScope: sim.OneIn(draws, 2)})
		}
	default:
		r.Empties = true
	}
}

// widen draws the rarer shapes of a project whose rows do no work of their own.
func (p *Project) widen(draws sim.Stream) {
	p.plan.MaxHits = sim.Pick(draws, []int{maxHits, maxHits, maxHits, 1, 3, 20})
	p.plan.Base = p.plan.Base[:len(p.plan.Base)-sim.Pick(draws, []int{0, 0, 0, 0, 0, 0, 1, len(p.plan.Base)})]
	p.afresh = sim.OneIn(draws, 8) && len(p.rows) < 8
	if sim.OneIn(draws, 12) {
		row := &p.rows[len(p.rows)-1-sim.Between(draws, 0, min(len(p.rows)-1, 3))]
		row.Intrusion = &Intrusion{After: sim.Between(draws, 0, 2*rowTime/3) * sim.Time(draws.Below(3)), Draws: draws}
	}
}
