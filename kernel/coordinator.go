package kernel

import "slices"

// A Coordinator is the Machine that runs a Protocol. It owns the hard parts:
// recovering the journal, conditional appends, and what to do after a timeout.
// It has one call in flight and one timer.
type Coordinator struct {
	protocol Protocol
	journal  JournalID
	timeout  Time

	view     View
	activity activity
	call     Step // the step being taken, while the activity is one of a call's
	status   Status
}

// An activity is what a coordinator is waiting for.
type activity uint8

const (
	loading     activity = iota // the journal, which it does not know
	appending                   // the answer to its append
	appended                    // nothing: its own record has just become durable
	idle                        // nothing, or a signal
	requested                   // the answer to its request
	reconciling                 // the answer to its question about an identity
	deferred                    // a timeout, after which it sends its request again
	retrying                    // a timeout, after which it decides again
	doubting                    // a timeout, after which it loads the journal and decides again
	trying                      // any answer from an owner that keeps only some Promises, or a timeout
)

const onlyTimer TimerID = 0

// NewCoordinator returns a machine that runs a protocol on a journal. timeout is
// how long it waits for any answer before asking again.
func NewCoordinator(journal JournalID, protocol Protocol, timeout Time) *Coordinator {
	return &Coordinator{protocol: protocol, journal: journal, timeout: timeout}
}

// Step implements Machine.
func (c *Coordinator) Step(in Input, out *Commands) {
	if c.status.Stage == Ended {
		return
	}
	c.view.Now = in.Now
	timedOut := false
	switch in.Kind {
	case Start:
		c.report(Status{Stage: Working}, out)
		c.load(out)
	case Replied:
		c.onReply(in.Reply, out)
	case TimedOut:
		timedOut = c.onTimeout(out)
	case Signalled:
		if !slices.Contains(c.view.signals, in.Signal) {
			c.view.signals = append(slices.Clip(c.view.signals), in.Signal)
		}
	}
	if c.activity != loading && c.activity != appending {
		c.take(c.protocol.Next(&c.view), timedOut, out)
	}
}

func (c *Coordinator) onReply(reply *Reply, out *Commands) {
	switch reply.Request.Op {
	case Load:
		c.onLoaded(reply)
	case Append:
		c.onAppended(reply, out)
	default:
		if c.view.Promised(reply.Request.To) {
			c.view.tries.hear(reply, c.view.Now)
		} else {
			c.onAnswer(reply, out)
		}
	}
}

// onTimeout reports whether the call in flight, if it is still wanted, is overdue.
func (c *Coordinator) onTimeout(out *Commands) bool {
	switch c.activity {
	case loading, appending:
		c.load(out)
	case retrying:
		c.view.answers, c.activity = nil, idle
	case doubting:
		c.view.answers = nil
		c.load(out)
	case trying:
		c.view.tries.awaited = false
	default:
		return true
	}
	return false
}

func (c *Coordinator) take(step Step, timedOut bool, out *Commands) {
	if t := c.view.tries; t != nil && step.kind != awaitStep {
		t.awaited = false // the timer is about to serve something else
	}
	switch step.kind {
	case writeStep:
		c.append(step.record, out)
	case effectStep, sealStep, askStep:
		c.pursue(step, timedOut, out)
	case tryStep, awaitStep, sleepStep:
		c.try(step, out)
	case retryStep:
		c.wait(retrying, out)
	case reloadStep:
		c.wait(doubting, out)
	case restStep:
		c.activity, c.call = idle, Step{}
		out.StopTimer(onlyTimer)
		c.report(step.status, out)
	case failStep:
		out.Err = step.err
	case noStep:
		panic("kernel: a protocol returned the zero Step")
	}
}

func (c *Coordinator) wait(next activity, out *Commands) {
	if c.activity != next {
		c.activity, c.call = next, Step{}
		out.SetTimer(onlyTimer, c.timeout)
	}
}

func (c *Coordinator) send(request *Request, next activity, out *Commands) {
	c.activity = next
	out.Send(request)
	out.SetTimer(onlyTimer, c.timeout)
}

func (c *Coordinator) report(status Status, out *Commands) {
	if c.status != status {
		c.status, out.Status = status, status
	}
}
