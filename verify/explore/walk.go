package explore

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// maxSteps is far more than a run can have in a world that is small enough to enumerate.
const maxSteps = 10_000

var hashSeed = maphash.MakeSeed()

// A walk makes the moves of one run of an enumeration.
type walk struct {
	number uint32
	// ahead holds the departures that it has yet to make, last first.
	ahead      []departure
	departures int
	left       [faultKinds]int
	now        sim.Time
	offered    maphash.Hash

	moves []sim.Move
	// fresh counts those of its steps that no earlier run has taken.
	steps, fresh     int
	built, delivered bool
	// others holds the runs that depart from it once more.
	others []departure
}

func newWalk(number uint32, runs []departure, bounds Bounds) *walk {
	w := &walk{number: number}
	w.offered.SetSeed(hashSeed)
	for n := number; n != 0; n = runs[n].parent {
		w.ahead = append(w.ahead, runs[n])
	}
	w.departures = len(w.ahead)
	for kind, c := range bounds.faults() {
		w.left[kind] = c.n
	}
	return w
}

// A choice is a move, the time before which it cannot be made, and the bound that it uses up.
type choice struct {
	move sim.Move
	due  sim.Time
	uses fault
}

// rest ends a run in which nothing is left to happen, unless it be a crash.
var rest = choice{uses: noFault}

// steer takes a new world as far as the calm, or until nothing is left to happen.
func (w *walk) steer(world *sim.World) error {
	w.built, w.now = true, world.Trace()[0].Time
	var open []choice
	for read := 0; !slices.ContainsFunc(world.Trace()[read:], isCalm); {
		read = len(world.Trace())
		open = w.choices(world, open[:0])
		c, err := w.choose(open)
		if err != nil {
			return err
		} else if c == rest {
			break
		}
		if err := w.take(world, c); err != nil {
			return err
		}
	}
	if len(w.ahead) > 0 {
		return errTwoWays
	}
	return nil
}

func isCalm(e trace.Event) bool {
	_, calm := e.Body.(*trace.Calm)
	return calm
}

// choices appends what can happen next. The first is what Run would do. Timers fire
// on time, and a message arrives when it is due or after any later event.
func (w *walk) choices(world *sim.World, open []choice) []choice {
	offer := func(move sim.Move, due sim.Time, uses fault) {
		if uses == noFault || w.left[uses] > 0 {
			open = append(open, choice{move, due, uses})
		}
	}
	pending := world.Pending()
	if len(pending) == 0 {
		open = append(open, rest)
	}
	starting := slices.ContainsFunc(pending, func(p sim.Pending) bool { return p.Move.Do == sim.Start })
	slices.SortStableFunc(pending, func(a, b sim.Pending) int { return cmp.Compare(a.Due, b.Due) })
	// A start, or the harness's own wiring, is overtaken by nothing that is scheduled after it.
	wiring := slices.IndexFunc(pending, func(p sim.Pending) bool { return p.Move.Do == sim.Start || p.Move.Do == sim.Tell })
	if wiring >= 0 {
		pending = slices.DeleteFunc(pending[:wiring+1], func(p sim.Pending) bool { return p.Due < w.now })
	}
	nextTimer := sim.Time(math.MaxInt64)
	for _, p := range pending {
		switch move := p.Move; {
		case p.Due > nextTimer:
		case move.Do == sim.Timeout && p.Due > max(pending[0].Due, w.now):
			nextTimer = p.Due
			offer(move, p.Due, earlyTimeout)
		case move.Do == sim.Timeout:
			nextTimer = p.Due
			offer(move, p.Due, noFault)
		case move.Do == sim.Deliver:
			offer(move, p.Due, noFault)
			move.Do = sim.Drop
			offer(move, w.now, loss)
			move.Do = sim.Duplicate
			offer(move, p.Due, duplicate)
		default:
			offer(move, p.Due, noFault)
		}
	}
	world.Processes(func(name trace.Actor, process sim.Process, volatile bool) {
		if volatile && process != nil && !starting {
			offer(sim.Move{Do: sim.Crash, To: name}, w.now, crash)
		}
	})
	return open
}

// choose follows the run's departures. Past the last it takes the first choice, and leaves the others to later runs.
func (w *walk) choose(open []choice) (choice, error) {
	for _, c := range open {
		maphash.WriteComparable(&w.offered, c)
	}
	step, last := uint32(w.steps), len(w.ahead)-1
	switch w.steps++; {
	case w.steps > maxSteps:
		return choice{}, fmt.Errorf("a run takes more than %d steps before the calm, which is too many to try in every order", maxSteps)
	case last < 0:
		w.fresh++
		for i := 1; i < len(open); i++ {
			w.others = append(w.others, departure{w.number, step, uint32(i), w.offered.Sum64()})
		}
	case w.ahead[last].step == step:
		d := w.ahead[last]
		if w.ahead = w.ahead[:last]; d.offered != w.offered.Sum64() {
			return choice{}, errTwoWays
		}
		if last == 0 {
			w.fresh++
		}
		return open[d.choice], nil
	}
	return open[0], nil
}

func (w *walk) take(world *sim.World, c choice) error {
	if c.uses != noFault {
		w.left[c.uses]--
	}
	w.delivered = w.delivered || c.move.Do == sim.Deliver
	moves := []sim.Move{{Do: sim.Wait, Until: c.due}, c.move}
	if c.due <= w.now {
		moves = moves[1:]
	}
	w.now = max(w.now, c.due)
	for _, move := range moves {
		w.moves = append(w.moves, move)
		if err := world.Make(move); err != nil {
			return err
		}
	}
	return nil
}
