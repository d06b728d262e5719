package planning

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/sim"
)

// An Intrusion is a stranger's record in the plan's journal, some time after its row is entered.
type Intrusion struct {
	After sim.Time
	Draws sim.Stream
}

func (p *Project) intrude(ctx *sim.Context, script *Intrusion) {
	intruder := &fixture.Intruder{
		Journal: plan.JournalOf(p.plan), After: script.After, Every: 4*latency + 1,
		Forge: func(journal kernel.Journal) *kernel.Record { return p.misfit(script.Draws, journal) },
	}
	intruder.Start(ctx)
}

// misfit draws a record that the planner must pass over, one that cannot be read, or one of a stage
// that has not been reached. It draws none that could be next, since nobody could tell it from the planner's own.
func (p *Project) misfit(draws sim.Stream, journal kernel.Journal) *kernel.Record {
	if journal.First("plan_result") != nil {
		return nil
	}
	record := &kernel.Record{Type: "note", Verb: kernel.Op(oracle.Intrude), Data: "{}"}
	switch early := p.unreached(journal); {
	case sim.OneIn(draws, 4):
		record.Data, record.Type = "{", "plan_"+sim.Pick(draws, []kernel.RecordType{
			"steer", "entry", "finding", "submission", "check", "mismatch", "approval", "exit", "offer", "ruling", "stamp",
		})
	case len(early) > 0 && !sim.OneIn(draws, 4):
		record.Type = "plan_" + sim.Pick(draws, early)
	}
	return record
}

// unreached lists stages whose records cannot come next in a journal.
func (p *Project) unreached(journal kernel.Journal) (stages []kernel.RecordType) {
	var at struct{ entered, querying, submitted, offered bool }
	closed := 0
	for _, record := range journal {
		var stamp plan.Stamp
		switch record.Type {
		case "plan_entry":
			at.entered = true
		case "plan_firing":
			at.querying = true
		case "plan_submission", "plan_mismatch":
			at.querying, at.submitted = false, record.Type == "plan_submission"
		case "plan_offer":
			at.offered = true
		case "plan_stamp":
			stamp, _ = kernel.Decode[plan.Stamp](record.Data)
		default:
		}
		if stamp.Outcome == plan.Promoted || record.Type == "plan_exit" && !p.rows[closed].Gate {
			at.entered, at.submitted, at.offered, closed = false, false, false, closed+1
		}
	}
	switch {
	case closed == len(p.rows):
		return []kernel.RecordType{"entry"}
	case !at.entered:
		return []kernel.RecordType{"submission"}
	}
	if !at.querying {
		stages = append(stages, "finding")
	}
	if !at.submitted {
		stages = append(stages, "approval", "exit")
	}
	if !at.offered {
		stages = append(stages, "ruling", "stamp")
	}
	return stages
}
