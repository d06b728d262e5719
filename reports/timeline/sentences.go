package timeline

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

func (*narrator) engine(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Begin:
		return story.Say("%s, with the controller %s", body.Scenario, body.Controller).In(story.Heading), true
	case *trace.Calm:
		return story.Say("calm: no more faults").In(story.Heading), true
	case *trace.End:
		if body.Cause == trace.EndDeadline {
			return story.Say("end: the calm period ran out").In(story.Heading), true
		}
		return story.Say("end").In(story.Heading), true
	case *trace.Restart:
		return story.Say("restarts with no memory"), true
	case *trace.Replacement:
		return story.Say("starts beside %s", body.Of), true
	case *trace.Fault:
		return suffered(body).In(story.Trouble), true
	}
	return story.Sentence{}, false
}

func suffered(fault *trace.Fault) story.Sentence {
	switch fault.Do {
	case trace.Crash:
		return story.Say("crashes")
	case trace.Pause:
		return story.Say("pauses for %d", fault.For)
	case trace.Partition:
		return story.Say("is partitioned for %d", fault.For)
	case trace.Down:
		return story.Say("is down for %d", fault.For)
	case trace.Skew:
		return story.Say("has its clock skewed by %+d", fault.For)
	case faults.Blind:
		return story.Say("cannot reconcile for %d", fault.For)
	case faults.Rotate:
		return story.Say("is made to change its epoch")
	case faults.Lose:
		return story.Say("is made to lose a resource, if it has one")
	case faults.Revoke:
		return story.Say("has its mandate revoked")
	case faults.Withdraw:
		return story.Say("has its transition withdrawn")
	case faults.Expire:
		return story.Say("signs a %s that expires in %d", fault.What, fault.For)
	case faults.Forge:
		return story.Say("hands out a %s with a forged signature", fault.What)
	case faults.Prolong:
		return story.Say("has a %s run longer by %d", fault.What, fault.For)
	case faults.Error:
		return story.Say("gives errors for %d", fault.For)
	case faults.Edit:
		return story.Say("has the content changed under it")
	case faults.Replay:
		return story.Say("have approvals replayed in their name")
	case faults.Rival:
		return story.Say("are raced by a second writer")
	case faults.Bend:
		return story.Say("bends its next %s: %s %s", fault.What, fault.Field, bent(fault))
	default:
		return story.Say("suffers %s%s%s", fault.Do, story.Optional(" of a ", fault.What), story.Optional(" for ", fault.For))
	}
}

func bent(fault *trace.Fault) string {
	switch way := sim.Way(fault.How); way {
	case sim.Same:
		return "is the same as " + fault.With
	case sim.Set:
		return "is " + fault.With
	default:
		return map[sim.Way]string{
			sim.Zero: "is empty", sim.More: "is one more, or longer", sim.Less: "is one less, or shorter", sim.Most: "is the greatest there is",
			sim.Least: "is the least there is", sim.Flip: "is flipped", sim.Omit: "is left out", sim.Repeat: "comes twice",
			sim.Swap: "changes places with the one before", sim.Another: "is another's",
		}[way]
	}
}

func (n *narrator) coordinator(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Trust, *trace.Decision, *trace.Mandate:
		return story.Sentence{}, true
	case *trace.Proposal:
		verbs := make([]trace.Op, len(body.Plan))
		for i, step := range body.Plan {
			verbs[i] = step.Verb
		}
		return story.Say("proposes %s for %s at epoch %d: %s", body.Digest, body.Scope, body.ExpectedEpoch, story.List(verbs)), true
	case *trace.Launch:
		if n.names[digitsOf(body.Proposal)] == string(body.Coordinator) {
			return story.Say("starts %s", body.Coordinator), true
		}
		return story.Say("starts %s%s", body.Coordinator, story.Optional(" for ", body.Proposal)), true
	case *trace.Retire:
		return story.Say("tells %s to retire", body.Coordinator), true
	case *trace.Status:
		before := n.stages[event.Actor]
		n.stages[event.Actor] = body.Stage
		return stands(before, body), true
	}
	return story.Sentence{}, false
}

