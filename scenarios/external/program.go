package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/morphsim/morphsim/internal/child"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// DefaultTimeout is how long a program may take over one answer, its first included.
const DefaultTimeout = 10 * time.Second

const maxVersionBytes = 200

// Config says how to run a program.
type Config struct {
	// Name is what studies, traces and errors call it.
	Name string
	// Command is a command line for sh.
	Command string
	// Timeout replaces DefaultTimeout, if it is not 0.
	Timeout time.Duration
}

// A Program is a pool of processes that run one command: one for each run in
// progress, and others that repeat finished runs. It is safe for concurrent use.
type Program struct {
	ctx      context.Context
	cancel   context.CancelFunc
	config   Config
	declared declaration
	// Processes watch lifeline, which ends when this process closes anchor or dies.
	lifeline, anchor *os.File

	// answers holds what machines said to each history, for the runs that are not audited. read holds each answer by its text.
	answers memory[history, *answer]
	read    memory[string, *answer]

	mutex sync.Mutex
	idle  []*process
}

// Start starts a program and reads its handshake. Every process of it is killed
// when ctx ends. The caller must Close it.
func Start(ctx context.Context, config Config) (*Program, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	p := &Program{config: config}
	var err error
	if p.lifeline, p.anchor, err = os.Pipe(); err != nil {
		return nil, err
	}
	p.ctx, p.cancel = context.WithCancel(ctx)
	first, declared, err := p.greet()
	if err != nil {
		p.Close()
		return nil, err
	}
	p.declared = declared
	p.release(first)
	return p, nil
}

// Name returns the name that the program was given.
func (p *Program) Name() string { return p.config.Name }

// Version returns the version that the program declares.
func (p *Program) Version() string { return p.declared.Version }

// Controller returns the program as a controller, if it declares that role.
func (p *Program) Controller() (world.Controller, bool) {
	return world.Controller{
		Name: p.config.Name, Version: p.Version(), Keeps: p.declared.Keeps, Open: p.opener(true), OpenOnce: p.opener(false), TimesOut: true,
	}, slices.Contains(p.declared.Roles, controllerRole)
}

// Policy returns the program as a policy, if it declares that role.
func (p *Program) Policy() (world.Policy, bool) {
	decider := func(audited bool) func(world.Situation) (world.Wish, error) {
		return func(situation world.Situation) (world.Wish, error) { return p.decide(situation, audited) }
	}
	return world.Policy{
		Name: p.config.Name, Version: p.Version(), Decide: decider(true), DecideOnce: decider(false), TimesOut: true,
	}, slices.Contains(p.declared.Roles, policyRole)
}

// Close ends every process of the program, and waits for those that no run is using.
func (p *Program) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var dismissals sync.WaitGroup
	for _, idle := range p.idle {
		dismissals.Go(idle.dismiss)
	}
	dismissals.Wait()
	p.idle = nil
	p.cancel()
	_, _ = p.lifeline.Close(), p.anchor.Close() // nothing was written to them
}

// acquire returns a process for the caller's sole use, until it calls release.
func (p *Program) acquire() (*process, error) {
	p.mutex.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mutex.Unlock()
		idle := p.idle[last]
		p.idle = p.idle[:last]
		return idle, nil
	}
	p.mutex.Unlock()

	fresh, declared, err := p.greet()
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(declared, p.declared) {
		changed := fresh.fail(Nondeterministic, "its handshake changed; was it edited while it ran?", nil, encode(p.declared))
		changed.Again = string(encode(declared))
		return nil, changed
	}
	return fresh, nil
}

func (p *Program) release(used *process) {
	if used.stopped {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, used)
}

// greet starts a process and shakes hands with it.
func (p *Program) greet() (*process, declaration, error) {
	fresh, err := spawn(p.ctx, &p.config, p.lifeline)
	if err != nil {
		return nil, declaration{}, err
	}
	const id = 1
	message := encode(hello{header: header{ID: id, Type: helloType}, Protocol: Protocol, Name: p.config.Name})
	answer, err := fresh.ask(message)
	if err != nil {
		return nil, declaration{}, err
	}
	declared, err := decode[declaration](answer)
	if err = cmp.Or(err, checkID(declared.ID, id), declared.check()); err != nil {
		return nil, declaration{}, fresh.fail(BrokeProtocol, err.Error(), message, answer)
	}
	return fresh, declared, nil
}

func (d *declaration) check() (err error) {
	switch {
	case d.Protocol != Protocol:
		return fmt.Errorf(`its "protocol" is %d, and this morphsim speaks %d`, d.Protocol, Protocol)
	case d.Version == "" || len(d.Version) > maxVersionBytes || child.Printable(d.Version) != d.Version:
		return fmt.Errorf(`its "version" must be one line of 1 to %d bytes`, maxVersionBytes)
	case len(d.Roles) == 0:
		return errors.New(`its "roles" must list "controller", "policy" or both`)
	}
	for _, declared := range d.Roles {
		err = cmp.Or(err, oneOf("role", declared, controllerRole, policyRole))
	}
	for _, kept := range d.Keeps {
		err = cmp.Or(err, oneOf("class of records", kept, trace.KeepsIntents, trace.KeepsEndings, trace.KeepsAdmissions))
	}
	return err
}

// decide puts one situation to the program as a policy.
func (p *Program) decide(situation world.Situation, audited bool) (world.Wish, error) {
	asked, err := p.acquire()
	if err != nil {
		return "", err
	}
	defer p.release(asked)
	const id = 2
	message := encode(question{header: header{ID: id, Type: decideType}, Situation: situation})
	answer, err := asked.ask(message)
	if err != nil {
		return "", err
	}
	decided, err := decode[decision](answer)
	if err = cmp.Or(err, checkID(decided.ID, id), oneOf("wish", decided.Wish, world.Keep, world.Recruit, world.Dismiss)); err != nil {
		return "", asked.fail(BrokeProtocol, err.Error(), message, answer)
	}
	if !audited {
		return decided.Wish, nil
	}
	return decided.Wish, p.audit(asked, dialogue{messages: [][]byte{message}, answers: [][]byte{answer}})
}
