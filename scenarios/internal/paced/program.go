package paced

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/morphsim/morphsim/internal/child"
)

// A program is one start of the command under test, in a process group of its own.
type program struct {
	kill   context.CancelFunc
	exited chan struct{}
	state  string // set once exited is closed
}

const (
	// outputBytes is how much of a program's last output an error quotes.
	outputBytes = 4 << 10
	// exitGrace is how long a program has to exit by itself, once it is told that all is over.
	exitGrace = time.Second
)

func start(ctx context.Context, command, url string, lifeline *os.File, output *child.Tail) (*program, error) {
	alive, kill := context.WithCancel(ctx)
	shell := child.Shell(alive, command, lifeline)
	shell.Env, shell.Stdout, shell.Stderr, shell.WaitDelay = append(os.Environ(), "MORPHSIM_URL="+url), output, output, exitGrace/4
	if err := shell.Start(); err != nil {
		kill()
		return nil, err
	}
	p := &program{kill: kill, exited: make(chan struct{})}
	go func() {
		_ = shell.Wait()   // its state says all that the error does
		_ = shell.Cancel() // whatever it left running
		p.state = shell.ProcessState.String()
		close(p.exited)
	}()
	return p, nil
}

func (p *program) stop() {
	p.kill()
	<-p.exited
}

// A misbehaviour is what a program did that leaves no verdict, with its last output.
type misbehaviour struct{ what, output string }

func (m misbehaviour) Error() string {
	if strings.TrimSpace(m.output) == "" {
		return fmt.Sprintf("the program %s, and printed nothing", m.what)
	}
	text := fmt.Sprintf("the program %s. Its last output:", m.what)
	for line := range strings.Lines(m.output) {
		text += "\n  " + child.Printable(strings.TrimRight(line, "\r\n"))
	}
	return text
}

// Timeout reports that there is no run to make again.
func (misbehaviour) Timeout() bool { return true }
