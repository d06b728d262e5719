package external

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/morphsim/morphsim/internal/child"
)

const (
	maxLineBytes   = 1 << 20
	maxStderrBytes = 2 << 10
	// exitGrace is how long a process may take to exit by itself, once it has
	// closed its output or has been sent the end of its input.
	exitGrace = time.Second
)

// A process is one running copy of a program. One goroutine uses it at a time.
type process struct {
	ctx    context.Context
	config *Config

	stdin   io.WriteCloser
	stdout  *os.File
	answers *bufio.Scanner
	stderr  child.Tail

	kill     context.CancelFunc
	watchdog *time.Timer
	overdue  atomic.Bool
	exited   chan struct{}
	state    *os.ProcessState // set once exited is closed
	stopped  bool
}

// spawn starts a process, which is killed with all its children when ctx ends.
func spawn(ctx context.Context, config *Config, lifeline *os.File) (*process, error) {
	// The pipe is ours, not the command's, so that what a process wrote just
	// before it exited can still be read.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close() //nolint:errcheck // The child has its own copy.

	alive, kill := context.WithCancel(ctx)
	p := &process{ctx: ctx, config: config, stdout: stdout, answers: bufio.NewScanner(stdout), stderr: child.Tail{Bytes: maxStderrBytes}, kill: kill, exited: make(chan struct{})}
	p.answers.Buffer(nil, maxLineBytes)
	command := child.Shell(alive, config.Command, lifeline)
	command.Stdout, command.Stderr, command.WaitDelay = childEnd, &p.stderr, exitGrace
	if p.stdin, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		kill()
		return nil, errors.Join(fmt.Errorf("starting program %s: %w", config.Name, err), stdout.Close())
	}
	p.watchdog = time.AfterFunc(config.Timeout, func() {
		p.overdue.Store(true)
		kill()
	})
	// A child that has left the process group must not keep a reader waiting.
	context.AfterFunc(alive, func() { _ = stdout.Close() })
	go p.reap(command)
	return p, nil
}

func (p *process) reap(command *exec.Cmd) {
	_ = command.Wait()   // its state says all that the error does
	_ = command.Cancel() // whatever it left running
	p.state = command.ProcessState
	close(p.exited)
}

// ask sends a message and returns its answer.
func (p *process) ask(message []byte) (answer []byte, err error) {
	err = p.askAll([][]byte{message}, func(_ int, line []byte) error {
		answer = bytes.Clone(line)
		return nil
	})
	return answer, err
}

// askAll sends messages without waiting, and hands each answer to take, which must not keep it.
func (p *process) askAll(messages [][]byte, take func(index int, answer []byte) error) error {
	p.watchdog.Reset(p.config.Timeout)
	defer p.watchdog.Stop()
	// A write fails only if the process is gone, and the read then says why.
	if len(messages) == 1 {
		_, _ = p.stdin.Write(messages[0])
	} else {
		go p.stdin.Write(bytes.Join(messages, nil)) //nolint:errcheck // See above.
	}
	for i, message := range messages {
		answer, ok := p.readLine()
		if !ok {
			return p.explainSilence(message)
		}
		if err := take(i, answer); err != nil {
			return err
		}
		p.watchdog.Reset(p.config.Timeout)
	}
	return nil
}

// readLine returns the next line that is not blank.
func (p *process) readLine() ([]byte, bool) {
	for p.answers.Scan() && p.answers.Err() == nil {
		if line := bytes.TrimSpace(bytes.TrimPrefix(p.answers.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			return line, true
		}
	}
	return nil, false
}

// explainSilence says why a message has no answer.
func (p *process) explainSilence(message []byte) error {
	switch {
	case p.overdue.Load():
		return p.fail(Hung, fmt.Sprintf("no answer in %s; end each answer with a newline, and flush it", p.config.Timeout), message, nil)
	case errors.Is(p.answers.Err(), bufio.ErrTooLong):
		return p.fail(Flooded, fmt.Sprintf("a line is longer than %d MiB", maxLineBytes>>20), message, nil)
	}
	inTime := p.awaitExit()
	p.stop()
	switch {
	case p.ctx.Err() != nil:
		return p.ctx.Err()
	case inTime || p.state.Exited(): // a child that holds its standard error delays the news
		return p.fail(Exited, p.state.String(), message, nil)
	}
	return p.fail(BrokeProtocol, "it closed its standard output", message, nil)
}

// fail stops the process, since nothing more that it says can be trusted, and describes what it did.
func (p *process) fail(what Misbehaviour, detail string, message, answer []byte) *Error {
	p.stop()
	return &Error{
		Program: p.config.Name, Misbehaviour: what, Detail: detail,
		Message: string(message), Answer: string(answer), Stderr: p.stderr.String(),
	}
}

func (p *process) awaitExit() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// dismiss ends the process's input, and stops it if it does not then exit.
func (p *process) dismiss() {
	_ = p.stdin.Close() // it fails only if the process is gone
	p.awaitExit()
	p.stop()
}

func (p *process) stop() {
	p.stopped = true
	p.kill()
	<-p.exited
}
