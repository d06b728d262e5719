package runner

import (
	"context"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// An Extension wraps each run of a study, for example to give it a real store.
type Extension struct {
	// Controllers and Policies are names that its workers supply, with their Name, Version and Keeps.
	//
	// Deprecated: Put controllers and policies in Options.Catalogue.
	Controllers, Policies []string
	Name, Version         string
	Keeps                 []trace.Keeping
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

// usedBy reports whether any run of a study needs the extension. One that adds no name serves every run.
func (e Extension) usedBy(s *study.Study) bool {
	names := slices.Concat(e.Controllers, e.Policies)
	return len(names) == 0 || slices.ContainsFunc(names, s.Uses)
}
