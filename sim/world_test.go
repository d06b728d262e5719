package sim_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

type process func(*sim.Context, *sim.Input)

func (p process) Step(ctx *sim.Context, in *sim.Input) { p(ctx, in) }

type note trace.Op

func (n note) Label() trace.Label { return trace.Label{What: trace.Request, Op: trace.Op(n)} }

func newWorld(options sim.Options) *sim.World {
	return sim.New(&trace.Begin{Format: trace.Format}, options)
}

// The model is a list: setting a timer again replaces it, and a stable sort orders the rest.
func TestTimersFireByTimeAndThenInTheOrderSet(t *testing.T) {
	type setting struct {
		id     sim.TimerID
		after  sim.Time
		cancel bool
	}
	rapid.Check(t, func(t *rapid.T) {
		settings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) setting {
			return setting{
				id:     rapid.Map(rapid.Int32Range(0, 60), func(n int32) sim.TimerID { return sim.TimerID(n) }).Draw(t, "id"),
				after:  sim.Time(rapid.IntRange(0, 9).Draw(t, "after")),
				cancel: rapid.IntRange(0, 5).Draw(t, "cancel") == 5,
			}
		}), 1, 200).Draw(t, "settings")
		want, got := []setting{}, []setting{}
		for _, s := range settings {
			want = slices.DeleteFunc(want, func(w setting) bool { return w.id == s.id })
			if !s.cancel {
				want = append(want, s)
			}
		}
		slices.SortStableFunc(want, func(a, b setting) int { return int(a.after - b.after) })

		w := newWorld(sim.Options{})
		w.Add(sim.Spec{Name: "clock", Durable: process(func(ctx *sim.Context, in *sim.Input) {
			if in.Kind == sim.TimedOut {
				got = append(got, setting{id: in.Timer, after: ctx.Now()})
			}
			for _, s := range settings {
				if in.Kind == sim.Started && s.cancel {
					ctx.CancelTimer(s.id)
				} else if in.Kind == sim.Started {
					ctx.SetTimer(s.id, s.after)
				}
			}
		})})
		_, err := w.Run()
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

// crowd runs 64 actors which all act at the same moments, and pass messages on at random.
func crowd(t *testing.T, seed sim.Seed) trace.Trace {
	const actors = 64
	w := newWorld(sim.Options{Latency: 1})
	for i := range actors {
		name := fmt.Sprint("actor-", i)
		choices := seed.Stream(name)
		w.Add(sim.Spec{Name: trace.Actor(name), Durable: process(func(ctx *sim.Context, in *sim.Input) {
			if in.Kind == sim.Started {
				ctx.SetTimer(0, 1)
				ctx.SetTimer(1, 1)
			} else if in.Kind != sim.Finished && ctx.Now() < 10 {
				ctx.Send(sim.ID(choices.Below(actors)), note(name))
			}
		})})
	}
	run, err := w.Run()
	require.NoError(t, err)
	return run
}

func TestTracesAreEqualAcrossProcesses(t *testing.T) {
	const child = "SIM_TEST_PRINT_DIGEST"
	run := crowd(t, 7)
	if os.Getenv(child) != "" {
		fmt.Println(run.Digest())
		return
	}
	simultaneous := slices.DeleteFunc(slices.Clone(run), func(e trace.Event) bool { return e.Time != 5 })
	require.GreaterOrEqual(t, len(simultaneous), 100)
	assert.NotEqual(t, run.Digest(), crowd(t, 8).Digest())
	for range 3 {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), child+"=1")
		printed, err := again.Output()
		require.NoError(t, err)
		digest, _, _ := strings.Cut(string(printed), "\n")
		assert.Equal(t, run.Digest().String(), digest)
	}
}

func TestARunThatLetsNoTimePassIsCutOff(t *testing.T) {
	w := newWorld(sim.Options{Steps: 100})
	w.Add(sim.Spec{Name: "spinner", Durable: process(func(ctx *sim.Context, _ *sim.Input) { ctx.SetTimer(0, 0) })})
	_, err := w.Run()
	require.ErrorIs(t, err, sim.ErrTooLong)
}

func TestEveryRunIsBounded(t *testing.T) {
	for limit, step := range map[string]process{
		"200000 steps with no time passing; the last step was of busy": func(ctx *sim.Context, _ *sim.Input) { ctx.SetTimer(0, 0) },
		"2000000 events": func(ctx *sim.Context, _ *sim.Input) {
			for range sim.MaxEvents + 1000 {
				ctx.Record(&trace.Restart{})
			}
		},
	} {
		w := newWorld(sim.Options{})
		w.Add(sim.Spec{Name: "busy", Durable: step})
		run, err := w.Run()
		require.ErrorIs(t, err, sim.ErrTooLong)
		assert.ErrorContains(t, err, limit)
		assert.LessOrEqual(t, len(run), sim.MaxEvents+1)
	}
}

func TestAProcessCanAbandonTheRun(t *testing.T) {
	unreachable := errors.New("unreachable")
	w := newWorld(sim.Options{})
	w.Add(sim.Spec{Name: "store", Durable: process(func(ctx *sim.Context, _ *sim.Input) { ctx.Fail(unreachable) })})
	run, err := w.Run()
	require.ErrorIs(t, err, unreachable)
	assert.NotEqual(t, trace.Kind("end"), run[len(run)-1].Body.Kind())
}

func TestARunThatNeverSettlesEndsAfterItsGrace(t *testing.T) {
	w := newWorld(sim.Options{Grace: 50})
	w.Add(sim.Spec{Name: "ticker", Durable: process(func(ctx *sim.Context, _ *sim.Input) {
		if ctx.Now() == 21 {
			ctx.Calm()
		}
		ctx.SetTimer(0, 7)
	})})
	run, err := w.Run()
	require.NoError(t, err)
	assert.Equal(t, trace.Event{Time: 71, Actor: "sim", Body: &trace.End{Cause: trace.EndDeadline}}, run[len(run)-1])
}
