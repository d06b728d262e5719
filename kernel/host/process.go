package host

import (
	"context"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/kernel"
)

// A Process is a running machine. Its methods are safe for concurrent use.
type Process struct {
	inputs chan kernel.Input
	done   chan struct{}
	err    error // set before done is closed

	mutex   sync.Mutex
	status  kernel.Status
	changed chan struct{} // closed and replaced when status changes
}

// Signal tells the machine something, unless it has stopped. A crash forgets a
// signal that the machine had not yet acted on, so send it again after a restart.
func (p *Process) Signal(signal kernel.Signal) {
	select {
	case p.inputs <- kernel.Input{Kind: kernel.Signalled, Signal: signal}:
	case <-p.done:
	}
}

// Status returns what the machine last reported.
func (p *Process) Status() kernel.Status {
	status, _ := p.watch()
	return status
}

// Await waits until the machine is at one of some stages, or has stopped. It
// returns no error for a machine that ended, so check the stage that it returns.
func (p *Process) Await(ctx context.Context, stages ...kernel.Stage) (kernel.Status, error) {
	for {
		status, changed := p.watch()
		if slices.Contains(stages, status.Stage) {
			return status, nil
		}
		select {
		case <-changed:
		case <-p.done:
			return p.Status(), p.err
		case <-ctx.Done():
			return status, context.Cause(ctx)
		}
	}
}

// Wait waits until the machine has stopped and all its calls have returned. The
// error is nil only if the machine ended.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

func (p *Process) watch() (kernel.Status, <-chan struct{}) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.status, p.changed
}

func (p *Process) report(status kernel.Status) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	close(p.changed)
	p.status, p.changed = status, make(chan struct{})
}
