package paced

import (
	"cmp"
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
	// endings has one for each saga of every batch, by its number less one. It is empty until the saga ends.
	endings      []event.Ending
	asked, ended bool
	over         bool
	// judged is the last batch that is over.
	judged *batch
	// unjudged is the first thing that the program did which no batch's trace holds, and which could change a verdict.
	unjudged error
}

// Start starts the server and the program. The caller must Close it.
func Start(ctx context.Context, config LiveConfig) (_ *Live, err error) {
	l := &Live{ctx: ctx, config: config, output: &child.Tail{Bytes: outputBytes}, began: time.Now(), changed: make(chan struct{})}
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

func (l *Live) start() error {
	started, err := start(l.ctx, l.config.Command, l.server.url, l.lifeline, l.output)
	l.program = cmp.Or(started, l.program)
	return err
}

// Close tells the program that all is over, and then ends it with all its children.
// Its error is something that the program did which could not be judged.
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
	return l.unjudged
}

func (l *Live) change(change func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change()
	close(l.changed)
	l.changed = make(chan struct{})
}

// refuse notes what leaves no verdict.
func (l *Live) refuse(format string, args ...any) {
	l.change(func() { l.unjudged = cmp.Or(l.unjudged, l.Failed(format, args...)) })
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
	case overdue && !l.ended:
		return l.Failed("has ended no saga in %s; it ends each with POST URL/ending", l.config.Startup)
	case l.batch != nil && len(l.batch.sagas) == 0 && time.Since(l.batch.began) > l.config.Startup:
		return l.Failed("has ceased to call GET $MORPHSIM_URL/next, for %s", l.config.Startup)
	}
	return l.unjudged
}

// Host is the Controller.Host that makes a run as one batch of the program's sagas.
func (l *Live) Host(setup world.Setup, simulate func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	b := &batch{driver: newDriver(func() {}), live: l, over: make(chan struct{})}
	b.asPosted, setup.Pacer = true, b
	run, err := simulate(setup)
	var unended bool
	l.change(func() {
		b.close()
		unended = b.unended > 0
	})
	close(b.over)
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
