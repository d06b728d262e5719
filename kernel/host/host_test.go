package host_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

// These tests run under synctest, whose clock is exact and which fails a test that leaves a goroutine behind.

type machineFunc func(kernel.Input, *kernel.Commands)

func (f machineFunc) Step(in kernel.Input, out *kernel.Commands) { f(in, out) }

type protocolFunc func(*kernel.View) kernel.Step

func (f protocolFunc) Next(view *kernel.View) kernel.Step { return f(view) }

type method func(context.Context, *kernel.Request) (*kernel.Reply, error)

type owner struct{ apply, reconcile, seal method }

func (o owner) Apply(ctx context.Context, r *kernel.Request) (*kernel.Reply, error) {
	return o.apply(ctx, r)
}

func (o owner) Reconcile(ctx context.Context, r *kernel.Request) (*kernel.Reply, error) {
	return o.reconcile(ctx, r)
}

func (o owner) Seal(ctx context.Context, r *kernel.Request) (*kernel.Reply, error) {
	return o.seal(ctx, r)
}

var effect = (&kernel.Grant{Proposal: kernel.Proposal{Plan: []kernel.Effect{{Verb: kernel.Activate, Owner: "pool"}}}}).Request(0)

func applied(context.Context, *kernel.Request) (*kernel.Reply, error) {
	return &kernel.Reply{Outcome: kernel.Applied, Receipt: &kernel.Receipt{Owner: "pool", Operation: effect.Operation, Verb: effect.Op}}, nil
}

func hangs(ctx context.Context, _ *kernel.Request) (*kernel.Reply, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func fails(err error) method {
	return func(context.Context, *kernel.Request) (*kernel.Reply, error) { return nil, err }
}

// oneEffect makes the effect, seals it instead if told to retire, and ends with the type of its outcome.
func oneEffect() kernel.Machine {
	return kernel.NewCoordinator("j", protocolFunc(func(view *kernel.View) kernel.Step {
		outcome, next := view.Enact(effect)
		switch {
		case outcome != nil:
			return kernel.End(kernel.Payload(outcome.Type))
		case view.Told(kernel.RetireSignal):
			return view.Seal(effect)
		}
		return next
	}), host.Ticks(time.Second))
}

func hostOf(pool owner) *host.Host {
	return &host.Host{Store: new(host.Memory), Owners: map[kernel.Address]host.Owner{"pool": pool}, Logger: slog.New(slog.DiscardHandler)}
}

func TestAFailedCallIsLoggedAndReconciled(t *testing.T) {
	noReceipt := func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) {
		return r.Answer(kernel.Applied), nil
	}
	for logged, apply := range map[string]method{
		"connection reset": fails(errors.New("connection reset")), "receipt is missing": noReceipt, "deadline exceeded": hangs,
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			h, began := hostOf(owner{apply: apply, reconcile: applied}), time.Now()
			h.Logger, h.CallLimit = slog.New(slog.NewTextHandler(&log, nil)), time.Second/2
			process := h.Start(t.Context(), oneEffect())
			require.NoError(t, process.Wait())
			require.Equal(t, kernel.Status{Stage: kernel.Ended, Output: "receipt"}, process.Status())
			require.Equal(t, time.Second, time.Since(began))
			require.Contains(t, log.String(), logged)
		})
	}
}

func TestAnAnswerLaterThanTheTimeoutStillCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(ctx context.Context, r *kernel.Request) (*kernel.Reply, error) {
			time.Sleep(5 * time.Second)
			assert.NoError(t, ctx.Err())
			return applied(ctx, r)
		}
		require.NoError(t, hostOf(owner{apply: slow, reconcile: hangs}).Start(t.Context(), oneEffect()).Wait())
	})
}

func TestABlockedMachineSaysSoAndTakesSignals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		process := hostOf(owner{
			apply: hangs,
			reconcile: func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) {
				return r.Answer(kernel.Unknown), nil
			},
			seal: func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) { return r.Refuse(kernel.Sealed), nil },
		}).Start(t.Context(), oneEffect())
		status, err := process.Await(t.Context(), kernel.Blocked)
		require.NoError(t, err)
		require.Equal(t, kernel.Blocked, status.Stage)

		impatient, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err = process.Await(impatient, kernel.Holding)
		require.ErrorIs(t, err, context.DeadlineExceeded)

		process.Signal(kernel.Signal{Type: kernel.RetireSignal})
		status, err = process.Await(t.Context(), kernel.Holding)
		require.NoError(t, err)
		require.Equal(t, kernel.Status{Stage: kernel.Ended, Output: "refusal"}, status)
		process.Signal(kernel.Signal{Type: kernel.RetireSignal})
	})
}

func TestTheEndOfAContextIsACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var begun, returned atomic.Int32
		h := hostOf(owner{reconcile: applied, apply: func(ctx context.Context, r *kernel.Request) (*kernel.Reply, error) {
			begun.Add(1)
			defer returned.Add(1)
			defer time.Sleep(time.Second)
			return hangs(ctx, r)
		}})
		ctx, cancel := context.WithCancel(t.Context())
		process := h.Start(ctx, oneEffect())
		synctest.Wait()
		cancel()
		require.ErrorIs(t, process.Wait(), context.Canceled)
		require.EqualValues(t, 1, returned.Load(), "Wait left a call running")

		require.NoError(t, h.Start(t.Context(), oneEffect()).Wait())
		require.EqualValues(t, 1, begun.Load(), "the effect was asked for again")
	})
}

func TestWhatCannotBeCuredStopsTheMachine(t *testing.T) {
	broken := machineFunc(func(_ kernel.Input, out *kernel.Commands) { out.Err = errors.New("unreadable journal") })
	for _, test := range []struct {
		host    *host.Host
		machine kernel.Machine
		message string
	}{
		{hostOf(owner{apply: fails(host.Permanent(errors.New("no such API")))}), oneEffect(), `activate to "pool": no such API`},
		{hostOf(owner{apply: fails(nil)}), oneEffect(), "neither a reply nor an error"},
		{&host.Host{Store: new(host.Memory)}, oneEffect(), `activate to "pool": the host has nobody at that address`},
		{&host.Host{}, oneEffect(), `load to "store": the host has nobody at that address`},
		{&host.Host{}, broken, "unreadable journal"},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := test.host.Start(t.Context(), test.machine).Await(t.Context(), kernel.Holding)
			require.ErrorContains(t, err, test.message)
		})
	}
}

func TestTimersFireInOrderAndCanBeReplacedOrStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fired [][2]int64
		began := host.Now()
		process := new(host.Host).Start(t.Context(), machineFunc(func(in kernel.Input, out *kernel.Commands) {
			if in.Kind == kernel.Start {
				for id, after := range []kernel.Time{kernel.Never, 10, 20, 30, 40} {
					out.SetTimer(kernel.TimerID(id), after)
				}
				out.SetTimer(1, 35)
				out.StopTimer(2)
				return
			}
			if fired = append(fired, [2]int64{int64(in.Timer), int64(in.Now - began)}); in.Timer == 4 {
				out.Status.Stage = kernel.Ended
			}
		}))
		require.NoError(t, process.Wait())
		require.Equal(t, [][2]int64{{3, 30}, {1, 35}, {4, 40}}, fired)
	})
}
