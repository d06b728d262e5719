package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
)

// This file judges, as part of plan-advances, that the planner takes a grant exactly when it holds and is for what was asked.

const approver trace.Actor = "approver"

// approvals are the approver's answers since the journal's last.
type approvals struct {
	// tries counts the journalled ones, and denials how often it had said no by the last.
	tries, denials int
	sent           []reply
	// asked is the proposal that the approver makes of the request in hand, and garbled says that its reply to that cannot be read.
	asked   *trace.Proposal
	garbled bool
}

// A reply is a grant as it was sent, with what is wrong with it for this try, beside what is wrong with it for any.
type reply struct {
	approval.Grant
	at      trace.Time
	misfits []trace.Reason
}

func (j *Observer) observeApprover(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Deliver:
		j.asked, j.garbled = nil, false
	case *trace.Proposal:
		j.asked = cmp.Or(j.asked, body)
	case *trace.Fault:
		j.garbled = j.garbled || body.What == Hindrance
	case *trace.Send:
		if body.Outcome == trace.Applied && j.Coordinator(body.To) == j.planner && j.asked != nil && strings.HasSuffix(j.asked.Name, fmt.Sprint("/", j.tries)) {
			j.sent = append(j.sent, j.reply())
		}
	}
}

func (j *Observer) reply() reply {
	r := reply{Grant: j.replies.Latest(), at: j.Now()}
	if j.garbled || r.Proposal == nil {
		return reply{misfits: []trace.Reason{"malformed"}}
	}
	if r.Scope != j.plan.Scope {
		r.misfits = append(r.misfits, "wrong_scope")
	}
	if r.Proposer != j.asked.Proposer {
		r.misfits = append(r.misfits, "wrong_subject")
	}
	if !slices.EqualFunc(r.Plan, j.asked.Plan, func(a, b trace.Step) bool { a.OwnerEpoch = b.OwnerEpoch; return a == b }) {
		r.misfits = append(r.misfits, "wrong_plan")
	}
	return r
}

func (j *Observer) objections(r reply, at trace.Time) []trace.Reason {
	if r.Proposal == nil {
		return r.misfits
	}
	return append(j.replies.Objections(r.Grant, at), r.misfits...)
}

// An answer is the journal's record of what the approver said to one try at an effect.
type answer struct {
	effect
	Refusal trace.Reason
	At      trace.Time
}

type effect struct{ Owner, Verb, Input string }

func (j *Observer) approved(a *answer) {
	r, denials := j.active(), j.replies.Denials(j.planner)
	sound := func(sent reply) bool { return len(j.objections(sent, sent.at)) == 0 }
	flawed := func(sent reply) bool { return slices.Contains(j.objections(sent, j.replies.Horizon()), a.Refusal) }
	switch {
	case a.Refusal == "" && !slices.ContainsFunc(j.sent, sound):
		j.Violate(planAdvances, "%s takes a grant to %s that does not hold, or is not for that", r.ID, a.Verb)
	case a.Refusal == "":
	case a.Refusal == approval.Denied && denials > j.denials, slices.ContainsFunc(j.sent, flawed):
		j.Reach(refusedFor(a.Refusal))
	default:
		j.Violate(planAdvances, "%s goes without a grant for %s, which is not what the approver answered", r.ID, a.Refusal)
	}
	j.approvals = approvals{tries: j.tries + 1, denials: denials}
	if j.terms == nil || r.asked == nil {
		return
	}
	if last, again := r.asked[a.effect]; again && a.At < last+j.terms.Timeout {
		j.Violate(planAdvances, "%s tries to %s again less than a timeout after the last try", r.ID, a.Verb)
	}
	j.checkTime(a.At)
	r.asked[a.effect] = a.At
}
