package planning

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/sim"
)

// A Row is a row of the plan, with everything that the fixtures will do in it.
type Row struct {
	plan.Row
	// Writes are the stores whose parts the row replaces or adds, and Drops those that it removes.
	Writes, Drops []plan.Store
	// Empties removes every part.
	Empties bool
	// Finds names, for the query at entry and for each mid-query, the first source with a hit.
	// A query with no name here finds nothing anywhere.
	Finds []kernel.Address
	// Hits is how many that source gives. With 0 it is one more than the plan allows.
	Hits   int
	Steers []Steer
	// Flaws spoil the first attempts, one each.
	Flaws []Flaw
	// FlawedCheck is the position of the check that a flaw of checks hits.
	FlawedCheck int
	// Rulings are the two people's, if the row is a gate.
	Rulings Rulings
	// Rivals are the times after the row is entered at which another writer sets out to move the accepted pointer.
	Rivals    []sim.Time
	Intrusion *Intrusion
}

// A Steer is something that the user says, some time after its row is entered.
type Steer struct {
	After sim.Time
	// Ahead is how many rows further on the row is that it names.
	Ahead        int
	ChangesScope bool
}

// A Flaw is what is wrong with one attempt at a row.
type Flaw int

// The flaws.
const (
	sound Flaw = iota
	FailedCheck
	SkippedCheck
	UnstatedTests
	DisorderedContent
)

// Rulings are what the two people decide.
type Rulings struct{ Candidate, Lessons plan.Choice }

// Approved is the one pair of rulings that promotes.
var Approved = Rulings{plan.Approve, plan.Approve}

func (r Rulings) String() string { return fmt.Sprintf("%s-%s", r.Candidate, r.Lessons) }

func allRulings() []Rulings {
	var all []Rulings
	for _, candidate := range plan.Choices() {
		for _, lessons := range plan.Choices() {
			all = append(all, Rulings{candidate, lessons})
		}
	}
	return all
}

func (r *Row) flaw(attempt int) Flaw {
	if attempt < 1 || attempt > len(r.Flaws) {
		return sound
	}
	return r.Flaws[attempt-1]
}

// The live stores, in order of name. All but the last have a part before the first row.
var stores = []plan.Store{"docs", "source", "symbols", "tests"}

var checks = []plan.Check{"build", "test", "lint"}

// patterns are the rows of the fixed plan, which repeats them.
var patterns = []Row{
	{Writes: []plan.Store{"source", "symbols"}, Finds: []kernel.Address{plan.LiveIndex}, Steers: []Steer{{Ahead: 1}}},
	{
		Writes: []plan.Store{"source", "tests"}, Finds: []kernel.Address{"", plan.Canon, plan.Connector},
		Steers: []Steer{{After: timeout, ChangesScope: true}}, Flaws: []Flaw{FailedCheck},
	},
	{Drops: []plan.Store{"symbols"}, Flaws: []Flaw{SkippedCheck, UnstatedTests}},
	{Writes: []plan.Store{"docs"}, Finds: []kernel.Address{plan.LiveIndex}},
}

func rowID(index int) plan.RowID { return plan.RowID(fmt.Sprintf("row-%d", index+1)) }

// FixedRows returns the fixed plan, which ends in a gate with the rulings given. Any earlier gate approves.
func FixedRows(count, gateEvery int, last Rulings) []Row {
	rows := make([]Row, count)
	for i := range rows {
		rows[i] = patterns[i%len(patterns)]
		rows[i].Row = plan.Row{ID: rowID(i), Checks: checks[:2], Gate: (i+1)%gateEvery == 0}
		rows[i].Rulings = Approved
	}
	rows[count-1].Gate, rows[count-1].Rulings = true, last
	return rows
}

// Vary draws all that the fixtures do in a row. Its name, and whether it is a gate, stay.
func (r *Row) Vary(draws sim.Stream) {
	*r = Row{Row: plan.Row{ID: r.ID, Gate: r.Gate, Checks: checks[:sim.Between(draws, 1, len(checks))]}, Rulings: Approved}
	for _, store := range stores {
		switch draws.Below(6) {
		case 3, 4:
			r.Writes = append(r.Writes, store)
		case 5:
			r.Drops = append(r.Drops, store)
		}
	}
	r.Finds = []kernel.Address{sim.Pick(draws, []kernel.Address{plan.LiveIndex, ""})}
	for range 3 { // one more than may fire
		r.Finds = append(r.Finds, sim.Pick(draws, append(plan.Sources(), "", "", "")))
	}
	for range sim.Between(draws, 0, 2) {
		r.Steers = append(r.Steers, Steer{After: sim.Between(draws, 0, rowTime/2), Ahead: sim.Between(draws, 0, 1), ChangesScope: sim.OneIn(draws, 2)})
	}
	for len(r.Flaws) < 2 && sim.OneIn(draws, 4) {
		r.Flaws = append(r.Flaws, sim.Pick(draws, []Flaw{FailedCheck, SkippedCheck, UnstatedTests, DisorderedContent}))
	}
	for _, choice := range []*plan.Choice{&r.Rulings.Candidate, &r.Rulings.Lessons} {
		if sim.OneIn(draws, 5) {
			*choice = sim.Pick(draws, plan.Choices())
		}
	}
}

// mark is the digest of made-up content.
func mark(words ...any) kernel.Digest { return kernel.DigestOf(fmt.Appendln(nil, words...)) }
