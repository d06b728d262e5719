package crashtest

import (
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
	"os/exec"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
)

// A child is a coordinator as the test knows it, across its processes. As a
// sim.Process it does in the record what they do outside.
type child struct {
	trial   *trial
	name    string
	grant   *kernel.Grant
	id      sim.ID
	command *exec.Cmd

	// calls are the halts whose requests are with an owner.
	calls map[*kernel.Request]*arrival
	// copied counts the records of its journal that are in the trace.
	copied      int
	ended, told bool
}

// An arrival is a halt of one process.
type arrival struct {
	Halt
	who     *child
	process *exec.Cmd
	answer  chan kernel.Reply
}

func (a *arrival) release() { a.answer <- kernel.Reply{} }

// A Line takes one process's calls.
type Line struct {
	who     *child
	process *exec.Cmd
}

func (l Line) Halt(at Halt, reply *kernel.Reply) error {
	a, over := &arrival{Halt: at, who: l.who, process: l.process, answer: make(chan kernel.Reply, 1)}, l.who.trial.t.Context()
	select {
	case l.who.trial.arrivals <- a:
	case <-over.Done():
	}
	select {
	case *reply = <-a.answer:
	case <-over.Done():
	}
	return over.Err()
}

func (c *child) start() {
	t, given := c.trial.t, c.trial.orders
	given.Grant = c.grant
	self, err := os.Executable()
	require.NoError(t, err)
	c.command = exec.CommandContext(t.Context(), self)
	c.command.Env, c.command.Stderr = append(os.Environ(), ordersVariable+"="+string(kernel.Encode(given))), os.Stderr
	stdin, err := c.command.StdinPipe()
	require.NoError(t, err)
	stdout, err := c.command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, c.command.Start())
	server := rpc.NewServer()
	require.NoError(t, server.Register(Line{c, c.command}))
	go server.ServeCodec(jsonrpc.NewServerCodec(pipes{stdout, stdin}))
}

func (c *child) kill() {
	require.NoError(c.trial.t, c.command.Process.Kill())
	require.EqualError(c.trial.t, c.command.Wait(), "signal: killed")
}

// An instruction is something to do in the record, in a coordinator's name.
type instruction struct {
	fixture.Wiring
	do func(*sim.Context)
}

func (c *child) act(ctx *sim.Context, do func(*sim.Context)) { ctx.Tell(c.id, instruction{do: do}) }

func (c *child) send(ctx *sim.Context, request *kernel.Request) {
	to, _ := ctx.Lookup(actor(request.To))
	c.act(ctx, func(ctx *sim.Context) { ctx.Send(to, fixture.Request{Request: request}) })
}

func (c *child) Step(ctx *sim.Context, in *sim.Input) {
	switch message := in.Message.(type) {
	case instruction:
		message.do(ctx)
	case fixture.Reply:
		if message.Request.To == kernel.Store {
			require.Equal(c.trial.t, kernel.Applied, message.Outcome, "the database holds a write whose condition was not met")
		} else {
			c.calls[message.Request].answer <- *message.Reply
		}
	}
}
