package oracle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file holds the kernel to what docs/kernel.md says of its conduct. A controller can
// be safe without any of it, so these are no invariants, and no other is held to them.

// Misconduct returns the first event, from 0, at which a coordinator asks needlessly, idles on
// an answer, misreports its stage or goes on past a reason to stop. timeout is its patience.
func Misconduct(run trace.Trace, timeout trace.Time) (event int, detail string) {
	c := conduct{run: run, timeout: timeout, callers: map[trace.Actor]*caller{}, messages: make([]message, 1, len(run)/2)}
	for c.at = range run {
		if detail := c.enter(&run[c.at]); detail != "" {
			return c.at, detail
		}
	}
	return 0, ""
}

type conduct struct {
	run       trace.Trace
	at        int
	timeout   trace.Time
	callers   map[trace.Actor]*caller
	messages  []message // by their number
	delivered trace.MessageID
	proposals []*trace.Proposal
	expiries  []expiry
	charges   []*charge
}

type expiry struct {
	of trace.Digest
	at trace.Time
}

type message struct {
	*trace.Send
	// caller is the sender of a request, or the receiver of a reply.
	caller  *caller
	answers trace.MessageID
	bent    bool
	// stop is why its sender should have begun no effect.
	stop string
	// outrun says that every lineage which its sender had read showed a rival's win.
	outrun bool
}

// A charge is what a coordinator was launched to do.
type charge struct {
	*trace.Launch
	proposal         *trace.Proposal
	expires, retires trace.Time
	// beaten is when a rival won its head, and beatenAfter the last message before that.
	beaten      trace.Time
	beatenAfter trace.MessageID
}

// A caller is one process of a coordinator, since it last started.
type caller struct {
	*charge
	stage trace.Stage
	// awake is when it started, or its last pause ends.
	awake trace.Time
	last  *trace.Send
	sent  trace.Time
	// answered says that news of its last request has come, and leave that this allows an effect to be asked for.
	answered, leave bool
	// putOff says that it has heard "not yet" since that request, and waits for its timeout.
	putOff bool
	// liedTo says that a bent reply has reached it, on which it may rightly wait or ask again.
	liedTo bool
	// A trace does not say what a hint holds. The true one is known by being the only one sent as the rival won.
	hints  []trace.MessageID
	warned bool
	// lineage is the oldest reading to reach it since it last wrote, on which it may still act.
	lineage trace.MessageID
}

const never trace.Time = 1<<53 - 1

func (c *conduct) enter(event *trace.Event) string {
	switch body := event.Body.(type) {
	case *trace.Send:
		return c.send(event, body)
	case *trace.Deliver:
		if c.delivered = body.Message; c.messages[c.delivered].What == trace.Reply {
			return c.hear(event, &c.messages[c.delivered])
		} else if p := c.callers[event.Actor]; p != nil && len(p.hints) == 1 && p.hints[0] == body.Message {
			p.warned = true
		}
	case *trace.Append:
		request := &c.messages[c.delivered]
		if request.outrun && body.Type == trace.RecordAdmitted {
			return fmt.Sprintf("%s was admitted after it had read that a rival had won", request.caller.Coordinator)
		}
		if request.stop != "" && body.Type == trace.RecordIntent && slices.ContainsFunc(request.caller.proposal.Plan, func(s trace.Step) bool { return s.Verb == body.Verb }) {
			return fmt.Sprintf("%s began %s after %s", request.caller.Coordinator, body.Operation, request.stop)
		}
	case *trace.Status:
		if p := c.callers[event.Actor]; body.Stage == trace.Holding || body.Stage == trace.Ended {
			p.stage, p.last = body.Stage, nil
		} else {
			p.stage = body.Stage
		}
	case *trace.Fault:
		if p := c.callers[event.Actor]; p != nil && body.Do == trace.Pause {
			p.awake = event.Time + body.For
		}
	default:
		c.setUp(event)
	}
	return ""
}

func (c *conduct) setUp(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Proposal:
		c.proposals, c.expiries = append(c.proposals, body), append(c.expiries, expiry{body.Digest, body.Expires})
	case *trace.Decision:
		c.expiries = append(c.expiries, expiry{body.Digest, body.Expires})
	case *trace.Mandate:
		c.expiries = append(c.expiries, expiry{body.Digest, body.Expires})
	case *trace.Launch:
		given := &charge{Launch: body, expires: never, retires: never, beaten: never}
		c.charges = append(c.charges, given)
		given.proposal = c.proposals[slices.IndexFunc(c.proposals, func(p *trace.Proposal) bool { return p.Digest == body.Proposal })]
		for _, e := range c.expiries {
			if e.at < given.expires && (e.of == body.Proposal || e.of == body.Decision || e.of == body.Mandate) {
				given.expires = e.at
			}
		}
		c.callers[body.Coordinator] = &caller{charge: given, awake: event.Time}
	case *trace.Replacement:
		c.callers[event.Actor] = &caller{charge: c.callers[body.Of].charge, awake: event.Time}
	case *trace.Restart:
		p := c.callers[event.Actor]
		*p = caller{charge: p.charge, awake: max(p.awake, event.Time)}
	case *trace.Swap:
		for _, given := range c.charges {
			if given.proposal.ExpectedHead == body.Parent && given.Proposal != body.Proposal {
				given.beaten, given.beatenAfter = event.Time, trace.MessageID(len(c.messages)-1)
			}
		}
	case *trace.Retire:
		c.callers[body.Coordinator].retires = event.Time
	}
}

