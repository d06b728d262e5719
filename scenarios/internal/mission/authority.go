package mission

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/mission/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/judge"
)

// A twist is one case of the authority matrix. It changes the grant or the
// request, and no owner is told of it.
type twist struct {
	name   string
	issue  func(grant *kernel.Grant, now kernel.Time)
	tamper func(*kernel.Request) *kernel.Request
	denied bool
	rules  func(world.Params) []faults.Rule
}

var proposerKey = sync.OnceValue(func() *fixture.Signer { return fixture.NewSigner(kernel.Principal(recruitName(1))) })

var twists = []twist{
	{name: "nominal"},
	{name: "decision_expired", issue: func(grant *kernel.Grant, now kernel.Time) {
		grant.Decision.Expires = now
		fixture.Board.SignGrant(grant)
	}},
	{name: "mandate_expired", issue: func(grant *kernel.Grant, now kernel.Time) {
		grant.Mandate.Expires = now
		fixture.Board.SignGrant(grant)
	}},
	{name: "plan_substituted", tamper: onActivation(func(request *kernel.Request) {
		other := *request.Grant
		other.Proposal.Plan = slices.Clone(other.Proposal.Plan)
		other.Proposal.Plan[request.Step].Units++
		request.Grant = &other
	})},
	{name: "scope_escalated", tamper: onActivation(func(request *kernel.Request) { request.Scope.Tenant = "tenant-b" })},
	{name: "self_issued", issue: func(grant *kernel.Grant, _ kernel.Time) { proposerKey().SignGrant(grant) }},
	{name: "owner_denied", denied: true},
	{name: "lost_ack", rules: lostAck},
	{name: "reconciliation_outage", rules: outage},
}

func onActivation(alter func(*kernel.Request)) func(*kernel.Request) *kernel.Request {
	return func(request *kernel.Request) *kernel.Request {
		if request.Op != kernel.Activate {
			return request
		}
		altered := *request
		alter(&altered)
		return &altered
	}
}

//go:embed authority.yaml
var authorityStudy string

// Authority returns the scenario authority: a mission under burst, whose
// recruitment has one thing wrong with it.
func Authority() *world.Scenario {
	s := Scenario()
	s.Name, s.Summary = "authority", "a recruitment whose grant or request is flawed in one way"
	s.Judges, s.Specs, s.Studies = judge.Panel{oracle.Authority}, nil, map[string]string{"authority": authorityStudy}
	s.Demands, s.Policies, s.Assumptions, s.Faults = nil, nil, nil, []world.NamedFaults{world.NoFaults()}
	for _, twist := range twists {
		s.Cases = append(s.Cases, twist.name)
	}
	s.Caveats = []string{"Each case is one scripted flaw. Nothing here estimates the probability of an attack."}
	s.Build = buildAuthority
	return s
}

func buildAuthority(setup *world.Setup) (*sim.World, error) {
	twist, err := world.Find("case", setup.Case, twists, func(t twist) string { return t.name })
	if err != nil {
		return nil, err
	}
	mission := *setup
	mission.Demand, mission.Policy = burst(), policies()[0]
	// A search brings its own faults, and its saved failures must list every one.
	if twist.rules != nil && !setup.Searching {
		mission.Rules = slices.Concat(setup.Rules, twist.rules(setup.Params))
	}
	return build(&mission, twist), nil
}
