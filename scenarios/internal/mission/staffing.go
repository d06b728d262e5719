package mission

import (
	"fmt"
	"strconv"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

var scope = kernel.Scope{Tenant: "tenant-a", Mission: "mission"}

func recruitName(n int) string { return "recruit-" + strconv.Itoa(n) }

// staffing turns a policy's wishes into transitions: one for each recruitment.
type staffing struct {
	site              *fixture.Site
	budget, lifecycle *fixture.Owner
	policy            world.Policy
	static            bool
	twist             twist

	situation    world.Situation
	acting       bool // it is step 2 of a phase
	head         kernel.Head
	recruitments int
	member       *fixture.Member // the latest recruitment
	specialist   kernel.OperationID
}

func (s *staffing) hear(ctx *sim.Context, in *sim.Input) {
	if swapped, ok := in.Message.(fixture.Swapped); ok {
		s.head = *swapped.Head
	}
	member := fixture.Hear(ctx, in)
	switch {
	case member == nil || member != s.member:
		return
	case member.Ended():
		s.situation.Post = world.Vacant
	case member.Status.Stage == kernel.Holding && s.situation.Post == world.Recruiting:
		s.situation.Post, s.specialist = world.Held, member.Status.Resource
	default:
		return
	}
	s.consult(ctx)
}

func (s *staffing) consult(ctx *sim.Context) {
	if s.static || !s.acting {
		return
	}
	wish, err := s.policy.Decide(s.situation)
	switch post := s.situation.Post; {
	case err != nil:
		ctx.Fail(fmt.Errorf("policy %s: %w", s.policy.Name, err))
	case wish == world.Recruit && post == world.Vacant && s.situation.Recruited < s.situation.Phase:
		s.recruit(ctx)
	case wish == world.Dismiss && post == world.Held:
		s.situation.Post = world.Retiring
		s.member.Retire(ctx)
	}
}

func (s *staffing) recruit(ctx *sim.Context) {
	s.recruitments++
	name := recruitName(s.recruitments)
	grant := fixture.Approve(ctx, kernel.Proposal{
		Name: name, Proposer: kernel.Principal(name), Scope: scope, Expects: s.head.Ref(), Budget: 1, Expires: kernel.Never,
		Plan: []kernel.Effect{s.budget.Effect(kernel.Reserve, 1), s.lifecycle.Effect(kernel.Activate, 1)},
	})
	if s.twist.issue != nil {
		s.twist.issue(grant, kernel.Time(ctx.Now()))
	}
	fixture.Publish(ctx, grant)
	s.member = s.site.LaunchTransition(ctx, grant, transition.Policy{})
	s.member.Tamper = s.twist.tamper
	s.situation.Post, s.situation.Recruited = world.Recruiting, s.situation.Phase
}
