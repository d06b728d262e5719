package runner

import (
	"context"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// WithController lets a study name a controller that is not built in. Code that is
// linked into the caller needs no version, since the build identifies it.
//
// Deprecated: Put the controller in Options.Catalogue.
func WithController(controller world.Controller, version string) Extension {
	return Extension{
		Controllers: []string{controller.Name}, Name: controller.Name, Version: version, Keeps: controller.Keeps,
		Open: amendment(func(_ context.Context, _ study.Run, setup *world.Setup) {
			if setup.Controller.Name == controller.Name {
				setup.Controller = controller
			}
		}).open,
	}
}

// WithPolicy is WithController for a policy.
//
// Deprecated: Put the policy in Options.Catalogue.
func WithPolicy(policy world.Policy, version string) Extension {
	return Extension{
		Policies: []string{policy.Name}, Name: policy.Name, Version: version,
		Open: amendment(func(_ context.Context, _ study.Run, setup *world.Setup) {
			if setup.Policy.Name == policy.Name {
				setup.Policy = policy
			}
		}).open,
	}
}

// observing returns options whose runs report each rule that fires.
func (o Options) observing(fired func(cell, rule int)) Options {
	o.Extensions = append(slices.Clip(o.Extensions), Extension{Open: amendment(func(_ context.Context, run study.Run, setup *world.Setup) {
		if len(setup.Rules) > 0 {
			cell := run.Cell
			setup.Fired = func(rule int) { fired(cell, rule) }
		}
	}).open})
	return o
}

// An amendment is a Worker that only changes each run's setup. Every goroutine shares it.
type amendment func(context.Context, study.Run, *world.Setup)

func (a amendment) open(context.Context) (Worker, error) { return a, nil }

func (a amendment) Close() error { return nil }

func (a amendment) Simulate(ctx context.Context, run study.Run, setup world.Setup, next func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	a(ctx, run, &setup)
	return next(setup)
}