func (c *conduct) send(event *trace.Event, sent *trace.Send) (detail string) {
	m := message{Send: sent}
	if sent.What == trace.Reply {
		fault, struck := c.run[c.at-1].Body.(*trace.Fault)
		m.caller, m.answers, m.bent = c.messages[c.delivered].caller, c.delivered, struck && fault.Do == "bend" && fault.What != "ruling"
	} else if sent.What == trace.Notice {
		if p := c.callers[sent.To]; p.beaten == event.Time && p.awake < event.Time {
			p.hints = append(p.hints, sent.Message)
		}
	} else if m.caller = c.callers[event.Actor]; m.caller != nil {
		p := m.caller
		if fault := p.faultInAsking(sent, event.Time-p.sent >= c.timeout); fault != "" && !p.liedTo {
			detail = fmt.Sprintf("%s sent %s to %s %s", event.Actor, sent.Op, sent.To, fault)
		}
		p.last, p.sent, p.answered, p.leave, p.putOff = sent, event.Time, false, false, false
		m.outrun = !p.liedTo && p.beaten != never && p.lineage > p.beatenAfter
		switch {
		case event.Time >= p.expires:
			m.stop = "its grant had lapsed"
		case event.Time > max(p.retires, p.awake):
			m.stop = "it had heard the order to retire"
		case p.warned && !p.liedTo && (p.lineage == 0 || p.lineage > p.beatenAfter):
			m.stop = "a true notice that a rival had won"
		}
	}
	c.messages = append(c.messages, m)
	return detail
}

func (p *caller) faultInAsking(sent *trace.Send, overdue bool) string {
	question := sent.Op == trace.OpReconcile || sent.Op == trace.OpSeal
	switch {
	case p.stage != trace.Working && (!question && !p.putOff || p.stage != trace.Blocked):
		return fmt.Sprintf("while it reported the stage %q", p.stage)
	case sent.Operation != "" && !question && !p.leave && !slices.Contains(p.OwnVerbs, sent.To):
		return "with no fresh intent, and no word that it was absent or not yet possible"
	case p.last == nil || p.answered || overdue:
		return ""
	}
	// News from outside may make it drop a call, to read the lineage or to journal why it stops.
	if onJournal := p.last.Op == trace.OpLoad || p.last.Op == trace.OpAppend; !onJournal && sent.Op != p.last.Op && (sent.Op == trace.OpAppend || sent.Op == trace.OpLineage) {
		return ""
	}
	return fmt.Sprintf("while its %s was neither answered nor overdue", p.last.Op)
}

func (c *conduct) hear(event *trace.Event, reply *message) string {
	p := reply.caller
	if p == nil {
		return ""
	}
	switch {
	case reply.Op == trace.OpLineage:
		p.lineage = min(cmp.Or(p.lineage, reply.Message), reply.Message)
	case reply.Op == trace.OpAppend && reply.Outcome == trace.Applied && p.last != nil && reply.answers == p.last.Message:
		p.lineage = 0
	}
	if p.liedTo = p.liedTo || reply.bent; p.last == nil || reply.Operation != p.last.Operation || reply.Operation == "" && reply.Op != p.last.Op {
		return ""
	}
	decisive := reply.Outcome == trace.Applied || reply.Outcome == trace.Refused || reply.Outcome == trace.Absent && p.last.Op == trace.OpReconcile
	p.answered, p.putOff = p.answered || decisive, p.putOff || reply.Outcome == trace.NotYet
	p.leave = p.leave || reply.Op == trace.OpAppend && reply.Outcome == trace.Applied || reply.Outcome == trace.Absent || reply.Outcome == trace.NotYet
	if reply.answers != p.last.Message || p.liedTo {
		return ""
	}
	next := &c.run[c.at+1]
	_, reports := next.Body.(*trace.Status)
	_, sends := next.Body.(*trace.Send)
	switch {
	case next.Actor == event.Actor && next.Time == event.Time && (reports || sends):
	case reply.Outcome == trace.Unknown && p.stage != trace.Blocked && !slices.Contains(p.OwnVerbs, p.last.To):
		return fmt.Sprintf("%s heard that %s cannot say, and did not report that it is blocked", event.Actor, p.last.To)
	case len(p.OwnVerbs) > 0 && reply.Operation == "": // under terms it may wait for the writer of an intent
	case decisive && (reply.Outcome != trace.Absent || !p.putOff):
		return fmt.Sprintf("%s did nothing on the answer to its %s", event.Actor, p.last.Op)
	}
	return ""
}
