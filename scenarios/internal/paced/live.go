package paced

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/morphsim/morphsim/internal/child"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// LiveConfig says how to run a program.
type LiveConfig struct {
	// Command is a command line for sh.
	Command string
	// Startup is how long the program may take to ask for a saga, and then to end its first.
	Startup time.Duration
	// Linger is how long a batch stays open for late calls, after its last saga has ended.
	Linger time.Duration
}

// A Live is one program on the wall's clock, and the server that it calls. It makes one run at a time.
type Live struct {
	ctx    context.Context
	config LiveConfig
	server *server
	output *child.Tail
	// The program watches lifeline, which ends when this process closes anchor or dies.
	lifeline, anchor *os.File
	program          *program
	// began is when it was first started.
	began time.Time

	mutex sync.Mutex // guards the rest, and the batch's own fields
	// changed is closed, and replaced, when a saga may have come on offer.
	changed chan struct{}
	batch   *batch
	// sagas counts those of all batches, each of which has a number of its own.
	sagas   int
	endings map[event.Ending]int
	asked   bool
	over    bool
	// late is a call for an effect that came after its batch was judged.
	late error
}

// Start starts the server and the program. The caller must Close it.
func Start(ctx context.Context, config LiveConfig) (_ *Live, err error) {
	l := &Live{ctx: ctx, config: config, output: &child.Tail{Bytes: outputBytes}, began: time.Now(), changed: make(chan struct{}), endings: map[event.Ending]int{}}
	if l.lifeline, l.anchor, err = os.Pipe(); err != nil {
		return nil, err
	}
	if l.server, err = listen(l); err == nil {
		err = l.start()
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Live) start() (err error) {
	l.program, err = start(l.ctx, l.config.Command, l.server.url, l.lifeline, l.output)
	return err
}

// Close tells the program that all is over, and then ends it with all its children.
// Its error is a call that came too late to be judged.
func (l *Live) Close() error {
	l.change(func() { l.over = true })
	if l.program != nil {
		select {
		case <-l.program.exited:
		case <-time.After(exitGrace):
		}
		l.program.stop()
	}
	if l.server != nil {
		l.server.close()
	}
	_, _ = l.lifeline.Close(), l.anchor.Close() // nothing was written to them
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.late
}

func (l *Live) change(change func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change()
	close(l.changed)
	l.changed = make(chan struct{})
}

// Counts returns how many sagas have begun, and how many have come to each ending.
func (l *Live) Counts() (sagas, done, undone, inDoubt int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.sagas, l.endings[event.Done], l.endings[event.Undone], l.endings[event.InDoubt]
}

// Failed returns an error that says what the program did, with its last output.
func (l *Live) Failed(format string, args ...any) error {
	return misbehaviour{what: fmt.Sprintf(format, args...), output: l.output.String()}
}

// trouble says why the program cannot be judged, if it cannot.
func (l *Live) trouble() error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	select {
	case <-l.program.exited:
		return l.Failed("exited (%s)", l.program.state)
	default:
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch overdue := time.Since(l.began) > l.config.Startup; {
	case overdue && !l.asked:
		return l.Failed("has not called GET $MORPHSIM_URL/next in %s", l.config.Startup)
	case overdue && len(l.endings) == 0:
		return l.Failed("has ended no saga in %s; it ends each with POST URL/ending", l.config.Startup)
	}
	return l.late
}

// Host is the Controller.Host that makes a run as one batch of the program's sagas.
func (l *Live) Host(setup world.Setup, simulate func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	b := &batch{driver: newDriver(func() {}), live: l}
	setup.Pacer = b
	run, err := simulate(setup)
	var unended bool
	l.change(func() { l.batch, unended = nil, b.unended > 0 })
	if unended && l.trouble() == nil {
		// A saga that never ended may be all that the program still works on.
		err = errors.Join(err, l.restart())
	}
	return run, err
}

// restart kills the program, takes in all that it had sent, and starts it again.
func (l *Live) restart() error {
	l.program.stop()
	l.server.drain()
	return l.start()
}
