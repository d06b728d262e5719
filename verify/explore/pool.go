package explore

import (
	"cmp"
	"runtime"
	"sync"
)

// A pool does tasks for the goroutine of a search, which counts as one of its jobs.
// That goroutine takes their results in an order of its own, so none depends on the number of jobs.
type pool struct {
	jobs    int
	queue   chan task
	workers sync.WaitGroup
}

type task struct {
	do   func()
	done chan struct{}
}

// maxQueued is more tasks than either search has waiting at once.
const maxQueued = 1024

func newPool(jobs int) *pool {
	p := &pool{jobs: min(cmp.Or(jobs, runtime.GOMAXPROCS(0)), maxQueued/4), queue: make(chan task, maxQueued)}
	for range p.jobs - 1 {
		p.workers.Go(func() {
			for t := range p.queue {
				t.run()
			}
		})
	}
	return p
}

func (t task) run() {
	defer close(t.done)
	t.do()
}

func (p *pool) start(do func()) task {
	t := task{do, make(chan struct{})}
	p.queue <- t
	return t
}

// await does the oldest tasks itself until one is done.
func (p *pool) await(t task) {
	for {
		select {
		case <-t.done:
			return
		default:
		}
		select {
		case <-t.done:
		case oldest := <-p.queue:
			oldest.run()
		}
	}
}

// close returns once the workers have stopped. A task that was not awaited may not have been done.
func (p *pool) close() {
	close(p.queue)
	p.workers.Wait()
}
