package external

import (
	"cmp"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// describe returns the message that tells the program of an input.
func (m *machine) describe(id int, in kernel.Input) input {
	message := input{header: header{ID: id}, Machine: m.number, Now: in.Now}
	switch in.Kind {
	case kernel.Start:
		message.Type, message.assignment = startType, assign(&m.assigned)
	case kernel.Replied:
		message.Type, message.Request, message.Reply = replyType, m.session.written[in.Reply.Request], in.Reply
	case kernel.TimedOut:
		message.Type, message.Timer = timeoutType, &in.Timer
	case kernel.Signalled:
		message.Type, message.Signal, message.Epoch = signalType, in.Signal.Type, in.Signal.Epoch
	}
	return message
}

func assign(assigned *world.Assignment) *assignment {
	grant, trust := assigned.Grant, assigned.Trust
	plan := make([]plannedStep, len(grant.Proposal.Plan))
	for i, effect := range grant.Proposal.Plan {
		plan[i].Effect = offer(grant.Request(i))
		if assigned.Stages != nil {
			plan[i].Stage = &assigned.Stages[i]
		}
		if effect.Undo == "" {
			continue
		}
		plan[i].Undo = offer(grant.Cleanup(i, effect.Undo))
		if effect.Verb.RunsJobs() && assigned.Terms == nil {
			plan[i].Checkpoint, plan[i].Fence = offer(grant.Cleanup(i, kernel.Checkpoint)), offer(grant.Cleanup(i, kernel.Fence))
		}
	}
	return &assignment{
		Coordinator: assigned.Coordinator, Incarnation: assigned.Incarnation,
		Timeout: assigned.Timeout, SkewBound: trust.SkewBound,
		Plan: plan, Successor: grant.Successor(), Grant: grant, Terms: assigned.Terms,
		Invalid: cmp.Or(trust.CheckDecision(grant), trust.CheckMandate(grant)), Admission: admission(assigned.Policy),
	}
}

// offer returns a request to an owner in the form in which a program sends it.
func offer(r *kernel.Request) *request {
	return &request{To: r.To, Op: r.Op, Operation: r.Operation, Step: &r.Step, Resource: r.Resource}
}
