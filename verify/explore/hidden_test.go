package explore

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var oneLoss = Bounds{Proposals: 1, Losses: 1}

// refusal returns the error of a search that must have no verdict.
func refusal(t *testing.T, options Options) error {
	t.Helper()
	result, err := Run(t.Context(), options)
	require.Error(t, err)
	assert.False(t, result.Complete)
	assert.Nil(t, result.Counterexample)
	return err
}

func made(machine func(world.Assignment) kernel.Machine) world.Controller {
	controller := mutated(nil)
	controller.New = machine
	return controller
}

// A holder is the kernel with something beside it.
type holder[T any] struct {
	kernel.Machine
	held T
}

func holding[T any](held T) world.Controller {
	return made(func(a world.Assignment) kernel.Machine { return holder[T]{transition.New(a.Config), held} })
}

type stepFunc func(kernel.Input, *kernel.Commands)

func (f stepFunc) Step(in kernel.Input, out *kernel.Commands) { f(in, out) }

func TestStateThatCannotBeReadIsRefused(t *testing.T) {
	next, stop := iter.Pull(func(func(int) bool) {})
	defer stop()
	ring := map[int]any{}
	ring[0] = ring
	for message, controller := range map[string]world.Controller{
		"machine is a explore.stepFunc": made(func(a world.Assignment) kernel.Machine { return stepFunc(transition.New(a.Config).Step) }),
		"held is a func() (int, bool)":  holding(next),
		"held is a chan int":            holding(map[string]chan int{"inputs": make(chan int)}),
		"held is a uintptr":             holding(uintptr(1)),
		"held is nested without end":    holding(ring),
	} {
		err := refusal(t, Options{Bounds: oneLoss, Controller: controller})
		require.ErrorIs(t, err, ErrHiddenState)
		assert.ErrorContains(t, err, message)
	}
	assert.True(t, explore(t, Options{Bounds: Bounds{Proposals: 1}, Controller: holding(0.5)}).Complete)
}

// The variables here are as good as a package's: no machine's fields lead to them.
func TestStateOutsideTheMachineIsRefused(t *testing.T) {
	var outside kernel.Machine
	whole := made(func(a world.Assignment) kernel.Machine {
		outside = transition.New(a.Config)
		return mutant{step: func(_ kernel.Machine, in kernel.Input, out *kernel.Commands) { outside.Step(in, out) }}
	})
	require.ErrorIs(t, refusal(t, Options{Bounds: oneLoss, Controller: whole}), ErrHiddenState)

	// Each step of this one is the kernel's when it is first run.
	timeouts := 0
	counting := made(func(a world.Assignment) kernel.Machine {
		timeouts = 0
		return mutant{transition.New(a.Config), func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
			if m.Step(in, out); in.Kind == kernel.TimedOut {
				if timeouts++; timeouts == 2 {
					out.Requests = nil
				}
			}
		}}
	})
	require.ErrorIs(t, refusal(t, Options{Bounds: oneLoss, Controller: counting}), ErrHiddenState)
}

func TestMachineThatDependsOnItsIncarnationIsExplored(t *testing.T) {
	tires := made(func(a world.Assignment) kernel.Machine {
		if a.Incarnation == 2 {
			return idler{}
		}
		return transition.New(a.Config)
	})
	assert.Equal(t, verdict.EventuallyClosed, violation(t, Options{Bounds: Bounds{Proposals: 1, Crashes: 2}, Controller: tires}).Invariant)
}

type session struct {
	open     *int  `sim:"-"`
	closing  error `sim:"-"`
	counts   bool
	machines int
}

func (s *session) New(a world.Assignment) kernel.Machine {
	if s.counts {
		s.machines++
	}
	return transition.New(a.Config)
}

func (s *session) Close() error {
	*s.open--
	return s.closing
}

func TestControllerWithSessionsHasOneForEachWorld(t *testing.T) {
	open := 0
	opening := func(like session) Options {
		controller := made(nil)
		controller.Open = func() (world.Session, error) {
			open, like.open = open+1, &open
			return new(like), nil
		}
		return Options{Bounds: Bounds{Proposals: 1}, Controller: controller}
	}
	result := explore(t, opening(session{}))
	assert.True(t, result.Complete)
	assert.Equal(t, explore(t, Options{Bounds: result.Bounds}).States, result.States)

	assert.ErrorContains(t, refusal(t, opening(session{closing: errors.New("broken pipe")})), "broken pipe")
	counting := opening(session{counts: true})
	counting.Bounds.Crashes = 1
	assert.ErrorContains(t, refusal(t, counting), "its session, a *explore.session, changes")
	assert.Zero(t, open)

	counting.Controller.Open = func() (world.Session, error) { return nil, errors.New("no such program") }
	assert.ErrorContains(t, refusal(t, counting), "no such program")
}

func TestControllerNeedsANameAndMachines(t *testing.T) {
	for _, controller := range []world.Controller{{Name: "mine"}, {New: holding(0).New}} {
		_, err := Run(t.Context(), Options{Bounds: oneLoss, Controller: controller})
		assert.ErrorContains(t, err, "needs a Name, and either New or Open")
	}
}

// atTimeout returns the kernel, with something done at its first timeout.
func atTimeout(do func()) world.Controller {
	return mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if in.Kind == kernel.TimedOut {
			do()
		}
		m.Step(in, out)
	})
}

func TestGoexitIsNoPass(t *testing.T) {
	require.ErrorIs(t, refusal(t, Options{Bounds: oneLoss, Controller: atTimeout(runtime.Goexit)}), errGoexit)
}

func TestStepThatNeverReturnsIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := Run(ctx, Options{Bounds: oneLoss, Controller: atTimeout(func() {
		cancel()
		<-t.Context().Done()
	})})
	require.ErrorIs(t, err, context.Canceled)
	assert.False(t, result.Complete)
}

type idler struct{}

func (idler) Step(kernel.Input, *kernel.Commands) {}

func TestSearchOfNothingIsNoPass(t *testing.T) {
	idle := made(func(world.Assignment) kernel.Machine { return idler{} })
	assert.Equal(t, verdict.EventuallyClosed, violation(t, Options{Bounds: Paper(), Controller: idle}).Invariant)
	require.ErrorIs(t, refusal(t, Options{Bounds: Paper(), Controller: idle, Break: world.Fences}), errNothingExplored)

	stalls := mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if in.Reply == nil || in.Reply.Request.Op != kernel.Reserve && in.Reply.Request.Op != kernel.Reconcile {
			m.Step(in, out)
		}
	})
	require.ErrorIs(t, refusal(t, Options{Bounds: oneLoss, Controller: stalls, Break: world.Fences}), errNothingExplored)
}
