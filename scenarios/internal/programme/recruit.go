package programme

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/sim"
)

var staffScope = kernel.Scope{Tenant: "project", Mission: "staff"}

// recruitment is what the director needs to recruit.
type recruitment struct {
	rivals            int
	head              kernel.Head
	budget, lifecycle *fixture.Owner
	winner            *fixture.Member
}

// bid is one of the proposals that race.
func bid(slot int) job { return job("recruit-" + string(rune('a'+slot))) }

// recruit has several proposals for a specialist race for one head.
func (d *director) recruit(ctx *sim.Context) {
	w := d.current
	for slot := range d.rivals {
		name := bid(slot).name(w.try)
		grant := fixture.Issue(ctx, kernel.Proposal{
			Name: string(name), Proposer: kernel.Principal(name), Scope: staffScope, Expects: d.head.Ref(), Budget: 1, Expires: kernel.Never,
			Plan: []kernel.Effect{d.budget.Effect(kernel.Reserve, 1), d.lifecycle.Effect(kernel.Activate, 1)},
		})
		w.members = append(w.members, d.site.LaunchTransition(ctx, grant, transition.Policy{}))
	}
}

func (d *director) headMoved(ctx *sim.Context, head *kernel.Head) {
	if head.Scope != staffScope {
		return
	}
	d.head = *head
	for _, member := range d.current.members {
		if member.Grants[0].Decision.Proposal != head.Proposal && !member.Ended() {
			member.Notify(ctx, kernel.Signal{Type: kernel.HeadMoved, Epoch: head.Epoch})
		}
	}
}

// employ runs the row's task, for whose length the winner holds its specialist.
// A second winner, which only a broken store allows, retires at once.
func (d *director) employ(ctx *sim.Context, member *fixture.Member) {
	switch w := d.current; {
	case member == d.winner:
	case d.winner != nil && slices.Contains(w.members, d.winner):
		member.Retire(ctx)
	default:
		d.winner = member
		d.start(ctx, workgraph.DinnerTask(work.TaskID(seatingJob.name(w.try))))
	}
}
