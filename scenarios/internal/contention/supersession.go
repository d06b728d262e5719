package contention

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// duel is the paper's trace: two proposals each attach a team, and the first wins the head.
var duel = race{proposals: 2, epochs: 1, tenants: 1, budget: 2, plans: [][]kernel.Op{{kernel.Attach}}, scripted: true}

// Supersession returns the scenario supersession.
func Supersession() *world.Scenario {
	return &world.Scenario{
		Name: "supersession", Summary: "two teams are active, and one head is accepted",
		Controllers: controllers(), Pluggable: true,
		Faults: []world.NamedFaults{
			world.NoFaults(),
			{Name: "lost_fence_reply", Summary: "the reply to the loser's fence is lost, and the winner's job runs long", Rules: lostFenceReply},
		},
		Assumptions: world.Assumptions(), Fixtures: fixtures(),
		Caveats: []string{"This is one scripted trace, which no seed varies. The scenario contention and the fault search cover others."},
		Surface: func(*world.Setup) faults.Surface { return duel.surface() },
		Build:   func(setup *world.Setup) (*sim.World, error) { return duel.build("supersession", setup), nil },
	}
}

func lostFenceReply(world.Params) []faults.Rule {
	winner, loser, first := trace.Actor(name(0, 0, 0)), trace.Actor(name(0, 0, 1)), faults.Some(faults.Exactly(1))
	return []faults.Rule{
		{Do: trace.Drop, What: trace.Reply, Op: trace.OpFence, To: loser, Nth: first},
		{Do: faults.Prolong, What: faults.Job, To: winner, Nth: first, For: faults.Some(faults.Exactly(int64(5 * timeout)))},
	}
}
