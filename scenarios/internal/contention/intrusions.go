package contention

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
)

// This file is what others do unasked, at any time in a searched run: they send a
// hint that is not so, move a head, or write to a transition's journal.

// gossip is a signal that means nothing to a transition.
const gossip kernel.SignalType = "gossip"

// stranger is the proposal in whose name a rival writes.
var stranger = kernel.DigestOf([]byte("stranger"))

// An intruder is the director's part as a rival.
type intruder struct {
	stream sim.Stream
	left   int
}

func newIntruder(stream sim.Stream) intruder {
	if !sim.OneIn(stream, 4) {
		return intruder{}
	}
	return intruder{stream: stream, left: sim.Between(stream, 1, 6)}
}

func (i *intruder) wait(ctx *sim.Context) {
	if i.left > 0 {
		i.left--
		ctx.SetTimer(intrudes, sim.Between(i.stream, 0, round/2))
	}
}

func (d *director) intrude(ctx *sim.Context) {
	if d.calm {
		return
	}
	stream, inARound := d.intruder.stream, d.tenants*d.proposals
	e := &d.entrants[len(d.entrants)-inARound+sim.Between(stream, 0, inARound-1)]
	switch kind := stream.Below(8); {
	case kind == 7:
		d.moveHead(ctx, sim.Pick(stream, d.heads), sim.Pick(stream, []int{1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 9, 17, 66}))
	case e.member == nil || e.member.Ended():
	case kind >= 5 && d.wary:
		d.ask(ctx, &kernel.Request{Op: kernel.Load, Journal: transition.JournalOf(e.config.Grant), Grant: e.config.Grant})
	default:
		hint := kernel.Signal{Type: sim.Pick(stream, []kernel.SignalType{kernel.HeadMoved, kernel.HeadMoved, kernel.HeadMoved, gossip})}
		hint.Epoch = d.heads[0].Epoch + sim.Pick(stream, []kernel.Epoch{1, 1, 0, 2})
		e.member.Notify(ctx, hint)
	}
	d.intruder.wait(ctx)
}

// moveHead sends a chain of swaps, each of which holds if the one before did.
func (d *director) moveHead(ctx *sim.Context, head kernel.Head, epochs int) {
	for range epochs {
		head = kernel.Head{Scope: head.Scope, Epoch: head.Epoch + 1, Parent: head.Digest(), Proposal: stranger}
		d.ask(ctx, &kernel.Request{Op: kernel.Swap, Head: new(head)})
	}
}

// scribble answers a journal that the rival has read with records of its own proposal, under the transition's identities.
// It tries one revision after another, so that it is not always too late.
func (d *director) scribble(ctx *sim.Context, loaded *kernel.Reply) {
	stream, grant := d.intruder.stream, loaded.Request.Grant
	record := &kernel.Record{Type: "note", Proposal: stranger, Data: "{}"}
	if plan := grant.Proposal.Plan; len(plan) > 0 {
		step := sim.Between(stream, 0, len(plan)-1)
		record.Type = sim.Pick(stream, []kernel.RecordType{record.Type, kernel.IntentRecord, kernel.ReceiptRecord, kernel.RefusalRecord})
		record.Verb = sim.Pick(stream, []kernel.Op{plan[step].Verb, plan[step].Undo})
		record.Operation = kernel.Identity(grant.Decision.Proposal, step, record.Verb)
	}
	for i := range sim.Pick(stream, []int{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 20, 130}) {
		d.ask(ctx, &kernel.Request{Op: kernel.Append, Journal: loaded.Request.Journal, Revision: len(loaded.Journal) + i, Record: record})
	}
}

func (d *director) ask(ctx *sim.Context, request *kernel.Request) {
	request.To = kernel.Store
	store, _ := ctx.Lookup(storeName)
	ctx.Send(store, fixture.Request{Request: request})
}
