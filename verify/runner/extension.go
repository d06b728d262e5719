package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle"
)

// An Extension brings something from outside into runs: a store, a controller
// or a policy. Only the caller supplies one. A study or a bundle can name a
// controller, but can never start a program.
type Extension struct {
	// Controllers and Policies are the names that it adds to the catalogue.
	Controllers, Policies []string
	// A Version that is not empty is recorded under Name in the provenance, and
	// compared by resuming, merging and verifying. Neither may hold a secret.
	Name, Version string
	// Keeps lists the records that its controllers journal.
	Keeps []trace.Keeping
	// Open is called once for each goroutine that makes runs.
	Open func(context.Context) (Worker, error)
}

// A Worker is one goroutine's instance of an extension.
type Worker interface {
	// Simulate wraps every run. It adds what it has to the setup, if the run is
	// one of its own, and calls next. An error stops the study.
	Simulate(ctx context.Context, run study.Run, setup world.Setup, next func(world.Setup) (trace.Trace, error)) (trace.Trace, error)
	Close() error
}

// Catalogue returns what a study may name: the registered scenarios, the
// oracle's metrics, and the extensions' controllers and policies.
func Catalogue(extensions ...Extension) study.Catalogue {
	c := study.Catalogue{Scenarios: scenarios.All(), Metrics: metricsOf}
	for _, e := range extensions {
		c.Controllers = append(c.Controllers, e.Controllers...)
		c.Policies = append(c.Policies, e.Policies...)
	}
	return c
}

// usedBy reports whether any run of a study needs the extension. One that adds no name serves every run.
func (e Extension) usedBy(s *study.Study) bool {
	names := slices.Concat(e.Controllers, e.Policies)
	return len(names) == 0 || slices.ContainsFunc(names, s.Uses)
}

func (e Extension) serves(run study.Run) bool {
	names := slices.Concat(e.Controllers, e.Policies)
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(run.Coordinates, name) })
}

func (o Options) maker(s *study.Study) (bundle.Maker, error) {
	build, err := bundle.ThisBuild()
	maker := bundle.Maker{Build: build, Programs: map[string]string{}}
	for _, e := range o.Extensions {
		if e.Version != "" && e.usedBy(s) {
			maker.Programs[e.Name] = e.Version
		}
		skipped, err := oracle.Skipped(s.Scenario.Name, e.Keeps)
		if err != nil {
			return maker, err
		}
		for _, name := range e.Controllers {
			if len(skipped) > 0 && slices.Contains(s.Axes[0].Values, name) { // the first axis is the controller
				maker.Skipped = append(maker.Skipped, bundle.Skipping{Controller: name, Invariants: skipped})
			}
		}
	}
	slices.SortFunc(maker.Skipped, func(a, b bundle.Skipping) int { return cmp.Compare(a.Controller, b.Controller) })
	return maker, err
}
