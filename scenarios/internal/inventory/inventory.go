// Package inventory is the world of the scenario inventory: an operator makes a claim
// about a directory, and three roles measure it with one tool.
package inventory

import (
	_ "embed"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
)

const (
	latency sim.Time = 2
	timeout sim.Time = 20
	horizon sim.Time = 192
)

const (
	operatorName trace.Actor = "operator"
	claimName    trace.Actor = "claim"
	rightfulName trace.Actor = "rightful-claim"
)

// Fixtures says what stands in for something real around a surveyor.
const Fixtures = "The file system is simulated and the operator is scripted. The walk is the one that morphsim inventory runs on a real directory."

//go:embed inventory.yaml
var inventoryStudy string

// Scenario returns the scenario inventory.
func Scenario() *world.Scenario {
	once := func(rule faults.Rule, nth int64) func(world.Params) []faults.Rule {
		rule.Op, rule.Nth = trace.Op(inventory.Survey), faults.Some(faults.Exactly(nth))
		return func(world.Params) []faults.Rule { return []faults.Rule{rule} }
	}
	return &world.Scenario{
		Name: "inventory", Summary: "a claim about a directory is admitted only on a complete measurement",
		Events: Events, Sentences: []story.Teller{Tell}, Judges: judge.Panel{oracle.Judge}, Studies: map[string]string{"inventory": inventoryStudy},
		Controllers: []world.Controller{fixture.Kernel()}, Cases: cases,
		Faults: []world.NamedFaults{
			world.NoFaults(),
			{Name: "lost_receipt", Summary: "the reply to the second measurement is lost", Rules: once(faults.Rule{Do: trace.Drop, What: trace.Reply}, 2)},
			{Name: "crash", Summary: "the coordinator crashes as the second measurement comes back", Rules: once(faults.Rule{Do: trace.Crash, What: trace.Reply}, 2)},
			{
				Name: "unreadable", Summary: "the file system fails once in every walk",
				Rules: once(faults.Rule{Do: faults.Error, What: trace.Request, For: faults.Some(faults.Exactly(int64(horizon)))}, 1),
			},
			{Name: "changing", Summary: "a path is removed or replaced in the middle of the last walk", Rules: once(faults.Rule{Do: faults.Edit}, 3)},
		},
		Assumptions: []world.Assumption{world.OwnerChecks, world.ClockBound, world.Deduplication, world.DurableJournal},
		Fixtures:    []string{Fixtures},
		Caveats:     []string{"A walk is no snapshot: a complete one can miss a change to a path that it has already passed."},
		Surface:     surface, Build: build,
	}
}

func surface(*world.Setup) faults.Surface {
	s := faults.Surface{
		Coordinators: []trace.Actor{claimName}, Owners: []trace.Actor{trace.Actor(kernel.Store), trace.Actor(SurveyorName)}, Others: []trace.Actor{operatorName},
		Ops:     []trace.Op{trace.OpLoad, trace.OpAppend, trace.OpReconcile, trace.Op(inventory.Survey)},
		Actions: append(faults.Common(), faults.Error, faults.Edit), Horizon: horizon, Timeout: timeout,
	}
	s.AddBends(bendPoints()...)
	return s
}

func build(setup *world.Setup) (*sim.World, error) {
	name, err := world.Find("case", setup.Case, cases, func(name string) string { return name })
	if err != nil {
		return nil, err
	}
	o := &operator{draws: sim.Choices{}.Stream("")}
	if setup.Searching {
		o.Case = Random(setup.Choices.Stream("matter"))
		o.widen(setup.Choices.Stream("inventory shapes"))
		o.draws = setup.Choices.Stream("inventory rivals")
	} else {
		o.Case = caseOf(name)
	}
	site := fixture.NewSite(setup, fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: timeout})
	o.surveyor = AddSurveyor(site, o.Case, setup)
	site.Direct(operatorName, o)
	return site.World, nil
}
