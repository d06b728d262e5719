package sim

import "github.com/morphsim/morphsim/sim/trace"

// A Context is a process's only way to act on its world. It is valid only during
// a step. A process that is crashed in the middle of its step, by a fault that one
// of its own messages sets off, does nothing more in that step.
type Context struct {
	world *World
	self  ID
}

// Alive reports whether the process can still act in this step.
func (c *Context) Alive() bool { return c.world.slots[c.self].process != nil && c.world.err == nil }

// Self returns the process's own ID.
func (c *Context) Self() ID { return c.self }

// Name returns the name of a process.
func (c *Context) Name(id ID) trace.Actor { return c.world.slots[id].name }

// Lookup finds a process by name.
func (c *Context) Lookup(name trace.Actor) (ID, bool) { return c.world.Lookup(name) }

// Now returns the true time, which only the harness's own processes may use.
func (c *Context) Now() Time { return c.world.now }

// Clock returns the time on the process's own clock, which a fault can skew.
func (c *Context) Clock() Time { return c.world.now + c.world.slots[c.self].skew }

// Send sends a message over the network, where it is traced and faults can strike it.
func (c *Context) Send(to ID, message Message) {
	if c.Alive() {
		c.world.send(c.self, to, message)
	}
}

// Tell hands a message to a process at once, untraced and beyond the reach of
// faults. It is for the harness's own wiring. A crashed process misses it.
func (c *Context) Tell(to ID, message Message) {
	if c.Alive() {
		c.world.schedule(c.world.now, event{to: to, Input: Input{Kind: told, From: c.self, Message: message}})
	}
}

// SetTimer makes a timer fire after a span of time, in place of any of the same ID.
func (c *Context) SetTimer(id TimerID, after Time) {
	if c.Alive() {
		c.world.setTimer(c.self, id, c.world.now+max(after, 0))
	}
}

// CancelTimer stops a timer, if it is set.
func (c *Context) CancelTimer(id TimerID) { c.world.cancelTimer(c.self, id) }

// Record adds an event to the trace, with this process as its actor.
func (c *Context) Record(body trace.Body) {
	if c.Alive() {
		c.world.record(c.world.slots[c.self].name, body)
	}
}

// Fault offers the adversary a point that is not a message, such as a job starting
// or a mandate being signed for subject, and returns the fault that strikes there.
// The caller must carry it out: it is already in the trace.
func (c *Context) Fault(what trace.What, op trace.Op, subject trace.Actor) (Fault, bool) {
	return c.world.offer(c.self, what, op, subject)
}

// Spawn adds a process, which starts after this step.
func (c *Context) Spawn(spec Spec) ID { return c.world.Add(spec) }

// Exit ends this process for good.
func (c *Context) Exit() {
	if c.Alive() {
		c.world.cancelTimers(c.self)
		process := &c.world.slots[c.self]
		process.process, process.exited = nil, true
	}
}

// Calm stops all faults, and starts the period at whose end the run is cut off.
func (c *Context) Calm() { c.world.beginCalm() }

// Fail abandons the run, with no verdict. It is for trouble outside the
// simulation, such as a real store that cannot be reached.
func (c *Context) Fail(err error) {
	if c.world.err == nil {
		c.world.err = err
	}
}
