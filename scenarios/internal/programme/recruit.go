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

// staff is what the foreman needs to recruit.
type staff struct {
	rivals            int
	head              kernel.Head
	budget, lifecycle *fixture.Owner
	winner            *fixture.Member
}

// bid is one of the proposals that race.
func bid(slot int) job { return job("recruit-" + string(rune('a'+slot))) }

// recruit has several proposals for a specialist race for one head.
func (f *foreman) recruit(ctx *sim.Context) {
	e := f.current
	for slot := range f.rivals {
		name := bid(slot).name(e.try)
		grant := fixture.Issue(ctx, kernel.Proposal{
			Name: string(name), Proposer: kernel.Principal(name), Scope: staffScope, Expects: f.head.Ref(), Budget: 1, Expires: kernel.Never,
			Plan: []kernel.Effect{f.budget.Effect(kernel.Reserve, 1), f.lifecycle.Effect(kernel.Activate, 1)},
		})
		e.members = append(e.members, f.site.LaunchTransition(ctx, grant, transition.Policy{}))
	}
}

func (f *foreman) headMoved(ctx *sim.Context, head *kernel.Head) {
	if head.Scope != staffScope {
		return
	}
	f.head = *head
	for _, member := range f.current.members {
		if member.Grants[0].Decision.Proposal != head.Proposal && !member.Ended() {
			member.Notify(ctx, kernel.Signal{Type: kernel.HeadMoved, Epoch: head.Epoch})
		}
	}
}

// employ runs the row's task, for whose length the winner holds its specialist.
// A second winner, which only a broken store allows, retires at once.
func (f *foreman) employ(ctx *sim.Context, member *fixture.Member) {
	switch e := f.current; {
	case member == f.winner:
	case f.winner != nil && slices.Contains(e.members, f.winner):
		member.Retire(ctx)
	default:
		f.winner = member
		f.start(ctx, workgraph.DinnerTask(work.TaskID(seatingJob.name(e.try))))
	}
}
