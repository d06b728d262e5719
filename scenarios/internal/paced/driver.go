// Package paced lets code outside the engine play a world's sagas, over HTTP. One driver
// serves two clocks: a synctest bubble's for a Go function, and the wall's for a program.
package paced

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/sim"
)

// A tick of a world file.
const tick = time.Millisecond

// A driver holds what outside code has sent, until the engine takes it. Its clock is package time's.
type driver struct {
	// settle returns once the outside code has done all that it can at this moment, where that can be known.
	settle func()
	routes *routes
	began  time.Time
	alarm  *time.Timer
	// asPosted keeps news in the order of its arrival, which is all that is known of a real program.
	asPosted bool

	mutex sync.Mutex
	inbox []letter
	// posted holds a token while there may be something in the inbox.
	posted chan struct{}
}

// A letter is news, with what puts it in order among others of the same moment.
type letter struct {
	sim.News
	order string
}

func newDriver(settle func()) *driver {
	return &driver{settle: settle, began: time.Now(), posted: make(chan struct{}, 1)}
}

// Attach implements saga.Outside.
func (d *driver) Attach(layout *saga.Layout) (err error) {
	d.routes, err = routesOf(layout.Real)
	return err
}

// post hands the engine a message of an attempt's. It arrives at the next whole tick.
func (d *driver) post(by *saga.Attempt, order string, message sim.Message) {
	d.mutex.Lock()
	d.inbox = append(d.inbox, letter{sim.News{At: sim.Time((time.Since(d.began) + tick - 1) / tick), To: by.Process, Message: message}, order})
	d.mutex.Unlock()
	select {
	case d.posted <- struct{}{}:
	default:
	}
}

// Await implements sim.Pacer.
func (d *driver) Await(until sim.Time) []sim.News {
	for {
		d.settle()
		if news := d.take(); len(news) > 0 {
			d.sleepUntil(news[0].At, nil)
			d.settle()
			return append(news, d.take()...)
		}
		if !d.sleepUntil(until, d.posted) {
			return nil
		}
	}
}

// Lingers implements sim.Pacer.
func (d *driver) Lingers() bool { return false }

// sleepUntil reports whether it slept at all.
func (d *driver) sleepUntil(at sim.Time, woken <-chan struct{}) bool {
	const longest = 24 * time.Hour / tick // a Duration holds less than a sim.Time does
	passed := time.Since(d.began)
	left := time.Duration(min(at, sim.Time(passed/tick+longest)))*tick - passed
	if left <= 0 {
		return false
	}
	if d.alarm == nil {
		d.alarm = time.NewTimer(left)
	} else {
		d.alarm.Reset(left)
	}
	defer d.alarm.Stop()
	select {
	case <-d.alarm.C:
	case <-woken:
	}
	return true
}

// take empties the inbox, in an order that the order of goroutines has no part in.
func (d *driver) take() []sim.News {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.asPosted {
		slices.SortStableFunc(d.inbox, func(a, b letter) int {
			return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.To, b.To), cmp.Compare(a.order, b.order))
		})
	}
	news := make([]sim.News, len(d.inbox))
	for i := range d.inbox {
		news[i] = d.inbox[i].News
	}
	d.inbox = d.inbox[:0]
	select {
	case <-d.posted:
	default:
	}
	return news
}

// Of one attempt's news at one moment, hang-ups come first, then calls by their routes, and then its end.
const (
	hangUpOrder = "0"
	callOrder   = "1"
	endOrder    = "2"
)
