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

	journal kernel.JournalID
	tries   int
	sent    []*kernel.Record
}

const rivalTries = 6

// Start sets the rival on a task, which may then halt.
func (r *Rival) Start(ctx *sim.Context, task work.TaskID, member *fixture.Member) {
	r.journal, member.MayHalt = work.JournalOf(task), true
	ctx.Spawn(sim.Spec{Name: RivalName, Durable: r})
}

// Step implements sim.Process.
func (r *Rival) Step(ctx *sim.Context, in *sim.Input) {
	store, _ := ctx.Lookup(trace.Actor(kernel.Store))
	switch reply, replied := in.Message.(fixture.Reply); {
	case in.Kind == sim.Started:
		ctx.SetTimer(0, r.After)
	case in.Kind == sim.TimedOut && r.tries < rivalTries:
		r.tries++
		ctx.Send(store, fixture.Request{Request: &kernel.Request{To: kernel.Store, Op: kernel.Load, Journal: r.journal}})
		ctx.SetTimer(0, 4*latency+1)
	case replied && reply.Request.Op == kernel.Append && reply.Outcome == kernel.Applied:
		ctx.CancelTimer(0)
	case replied && len(reply.Journal) > 0 && reply.Journal[len(reply.Journal)-1].Type != work.EndRecord:
		if slices.ContainsFunc(reply.Journal, func(record *kernel.Record) bool { return slices.Contains(r.sent, record) }) {
			return // the answer to its append was lost
		}
		if record := r.Forge(reply.Journal); record != nil {
			r.sent = append(r.sent, record)
			ctx.Send(store, fixture.Request{Request: &kernel.Request{
				To: kernel.Store, Op: kernel.Append, Journal: r.journal, Revision: len(reply.Journal), Record: record,
			}})
		}
	}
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
