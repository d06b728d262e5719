package contention

import (
	_ "embed"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/contention/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/judge"
)

// duel is the paper's trace: two proposals each attach a team, and the first wins the head.
var duel = race{proposals: 2, epochs: 1, tenants: 1, budget: 2, latency: latency, timeout: timeout, plans: [][]kernel.Op{{kernel.Attach}}, scripted: true}

//go:embed supersession.yaml
var supersessionStudy string

// Supersession returns the scenario supersession.
func Supersession() *world.Scenario {
	return &world.Scenario{
		Name: "supersession", Summary: "two teams are active, and one head is accepted",
		Judges: judge.Panel{oracle.Supersession}, Specs: []world.Spec{conformance.Transition(fixture.Kernel())}, Studies: map[string]string{"supersession": supersessionStudy},
		Controllers: controllers(), Pluggable: true,
		Faults: []world.NamedFaults{
			world.NoFaults(),
			{Name: "lost_fence_reply", Summary: "the reply to the loser's fence is lost, and the winner's job runs long", Rules: lostFenceReply},
		},
		Assumptions: world.Assumptions(), Fixtures: fixtures(),
		Caveats: []string{"This is one scripted trace, which no seed varies. The scenario contention and the fault search cover others."},
		Surface: func(*world.Setup) faults.Surface { return duel.surface() },
		Build:   func(setup *world.Setup) (*sim.World, error) { return duel.build(setup), nil },
	}
}

func lostFenceReply(world.Params) []faults.Rule {
	winner, loser, first := trace.Actor(name(0, 0, 0)), trace.Actor(name(0, 0, 1)), faults.Some(faults.Exactly(1))
	return []faults.Rule{
		{Do: trace.Drop, What: trace.Reply, Op: trace.OpFence, To: loser, Nth: first},
		{Do: faults.Prolong, What: faults.Job, To: winner, Nth: first, For: faults.Some(faults.Exactly(int64(5 * timeout)))},
	}
}
