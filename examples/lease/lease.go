// Package lease is a scenario in a module of its own: clients take turns at a lease, and
// write to a storage under it. docs/tutorial.md builds it step by step.
package lease

import (
	_ "embed"
	"fmt"

	"example.com/lease/rules"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
)

//go:embed lease.yaml
var study string

const clients world.ParamName = "clients"

// Scenario returns the lease.
func Scenario() *world.Scenario {
	return &world.Scenario{
		Name: "lease", Summary: "clients take turns at a lease, and write under it",
		Controllers: []world.Controller{
			{Name: "trusting", Summary: "takes it that its lease outlasts its write"},
			{Name: "fencing", Summary: "has the storage check its token"},
		},
		Params: []world.Param{{
			Name: clients, Summary: "clients that want the lease",
			Range: faults.Span{From: 1, To: 8}, Search: faults.Span{From: 2, To: 4}, Default: world.Constant(2),
		}},
		Faults:      []world.NamedFaults{{Name: "slow", Summary: "half of the writes are delayed", Rules: slow}},
		Assumptions: []world.Assumption{rules.Exclusive},
		Build:       build, Surface: surface,
		Events:    trace.Kinds{new(rules.Granted), new(rules.Expired), new(rules.Written)},
		Sentences: []story.Teller{tell},
		Judges:    judge.Panel{rules.Judge},
		Specs:     []world.Spec{mapping.Spec()},
		Studies:   map[string]string{"lease": study},
	}
}

func build(setup *world.Setup) (*sim.World, error) {
	w := setup.NewWorld(sim.Options{Latency: 2, Grace: 100 * term}, term)
	first := client{
		lock:    w.Add(sim.Spec{Name: "lock", Durable: &lock{exclusive: setup.Break != rules.Exclusive}}),
		storage: w.Add(sim.Spec{Name: "storage", Durable: &storage{}}),
		fences:  setup.Controller.Name == "fencing",
	}
	for _, name := range surface(setup).Coordinators {
		w.Add(sim.Spec{Name: name, Boot: func(int) sim.Process { return new(first) }})
	}
	return w, nil
}

func surface(setup *world.Setup) faults.Surface {
	s := faults.Surface{
		Owners: []trace.Actor{"lock", "storage"}, Ops: []trace.Op{"acquire", "write"}, Horizon: horizon, Timeout: term,
		Actions: []trace.Action{trace.Drop, trace.Delay, trace.Duplicate, trace.Crash, trace.Pause},
	}
	for i := range setup.Params[clients] {
		s.Coordinators = append(s.Coordinators, trace.Actor(fmt.Sprint("client-", i+1)))
	}
	return s
}

func slow(world.Params) []faults.Rule {
	return []faults.Rule{{
		Do: trace.Delay, Op: "write", Probability: faults.Some(faults.Certain / 2), For: faults.Some(faults.Span{From: 1, To: int64(3 * term)}),
	}}
}

func tell(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *rules.Granted:
		return story.Say("grants the lease to %s, with token %d", body.Client, body.Token), true
	case *rules.Expired:
		return story.Say("lets the lease expire"), true
	case *rules.Written:
		if body.Accepted {
			return story.Say("accepts a write under token %d", body.Token), true
		}
		return story.Say("refuses a write under token %d", body.Token), true
	}
	return story.Sentence{}, false
}
