package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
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
	// doing says whose code runs, so that a panic can be laid at the right door.
	doing activity
	// session makes the world's machines, if the controller has sessions. opened is its state at first.
	session world.Session
	opened  fingerprint
}

type activity uint8

const (
	searching activity = iota
	building
	repeating // moves that have been made before
	moving
)

// build replaces the world by a new one, with a session of its own.
func (g *stage) build() {
	s, setup := g.searcher, g.searcher.setup
	s.must(cmp.Or(g.close(), s.ctx.Err()))
	g.doing = building
	if open := setup.Controller.Open; open != nil {
		session, err := open()
		s.must(err)
		g.session, setup.Controller.New = session, session.New
		g.opened = fingerprintOf(newFingerprinter(), session)
	}
	var err error
	g.world, err = s.scenario.Build(&setup)
	g.doing = searching
	s.must(err)
}

func (g *stage) close() error {
	session := g.session
	if g.session = nil; session == nil {
		return nil
	}
	return session.Close()
}

// checkSession refuses a session that changes, since its machines could then depend on each other.
func (g *stage) checkSession() {
	if g.session != nil && fingerprintOf(newFingerprinter(), g.session) != g.opened {
		g.searcher.stop(fmt.Errorf("%w: its session, a %T, changes during a run", ErrHiddenState, g.session))
	}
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
	g.build()
	g.path, g.moves = g.path[:shared], g.moves[:g.opening+shared]
	for _, move := range g.moves {
		g.apply(move, repeating)
	}
}

func (g *stage) make(move sim.Move) {
	g.moves = append(g.moves, move)
	g.apply(move, moving)
}

func (g *stage) apply(move sim.Move, as activity) {
	g.doing = as
	err := g.world.Make(move)
	if g.doing = searching; errors.Is(err, sim.ErrNoSuchMove) {
		err = fmt.Errorf("%w: %+v could not be made again", ErrHiddenState, move)
	}
	g.searcher.must(err)
}

// moveFor looks inside messages only where their labels do not tell them apart.
func (g *stage) moveFor(a action) sim.Move {
	e := g.searcher.event(g.searcher.event(a.event).plain)
	move := e.move
	second := move
	second.Skip = 1
	if pending := g.world.Pending(); slices.ContainsFunc(pending, func(p sim.Pending) bool { return p.Move == second }) {
		f := newFingerprinter()
		copies := slices.DeleteFunc(pending, func(p sim.Pending) bool { return p.Move.Op != move.Op || keyOf(f, p) != e.eventKey })
		if int(a.older) >= len(copies) {
			g.searcher.stop(fmt.Errorf("%w: %+v was not sent again", ErrHiddenState, move))
		}
		move = copies[a.older].Move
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
	g.doing = moving
	run, err := w.Play(nil)
	g.world, g.doing = nil, searching
	g.searcher.must(err)
	return run
}

// open takes a new world to where the search begins.
func (g *stage) open() *sim.World {
	g.build()
	for len(g.moves) < maxChain {
		pending := messagesOf(g.world.Pending())
		at := slices.IndexFunc(pending, func(p sim.Pending) bool { return !awaitsSearch(p.Move) })
		if at < 0 {
			g.opening = len(g.moves)
			return g.world
		}
		g.make(pending[at].Move)
	}
	g.searcher.stop(errEndlessStep)
	return nil
}
