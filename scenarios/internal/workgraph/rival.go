package workgraph

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// RivalName is the name of a world's one Rival.
const RivalName trace.Actor = "rival"

// A Rival is a stranger who appends one record to the journal of a task.
type Rival struct {
	// After is how long after the task's start it first tries.
	After sim.Time
	// Forge returns the record, or nil to try again later. The journal has begun and not ended.
	Forge func(kernel.Journal) *kernel.Record
}

// Start sets the rival on a task, which may then halt.
func (r *Rival) Start(ctx *sim.Context, task work.TaskID, member *fixture.Member) {
	member.MayHalt = true
	ctx.Spawn(sim.Spec{Name: RivalName, Durable: &fixture.Intruder{
		Journal: work.JournalOf(task), After: r.After, Every: 4*latency + 1,
		Forge: func(journal kernel.Journal) *kernel.Record {
			if len(journal) == 0 || journal[len(journal)-1].Type == work.EndRecord {
				return nil
			}
			return r.Forge(journal)
		},
	}})
}

var taskRecords = []kernel.RecordType{
	work.RevisionRecord, work.VerdictRecord, work.InvocationRecord, work.ApprovalRecord, work.ResultRecord,
	work.FailureRecord, work.NeedRecord, work.InstallRecord, work.EndRecord,
}

// randomRecord draws a record that a task must pass over, or one that cannot come next in
// its journal. A record that could is never drawn, since no task can tell it from its own.
func randomRecord(s sim.Stream, journal kernel.Journal) *kernel.Record {
	last := journal[len(journal)-1]
	var invocation work.Invocation // the latest
	var earlier []*kernel.Record   // approvals and results
	for _, record := range journal {
		switch record.Type {
		case work.InvocationRecord:
			invocation, _ = kernel.Decode[work.Invocation](record.Data)
		case work.ApprovalRecord, work.ResultRecord:
			earlier = append(earlier, record)
		default:
		}
	}
	result := work.Result{Provenance: work.Provenance{Invocation: invocation.ID, Item: invocation.Item}}
	for _, port := range invocation.Outputs {
		result.Outputs = append(result.Outputs, work.Value{Type: port.Type})
	}
	misfits := []*kernel.Record{
		{Type: "note", Data: cmp.Or(last.Data, "{}")},
		{Type: sim.Pick(s, taskRecords), Data: "{"},
		recordOf(work.RevisionRecord, work.Revision{Format: work.Format + sim.Pick(s, []int{1, -1})}),
		recordOf(work.InvocationRecord, work.Invocation{Item: "stranger"}),
	}
	switch last.Type {
	case work.InvocationRecord:
		another, longer := result, result
		another.Invocation += "0"
		longer.Outputs = append(slices.Clip(result.Outputs), work.Integer(0))
		grant := kernel.Grant{Proposal: kernel.Proposal{Plan: make([]kernel.Effect, 2*s.Below(2))}}
		misfits = append(misfits, new(*last), recordOf(work.ResultRecord, another), recordOf(work.ResultRecord, longer), recordOf(work.ApprovalRecord, grant))
	case work.ResultRecord, work.FailureRecord:
		misfits = append(misfits, recordOf(work.ResultRecord, result))
		if earlier != nil {
			misfits = append(misfits, new(*sim.Pick(s, earlier)))
		}
	default:
	}
	return sim.Pick(s, misfits)
}

func recordOf[T any](recordType kernel.RecordType, data T) *kernel.Record {
	return &kernel.Record{Type: recordType, Data: kernel.Encode(data)}
}
