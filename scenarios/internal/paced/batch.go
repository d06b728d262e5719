package paced

import (
	"cmp"
	"slices"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
)

const (
	// intake is how long a batch takes new sagas, from its first. A slow program gets smaller batches.
	intake = 3 * time.Second
	// glance is how often a batch that waits looks at its program.
	glance sim.Time = 20
)

// A batch is one live run's saga.Outside. Its fields are guarded by the mutex of its Live.
type batch struct {
	*driver
	live *Live
	// before counts the sagas of earlier batches, and room is how many more may be asked for.
	before, room int
	sagas        []*assignment
	// offers are for the program to take. pending ones wait until all that it has sent is recorded.
	offers, pending []*assignment
	// wanted counts the sagas that are asked for and have not begun, and unended those that have, and have no ending.
	wanted, unended int
	first, active   time.Time
	failed          error
}

// An assignment is one saga as the program knows it.
type assignment struct {
	saga.Attempt
	ended bool
}

// Attach implements saga.Outside.
func (b *batch) Attach(layout *saga.Layout) error {
	if err := b.driver.Attach(layout); err != nil {
		return err
	}
	b.live.change(func() { b.before, b.room, b.live.batch = b.live.sagas, layout.Real.Sagas(), b })
	return nil
}

// want asks the engine for another saga, if the batch still takes one.
func (b *batch) want() {
	if b.room > 0 && (b.first.IsZero() || time.Since(b.first) < intake) {
		b.room, b.wanted = b.room-1, b.wanted+1
		b.post(saga.Director, callOrder, saga.Wanted{})
	}
}

// Begin implements saga.Outside.
func (b *batch) Begin(attempt *saga.Attempt) {
	b.live.change(func() {
		if int(attempt.Saga) > len(b.sagas) {
			if b.first.IsZero() {
				b.first = time.Now()
			}
			b.sagas = append(b.sagas, &assignment{Attempt: *attempt})
			b.sagas[attempt.Saga-1].Lasting = true
			b.wanted, b.unended, b.live.sagas = b.wanted-1, b.unended+1, b.live.sagas+1
		}
		b.offer(b.sagas[attempt.Saga-1])
	})
}

func (b *batch) offer(a *assignment) {
	if !slices.Contains(b.offers, a) && !slices.Contains(b.pending, a) {
		b.pending = append(b.pending, a)
	}
}

// Cancel implements saga.Outside.
func (b *batch) Cancel(attempt *saga.Attempt) {
	b.live.change(func() {
		b.sagas[attempt.Saga-1].Cancelled = true
		b.offer(b.sagas[attempt.Saga-1])
	})
}

// Crash implements saga.Outside. It is kill -9 of the whole program, so every saga that has no ending suffers it.
func (b *batch) Crash(attempt *saga.Attempt) {
	err := b.live.trouble() // a program that has exited by itself is not started again
	if err == nil {
		b.live.change(func() { b.offers, b.pending = nil, nil })
		err = b.live.restart()
	}
	b.live.change(func() {
		b.failed = err
		for _, a := range b.sagas {
			if !a.ended && a.Saga != attempt.Saga {
				b.post(&a.Attempt, hangUpOrder, saga.Died{})
			}
		}
	})
}

// end notes an ending that the engine has recorded.
func (b *batch) end(a *assignment, ending event.Ending) {
	b.live.change(func() {
		if !a.ended {
			a.ended, b.unended = true, b.unended-1
			b.live.endings[ending]++
		}
	})
}

// Busy implements sim.Pacer.
func (b *batch) Busy() bool {
	b.live.mutex.Lock()
	defer b.live.mutex.Unlock()
	takesMore := b.room > 0 && (b.first.IsZero() || time.Since(b.first) < intake)
	return takesMore || b.wanted+b.unended > 0 || time.Since(b.active) < b.live.config.Linger
}

// Await implements sim.Pacer. Once the program is done with the batch, the rest of the run takes no real time.
func (b *batch) Await(until sim.Time) []sim.News {
	for {
		if news := b.driver.Await(0); len(news) > 0 {
			return news
		}
		if err := cmp.Or(b.failed, b.live.trouble()); err != nil {
			return []sim.News{{To: saga.Director.Process, Message: saga.Failed{By: saga.Director, Err: err}}}
		}
		if !b.Busy() {
			b.live.change(func() { b.live.batch = nil })
			return b.driver.Await(0)
		}
		if len(b.pending) > 0 {
			b.live.change(func() { b.offers, b.pending = append(b.offers, b.pending...), nil })
		}
		step := min(until, sim.Time(time.Since(b.began)/tick)+glance)
		if news := b.driver.Await(step); len(news) > 0 || step == until {
			return news
		}
	}
}
