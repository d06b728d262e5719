package morphsim_test

import (
	"testing"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// pay is a message, and charged an event that the judge reads.
type (
	pay     struct{}
	charged struct{}
)

func (pay) Label() trace.Label    { return trace.Label{What: trace.Request, Op: "pay"} }
func (*charged) Kind() trace.Kind { return "charged" }

type shop struct{ bank sim.ID }

func (s shop) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.Started {
		ctx.Send(s.bank, pay{})
	}
}

// The bank has a bug: it charges for each copy of a request.
type bank struct{}

func (bank) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.Received {
		ctx.Record(&charged{})
	}
}

func payment() *morphsim.Scenario {
	return &morphsim.Scenario{
		Name: "payment", Events: trace.Kinds{new(charged)},
		Build: func(setup *morphsim.Setup) (*sim.World, error) {
			w := setup.NewWorld(sim.Options{Latency: 1, Grace: 1000}, 10)
			w.Add(sim.Spec{Name: "shop", Durable: shop{w.Add(sim.Spec{Name: "bank", Durable: bank{}})}})
			return w, nil
		},
		Surface: func(*morphsim.Setup) faults.Surface {
			return faults.Surface{
				Owners: []trace.Actor{"shop", "bank"}, Ops: []trace.Op{"pay"},
				Actions: []trace.Action{trace.Drop, trace.Duplicate}, Horizon: 100, Timeout: 10,
			}
		},
		Judges: judge.Panel{{
			Invariants: []verdict.Rule{{Name: "charged-once", HoldsWhen: "a payment is charged at most once"}},
			Read: func(run *judge.Run) {
				charges := 0
				for _, event := range run.Events() {
					if _, ok := event.Body.(*charged); ok {
						if charges++; charges > 1 {
							run.Violate("charged-once", "the bank charged twice")
						}
					}
				}
			},
		}},
	}
}

// A scenario is a world and a judge. Check draws faults until the judge objects.
// Here and below, inTest stands for a test function, and prints the gist of its log.
func ExampleCheck() {
	inTest(func(t testing.TB) {
		morphsim.Check(t, payment(), morphsim.Options{})
	})
	// Output:
	// FAIL
	// charged-once is violated: the bank charged twice
}

// Explore makes every run within its bounds, so a pass is a proof for those bounds and no others.
func ExampleExplore() {
	inTest(func(t testing.TB) {
		morphsim.Explore(t, payment(), morphsim.Bounds{Losses: 1}, morphsim.Options{})
	})
	inTest(func(t testing.TB) {
		morphsim.Explore(t, payment(), morphsim.Bounds{Duplicates: 1}, morphsim.Options{})
	})
	// Output:
	// PASS
	// The search is complete. Within these bounds nothing is violated.
	// FAIL
	// charged-once is violated: the bank charged twice
}

// A built-in scenario takes a judge of your own beside the ones that it has.
func ExampleBuiltin() {
	scenario := morphsim.Builtin("rivals")
	scenario.Judges = append(scenario.Judges, morphsim.Judge{
		Invariants: []verdict.Rule{{Name: "no-seal", HoldsWhen: "no operation is sealed"}},
		Read: func(run *judge.Run) {
			for _, event := range run.Events() {
				if _, ok := event.Body.(*trace.Seal); ok {
					run.Violate("no-seal", "an owner sealed an operation")
				}
			}
		},
	})
	inTest(func(t testing.TB) {
		morphsim.Check(t, scenario, morphsim.Options{})
	})
	// Output:
	// FAIL
	// no-seal is violated: an owner sealed an operation
}

// A study that comes with a scenario is named without a path. A false claim fails the test.
func ExampleStudy() {
	scenario := payment()
	scenario.Studies = map[string]string{"duplicated": `
scenario: payment
seeds: 1..3
faults: [{name: twice, rules: [{do: duplicate, op: pay, nth: 1, for: 1}]}]
claims: [{name: safe, sum: violations, equals: 0}]
`}
	inTest(func(t testing.TB) {
		morphsim.Study(t, scenario, "duplicated", morphsim.Options{})
	})
	// Output:
	// FAIL
	// the claim safe is false: sum of violations is 3, not = 0
}
