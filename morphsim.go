// Package morphsim tests a protocol or a controller from an ordinary go test. It
// runs the code in a seeded simulator under faults, judges each run from its trace,
// and shrinks a failure to a short timeline that replays.
//
// There are two ways in. To test a controller of your own in a world that is built
// in, give it to [Check] or [Study] as Options.Controller. To test another protocol
// altogether, write a [Scenario]: a world, and a [Judge] of its traces.
// docs/tutorial.md builds one step by step.
//
// Runs are made on several goroutines, so nothing under test may share state between
// runs. Package cmd/cli gives the same scenarios the whole command line.
package morphsim

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/judge"
)

type (
	// A Scenario is a family of worlds, with all that is needed to judge and tell their runs.
	Scenario = world.Scenario
	// A Setup is everything that one run depends on.
	Setup = world.Setup
	// A Judge declares invariants and metrics, and reads each run's trace for them.
	Judge = judge.Judge
	// A Controller carries out transitions.
	Controller = world.Controller
	// A Policy says when a mission wants a specialist.
	Policy = world.Policy
)

// Builtin returns a new copy of a built-in scenario, to use as it is, or with a judge
// added or an invariant waived. It panics, with the valid names, if there is none.
func Builtin(name string) *Scenario {
	scenario, err := scenarios.Find(name)
	if err != nil {
		panic("morphsim: " + err.Error())
	}
	return scenario
}

// World reads a world file: your own services, and a saga across them. A mistake in it ends the test.
func World(t testing.TB, path string) *Scenario {
	t.Helper()
	scenario, err := saga.Load(path)
	stopAt(t, err)
	return scenario
}

// Func returns a controller that is ordinary code, for a [World]. It is called for each saga, and
// again after each crash, with the saga's own URL and a client that reaches the world's owners.
// Its goroutines, sleeps and deadlines run on virtual time. A cancel ends its context, as does its return.
// Returning nil ends the saga as done, [InDoubt] as in doubt, and any other error as undone.
func Func(t *testing.T, name string, f func(ctx context.Context, url string, client *http.Client) error) Controller {
	return saga.Func(t, name, f)
}

// InDoubt returns the error with which a [Func] hands some keys to a person.
func InDoubt(keys ...string) error { return saga.InDoubt(keys...) }

// Options say what is under test, and how hard. The zero value tests the scenario's last controller.
type Options struct {
	// Controller is your own or, with only a Name, one of the scenario's. So is Policy.
	Controller Controller
	Policy     Policy
	// Others are more controllers of your own, for a Study to compare with.
	Others []Controller

	// Runs and Seed replace 5,000 and 1 in Check and in each search of Assumptions, if they are not 0.
	Runs int
	Seed uint64
	// Independent has Check draw every run at random, with no sweep of single faults and no variation.
	Independent bool
	// Dir is where Check, Assumptions and Explore keep failures, by default testdata/failures/TEST/SCENARIO,
	// and where Study writes its bundle, by default a temporary folder.
	Dir string
}

// catalogue returns what a test adds to what is built in. Its first scenario is the one given, if one is.
func (o *Options) catalogue(t testing.TB, scenario *Scenario) scenarios.Catalogue {
	t.Helper()
	added := scenarios.Catalogue{Program: strings.Join(append(goTest(t), testedPackage()), " ")}
	if scenario != nil {
		added.Scenarios = []*Scenario{scenario}
	}
	if o.Controller.HasCode() {
		added.Controllers = []Controller{o.Controller}
	}
	added.Controllers = append(added.Controllers, o.Others...)
	if o.Policy.Decide != nil {
		added.Policies = []Policy{o.Policy}
	}
	added, err := added.Complete()
	stopAt(t, err)
	return added
}

// goTest returns the command that runs one test or subtest.
func goTest(t testing.TB) []string {
	return []string{"go", "test", "-run", "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"}
}

// testedPackage returns the import path of the package whose test is running.
func testedPackage() string {
	info, known := debug.ReadBuildInfo()
	if !known {
		return "./..."
	}
	return cmp.Or(strings.TrimSuffix(info.Path, ".test"), "./...")
}

func stopAt(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("morphsim: %v", err)
	}
}
