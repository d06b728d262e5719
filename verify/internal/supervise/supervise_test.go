package supervise_test

import (
	"context"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/internal/supervise"
)

type process func(*sim.Context)

func (p process) Step(ctx *sim.Context, _ *sim.Input) { p(ctx) }

func simulate(ctx context.Context, controller world.Controller, step process) error {
	_, err := supervise.Simulate(ctx, &world.Scenario{
		Controllers: []world.Controller{controller},
		Build: func(*world.Setup) (*sim.World, error) {
			w := sim.New(&trace.Begin{}, sim.Options{})
			w.Add(sim.Spec{Name: "only", Durable: step})
			return w, nil
		},
	}, world.Setup{Controller: controller})
	return err
}

func TestCodeThatDoesNotComeBackIsNamed(t *testing.T) {
	for cause, step := range map[string]process{
		"^boom":            func(*sim.Context) { panic("boom") },
		"nil pointer":      func(*sim.Context) { new(sim.Context).Now() },
		"runtime.Goexit, ": func(*sim.Context) { runtime.Goexit() },
	} {
		var panicked *supervise.Panic
		require.ErrorAs(t, simulate(t.Context(), world.Controller{}, step), &panicked)
		assert.Regexp(t, cause+`.*\((supervise_test|context).go:\d+\)$`, panicked.Cause)
	}
}

func TestAStepThatNeverReturnsIsAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		var hang *supervise.Hang
		require.ErrorAs(t, simulate(t.Context(), world.Controller{}, func(*sim.Context) { <-release }), &hang)
		assert.Regexp(t, `after 10s: it is in .*supervise_test.go:\d+`, hang.Error())
	})
}

func TestSlowStepsAreNoHang(t *testing.T) {
	slow := func(each time.Duration) process {
		return func(ctx *sim.Context) {
			if time.Sleep(each); ctx.Now() < 20 {
				ctx.SetTimer(0, 1)
			}
		}
	}
	synctest.Test(t, func(t *testing.T) {
		assert.NoError(t, simulate(t.Context(), world.Controller{}, slow(9*time.Second)))
		assert.NoError(t, simulate(t.Context(), world.Controller{Name: "program", TimesOut: true}, slow(time.Hour)))
	})
}

func TestAnInterruptionEndsARunAtItsNextStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		steps := 0
		err := simulate(ctx, world.Controller{}, func(ctx *sim.Context) {
			if steps++; steps == 3 {
				interrupt()
			}
			time.Sleep(time.Millisecond)
			ctx.SetTimer(0, 1)
		})
		require.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, 3, steps)
	})
}
