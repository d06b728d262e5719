package paced

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
)

const (
	// intake is how long a batch takes new sagas, from its first, less the time that restarts take. A slow program gets smaller batches.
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
	// calls counts those that wait for a reply, and active is when the last one ended.
	calls  int
	active time.Time
	// asking is when this life of the program first asked for a new saga, and taken how much of the intake its earlier lives used.
	asking time.Time
	taken  time.Duration
	// bodyBytes counts what its calls have brought.
	bodyBytes atomic.Int64
	failed    error
	// over is closed once the engine answers no more calls.
	over chan struct{}
}

// An assignment is one saga as the program knows it.
type assignment struct {
	saga.Attempt
	ended bool
	calls int
}

// Attach implements saga.Outside.
func (b *batch) Attach(layout *saga.Layout) error {
	if err := b.driver.Attach(layout); err != nil {
		return err
	}
	b.live.change(func() { b.before, b.room, b.live.batch = len(b.live.endings), layout.Real.Sagas(), b })
	return nil
}

func (b *batch) takesMore() bool {
	return b.room > 0 && (b.asking.IsZero() || b.taken+time.Since(b.asking) < intake)
}

// want asks the engine for another saga, if the batch still takes one.
func (b *batch) want() {
	if b.takesMore() {
		b.asking = cmp.Or(b.asking, time.Now())
		b.room, b.wanted = b.room-1, b.wanted+1
		b.post(saga.Director, callOrder, saga.Wanted{})
	}
}

// Begin implements saga.Outside.
func (b *batch) Begin(attempt *saga.Attempt) {
	b.live.change(func() {
		if int(attempt.Saga) > len(b.sagas) {
			b.sagas = append(b.sagas, &assignment{Attempt: *attempt})
			b.sagas[attempt.Saga-1].Lasting = true
			b.wanted, b.unended, b.live.endings = b.wanted-1, b.unended+1, append(b.live.endings, "")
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
		b.live.change(func() {
			if b.offers, b.pending = nil, nil; b.takesMore() && !b.asking.IsZero() {
				b.taken, b.asking = b.taken+time.Since(b.asking), time.Time{}
			}
		})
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
	// What the dead process had sent comes at one moment with its hang-ups, so that it hears no reply.
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for i := range b.inbox {
		b.inbox[i].At = b.inbox[len(b.inbox)-1].At
	}
}

// end notes an ending that the engine has recorded.
func (b *batch) end(a *assignment, ending event.Ending) {
	b.live.change(func() {
		if !a.ended {
			a.ended, b.unended = true, b.unended-1
			b.live.endings[b.before+int(a.Saga)-1], b.live.ended = ending, true
		}
	})
}

// Busy implements sim.Pacer.
func (b *batch) Busy() bool {
	b.live.mutex.Lock()
	defer b.live.mutex.Unlock()
	return b.busy()
}

func (b *batch) busy() bool {
	return b.live.batch == b && (b.takesMore() || b.wanted+b.unended+b.calls > 0 || time.Since(b.active) < b.live.config.Linger)
}

// close makes every later call a late one.
func (b *batch) close() {
	if b.live.batch == b {
		b.live.batch, b.live.judged = nil, b
	}
}

// closeIfIdle reports whether the batch is closed. No call can slip in between the look and the closing.
func (b *batch) closeIfIdle() bool {
	b.live.mutex.Lock()
	defer b.live.mutex.Unlock()
	if !b.busy() {
		b.close()
	}
	return b.live.batch != b
}

// Await implements sim.Pacer. Once the program is done with the batch, the rest of the run takes no real time.
func (b *batch) Await(until sim.Time) []sim.News {
	for {
		if err := cmp.Or(b.failed, b.live.trouble()); err != nil {
			// What came before it may be the cause, as a call that the world lacks is of an exit.
			b.post(saga.Director, endOrder, saga.Failed{By: saga.Director, Err: err})
		}
		if news := b.driver.Await(0); len(news) > 0 {
			return news
		}
		if b.closeIfIdle() {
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
