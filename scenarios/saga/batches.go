package saga

import (
	"cmp"
	"slices"

	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Sagas counts those that a program has begun, by their endings.
type Sagas struct {
	Begun   int `json:"begun"`
	Done    int `json:"done"`
	Undone  int `json:"undone"`
	InDoubt int `json:"in_doubt"`
}

// Batches decides what each batch of one search is, from how the earlier ones went.
//
// Load causes timeouts that no owner sees, so a saga that gives up is blamed only when it is
// alone, meets no fault, and follows another such saga that gave up.
type Batches struct {
	Sagas Sagas

	live *Live
	// faulty counts the batches with faults. owed lists the sagas to play alone before the next.
	faulty int
	owed   []lone
}

// A lone is a batch of one saga with no fault.
type lone struct {
	turn   int64
	blames bool
}

const (
	// loneEvery is the most batches with faults between two lone ones.
	loneEvery = 10
	// blamingTries is how many lone sagas follow one that gave up.
	blamingTries = 3
)

// Batches begins a search.
func (l *Live) Batches() *Batches { return &Batches{live: l, owed: []lone{{}}} }

// Owed reports whether a search that ended here would have left a doubt open, or have drawn no fault.
func (b *Batches) Owed() bool { return len(b.owed) > 0 || b.faulty == 0 }

// Draw makes a setup that of the next batch, which has room for some sagas.
func (b *Batches) Draw(room int, setup *world.Setup) {
	setup.Rules, setup.Params = nil, world.Params{engine.AtOnce: 1, engine.LongestFault: b.live.config.Longest.Milliseconds()}
	if len(b.owed) > 0 {
		if setup.Params[engine.FirstTurn] = b.owed[0].turn; b.owed[0].blames {
			setup.Params[engine.Blames] = 1
		}
		return
	}
	setup.Params[engine.AtOnce], setup.Params[engine.FirstTurn] = int64(min(max(room, 1), b.live.config.AtOnce)), b.turn()
	resolved := b.live.Scenario.Resolve(*setup)
	surface := b.live.Scenario.Surface(&resolved)
	setup.Rules = engine.EachAlone(cmp.Or[sim.Source](setup.Choices, sim.Seed(0)), &surface)
}

func (b *Batches) turn() int64 { return int64(b.Sagas.Begun % engine.MaxTurn) }

// Add takes in the run of the batch that was last drawn. Its error is a program that has ended no saga.
func (b *Batches) Add(run trace.Trace) error {
	first := b.turn()
	failing := b.count(run)
	if len(b.owed) == 0 {
		for _, saga := range failing {
			b.owed = append(b.owed, lone{turn: first + int64(saga-1)})
		}
		if b.faulty++; b.faulty%loneEvery == 0 {
			b.owed = append(b.owed, lone{turn: int64(b.faulty / loneEvery)})
		}
	} else if last := b.owed[0]; len(failing) > 0 && !last.blames {
		b.owed = slices.Replace(b.owed, 0, 1, slices.Repeat([]lone{{turn: last.turn, blames: true}}, blamingTries)...)
	} else {
		b.owed = b.owed[1:]
	}
	if b.Sagas.Done+b.Sagas.Undone+b.Sagas.InDoubt == 0 {
		return b.live.session.Failed("has ended no saga within the world's patience; it ends each with POST URL/ending")
	}
	return nil
}

// count adds a run to the counts, and returns the first saga of each plan of which none ended done.
func (b *Batches) count(run trace.Trace) (failing []event.Saga) {
	plans, ended, done := map[event.Saga]int{}, map[event.Saga]bool{}, map[int]bool{}
	for _, e := range run {
		switch body := e.Body.(type) {
		case *event.Start:
			plans[body.Saga] = body.Plan
			b.Sagas.Begun++
			if !slices.ContainsFunc(failing, func(earlier event.Saga) bool { return plans[earlier] == body.Plan }) {
				failing = append(failing, body.Saga)
			}
		case *event.Ended:
			switch {
			case ended[body.Saga]:
			case body.Ending == event.Done:
				b.Sagas.Done++
				done[plans[body.Saga]] = true
			case body.Ending == event.Undone:
				b.Sagas.Undone++
			default:
				b.Sagas.InDoubt++
			}
			ended[body.Saga] = true
		}
	}
	return slices.DeleteFunc(failing, func(saga event.Saga) bool { return done[plans[saga]] })
}

// Unproven returns an error if no saga has ended done. Timeouts excuse an undone one, so a program that gives up on all would pass.
func (b *Batches) Unproven() error {
	if b.Sagas.Done > 0 {
		return nil
	}
	return b.live.session.Failed("ended no saga as done")
}
