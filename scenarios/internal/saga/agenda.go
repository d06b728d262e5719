package saga

import (
	"container/heap"

	"github.com/morphsim/morphsim/sim"
)

// An agenda holds the visits that a service must come back to, under one timer
// however many they are.
type agenda struct {
	pending []appointment
	added   int `sim:"-"`
}

// An appointment is for a visit that is then still at some stage.
type appointment struct {
	at    sim.Time
	order int `sim:"-"`
	visit *visit
	stage visitStage
}

func (a *agenda) add(ctx *sim.Context, v *visit, after sim.Time) {
	a.added++
	heap.Push(a, appointment{at: ctx.Now() + after, order: a.added, visit: v, stage: v.stage})
	if a.pending[0].order == a.added {
		ctx.SetTimer(0, after)
	}
}

// first takes the appointment that the timer was set for. An exhaustive search fires it whatever the time.
func (a *agenda) first() appointment { return heap.Pop(a).(appointment) }

// next takes an appointment that is due, or else sets the timer and returns none.
func (a *agenda) next(ctx *sim.Context) appointment {
	if len(a.pending) == 0 {
		ctx.CancelTimer(0)
		return appointment{}
	}
	if wait := a.pending[0].at - ctx.Now(); wait > 0 {
		ctx.SetTimer(0, wait)
		return appointment{}
	}
	return a.first()
}

func (a *agenda) Len() int      { return len(a.pending) }
func (a *agenda) Swap(i, j int) { a.pending[i], a.pending[j] = a.pending[j], a.pending[i] }
func (a *agenda) Push(x any)    { a.pending = append(a.pending, x.(appointment)) }

func (a *agenda) Less(i, j int) bool {
	x, y := &a.pending[i], &a.pending[j]
	return x.at < y.at || x.at == y.at && x.order < y.order
}

func (a *agenda) Pop() any {
	last := a.pending[len(a.pending)-1]
	a.pending = a.pending[:len(a.pending)-1]
	return last
}
