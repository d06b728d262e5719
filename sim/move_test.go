package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

type numbered int

func (numbered) Label() trace.Label { return trace.Label{What: trace.Request, Op: "count"} }

// A counter sends 1 and 2 when it starts, and 3 when its timer fires.
type counter struct{}

func (counter) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.TimedOut {
		ctx.Send(0, numbered(3))
		return
	}
	ctx.Send(0, numbered(1))
	ctx.Send(0, numbered(2))
	ctx.SetTimer(7, 10)
}

type listener struct{ heard []numbered }

func (l *listener) Step(_ *sim.Context, in *sim.Input) {
	if in.Kind == sim.Received {
		l.heard = append(l.heard, in.Message.(numbered))
	}
}

func countingWorld(t *testing.T) (*sim.World, *listener) {
	t.Helper()
	w, l := sim.New(&trace.Begin{}, sim.Options{Latency: 1, Grace: 100}), &listener{}
	w.Add(sim.Spec{Name: "listener", Durable: l})
	w.Add(sim.Spec{Name: "counter", Boot: func(int) sim.Process { return counter{} }})
	for _, pending := range w.Pending() {
		require.NoError(t, w.Make(pending.Move))
	}
	return w, l
}

func onCount(do sim.MoveKind, skip int) sim.Move {
	return sim.Move{Do: do, What: trace.Request, Op: "count", From: "counter", To: "listener", Skip: skip}
}

func TestMovesChooseTheOrderAndTheFaults(t *testing.T) {
	timeout := sim.Move{Do: sim.Timeout, To: "counter", Timer: 7}
	for name, c := range map[string]struct {
		moves []sim.Move
		heard []numbered
	}{
		"none":          {nil, []numbered{1, 2, 3}},
		"reordered":     {[]sim.Move{onCount(sim.Deliver, 1)}, []numbered{2, 1, 3}},
		"dropped":       {[]sim.Move{onCount(sim.Drop, 0)}, []numbered{2, 3}},
		"duplicated":    {[]sim.Move{onCount(sim.Duplicate, 1)}, []numbered{2, 1, 2, 3}},
		"early timeout": {[]sim.Move{timeout, onCount(sim.Deliver, 2)}, []numbered{3, 1, 2}},
		"crashed":       {[]sim.Move{{Do: sim.Crash, To: "counter"}}, []numbered{1, 2, 1, 2, 3}},
		"waited":        {[]sim.Move{{Do: sim.Wait, Until: 50}}, []numbered{1, 2, 3}},
	} {
		w, l := countingWorld(t)
		events, err := w.Play(c.moves)
		require.NoError(t, err, name)
		assert.Equal(t, c.heard, l.heard, name)
		for i := range events[1:] {
			assert.LessOrEqual(t, events[i].Time, events[i+1].Time, name)
		}
	}
}

func TestPendingTellsApartEventsOfOneDescription(t *testing.T) {
	w, _ := countingWorld(t)
	assert.Equal(t, []sim.Pending{
		{Move: onCount(sim.Deliver, 0), Message: numbered(1), Due: 1},
		{Move: onCount(sim.Deliver, 1), Message: numbered(2), Due: 1},
		{Move: sim.Move{Do: sim.Timeout, To: "counter", Timer: 7}, Due: 10},
	}, w.Pending())
}

func TestImpossibleMovesAreRefused(t *testing.T) {
	for _, move := range []sim.Move{
		{}, {To: "counter"}, {Do: "jump"}, onCount(sim.Deliver, 2), onCount(sim.Drop, -1), {Do: sim.Timeout, To: "counter"},
		{Do: sim.Crash, To: "listener"}, {Do: sim.Crash, To: "nobody"}, {Do: sim.Wait, Until: -1}, {Do: sim.Wait, Until: 1<<63 - 1},
	} {
		w, _ := countingWorld(t)
		_, err := w.Play([]sim.Move{move})
		assert.ErrorIs(t, err, sim.ErrNoSuchMove, "%+v", move)
	}
}