func stands(before trace.Stage, status *trace.Status) story.Sentence {
	switch {
	case status.Stage == trace.Blocked:
		return story.Say("is blocked: the outcome is unknown").In(story.Trouble)
	case status.Stage == trace.Holding && status.Resource != "":
		return story.Say("holds %s", status.Resource)
	case status.Stage == trace.Holding:
		return story.Say("has done its part, and waits")
	case status.Stage == trace.Ended:
		return story.Say("has ended")
	case before == trace.Blocked:
		return story.Say("is no longer blocked")
	}
	return story.Sentence{}
}

func (*narrator) owner(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Admission:
		return story.Sentence{}, true
	case *trace.Effect:
		return story.Say("applies %s", operation(body.Operation, body.Verb)), true
	case *trace.Refusal:
		return story.Say("refuses %s: %s", operation(body.Operation, body.Verb), body.Reason), true
	case *trace.Repeat:
		if body.Sealed {
			return story.Say("refuses %s, which it had sealed", body.Operation).Folding(), true
		}
		return story.Say("repeats its first answer to %s", body.Operation).Folding(), true
	case *trace.Seal:
		return story.Say("seals %s", body.Operation), true
	case *trace.Revocation:
		return story.Say("records that mandate %s is revoked", body.Mandate), true
	case *trace.Rotation:
		return story.Say("moves to its epoch %d", body.Epoch), true
	case *trace.Job:
		return job(body), true
	case *trace.Holdings:
		if len(body.Resources) == 0 {
			return story.Sentence{}, true
		}
		return story.Say("still holds %s", story.List(body.Resources)), true
	}
	return story.Sentence{}, false
}

// operation names an identity, with its verb if the identity does not show it.
func operation(id trace.OperationID, verb trace.Op) string {
	if strings.Contains(string(id), string(verb)) {
		return string(id)
	}
	return fmt.Sprintf("%s %s", verb, id)
}

func job(job *trace.Job) story.Sentence {
	switch job.State {
	case trace.JobAdmitted:
		return story.Say("admits a job on %s", job.Resource)
	case trace.JobFenced:
		return story.Say("turns away a job at the fence of %s", job.Resource).Folding()
	default:
		return story.Say("ends a job on %s", job.Resource)
	}
}

func (*narrator) store(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Append:
		return story.Say("journals %s", record(body)), true
	case *trace.Forget:
		return story.Say("loses the last record of the journal of %s", body.Journal).In(story.Trouble), true
	case *trace.Swap:
		return story.Say("moves the head of %s to epoch %d: %s wins", body.Scope, body.Epoch, body.Proposal), true
	}
	return story.Sentence{}, false
}

// records words the records of a transition that have no operation.
var records = map[trace.RecordType]string{
	trace.RecordAdmitted: "that %s is admitted", trace.RecordCommit: "that %s will commit", trace.RecordActivation: "that %s has won",
	trace.RecordLost: "that %s has lost", trace.RecordAbort: "that %s aborts", trace.RecordRetire: "that %s retires",
	trace.RecordEnding: "that %s has ended",
}

func record(r *trace.Append) string {
	subject := fmt.Sprintf("%s for %s", r.Type, r.Journal)
	if r.Operation != "" {
		subject = fmt.Sprintf("the %s for %s", r.Type, operation(r.Operation, r.Verb))
	} else if format, known := records[r.Type]; known {
		subject = fmt.Sprintf(format, r.Journal)
	}
	return subject + story.Optional(" as ", r.Ending) + story.Optional("; the winner is ", r.Winner) + story.Optional(": ", r.Reason) +
		story.Optional(", leaving ", story.List(r.Residual)) + story.Optional(" ", story.Data(r.Data))
}
