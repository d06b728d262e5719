package explore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A stage keeps a real world at the end of some path. A world cannot go back, so
// for any path but a longer one it is built again.
type stage struct {
	searcher *searcher
	world    *sim.World
	path     []action
	// moves is the opening, and then the path, as the engine takes them.
	moves   []sim.Move
	opening int
	// moving is set while the code under test runs, so that a panic can be laid at its door.
	moving bool
}

// reach returns the world after the opening and a path.
func (g *stage) reach(path []action) *sim.World {
	if len(path) < len(g.path) || !slices.Equal(path[:len(g.path)], g.path) || g.world == nil {
		g.rewind(path)
	}
	for _, a := range path[len(g.path):] {
		g.make(g.moveFor(a))
		g.path = append(g.path, a)
	}
	return g.world
}

// rewind builds a world, and takes it as far as the last path and a new one agree.
func (g *stage) rewind(path []action) {
	shared := 0
	for shared < min(len(path), len(g.path)) && path[shared] == g.path[shared] {
		shared++
	}
	g.world, g.path, g.moves = g.searcher.build(), g.path[:shared], g.moves[:g.opening+shared]
	for _, move := range g.moves {
		g.searcher.must(g.world.Make(move))
	}
}

func (g *stage) make(move sim.Move) {
	g.moves = append(g.moves, move)
	g.moving = true
	err := g.world.Make(move)
	if g.moving = false; errors.Is(err, sim.ErrNoSuchMove) {
		g.searcher.stop(fmt.Errorf("%w: %+v could not be made again", errHiddenState, move))
	} else {
		g.searcher.must(err)
	}
}

// moveFor looks inside messages only where their labels do not tell them apart.
func (g *stage) moveFor(a action) sim.Move {
	e := g.searcher.event(a.event)
	move := e.move
	second := move
	second.Skip = 1
	if pending := g.world.Pending(); slices.ContainsFunc(pending, func(p sim.Pending) bool { return p.Move == second }) {
		f := newFingerprinter()
		at := slices.IndexFunc(pending, func(p sim.Pending) bool { return p.Move.Op == move.Op && keyOf(f, p) == e.eventKey })
		if at < 0 {
			g.searcher.stop(fmt.Errorf("%w: %+v was not sent again", errHiddenState, move))
		}
		move = pending[at].Move
	}
	switch a.fault {
	case loss:
		move.Do = sim.Drop
	case duplicate:
		move.Do = sim.Duplicate
	default:
	}
	return move
}

// finish stops the faults at the end of a path, and runs the world out.
func (g *stage) finish(path []action) trace.Trace {
	w := g.reach(path)
	g.moving = true
	run, err := w.Play(nil)
	g.world, g.moving = nil, false
	g.searcher.must(err)
	return run
}

// open takes a new world to where the search begins: each proposal is admitted, and
// the reply to its reservation is in flight.
func (g *stage) open() *sim.World {
	g.world = g.searcher.build()
	for len(g.moves) < maxChain {
		pending := messagesOf(g.world.Pending())
		at := slices.IndexFunc(pending, func(p sim.Pending) bool { return p.Move.What != trace.Reply || p.Move.Op != trace.OpReserve })
		if at < 0 {
			g.opening = len(g.moves)
			return g.world
		}
		g.make(pending[at].Move)
	}
	g.searcher.stop(errEndlessStep)
	return nil
}
