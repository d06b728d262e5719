package timeline

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/sim/trace"
)

func (*narrator) engine(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Begin:
		return say("%s, with the controller %s", body.Scenario, body.Controller).in(Heading), true
	case *trace.Calm:
		return say("calm: no more faults").in(Heading), true
	case *trace.End:
		if body.Cause == trace.EndDeadline {
			return say("end: the calm period ran out").in(Heading), true
		}
		return say("end").in(Heading), true
	case *trace.Restart:
		return say("restarts with no memory"), true
	case *trace.Replacement:
		return say("starts beside %s", body.Of), true
	case *trace.Fault:
		return suffered(body).in(Trouble), true
	}
	return sentence{}, false
}

func suffered(fault *trace.Fault) sentence {
	switch fault.Do {
	case trace.Crash:
		return say("crashes")
	case trace.Pause:
		return say("pauses for %d", fault.For)
	case trace.Partition:
		return say("is partitioned for %d", fault.For)
	case trace.Down:
		return say("is down for %d", fault.For)
	case trace.Skew:
		return say("has its clock skewed by %+d", fault.For)
	case faults.Blind:
		return say("cannot reconcile for %d", fault.For)
	case faults.Rotate:
		return say("is made to change its epoch")
	case faults.Lose:
		return say("is made to lose a resource, if it has one")
	case faults.Revoke:
		return say("has its mandate revoked")
	case faults.Withdraw:
		return say("has its transition withdrawn")
	case faults.Expire:
		return say("signs a %s that expires in %d", fault.What, fault.For)
	case faults.Forge:
		return say("hands out a %s with a forged signature", fault.What)
	case faults.Prolong:
		return say("has a %s run longer by %d", fault.What, fault.For)
	case faults.Error:
		return say("gives errors for %d", fault.For)
	case faults.Edit:
		return say("has the content changed under it")
	case faults.Replay:
		return say("have approvals replayed in their name")
	case faults.Rival:
		return say("are raced by a second writer")
	default:
		return say("suffers %s%s%s", fault.Do, wording.Optional(" of a ", fault.What), wording.Optional(" for ", fault.For))
	}
}

func (n *narrator) coordinator(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Trust, *trace.Decision, *trace.Mandate:
		return sentence{}, true
	case *trace.Proposal:
		verbs := make([]trace.Op, len(body.Plan))
		for i, step := range body.Plan {
			verbs[i] = step.Verb
		}
		return say("proposes %s for %s at epoch %d: %s", body.Digest, body.Scope, body.ExpectedEpoch, list(verbs)), true
	case *trace.Launch:
		if n.names[digitsOf(body.Proposal)] == string(body.Coordinator) {
			return say("starts %s", body.Coordinator), true
		}
		return say("starts %s%s", body.Coordinator, wording.Optional(" for ", body.Proposal)), true
	case *trace.Retire:
		return say("tells %s to retire", body.Coordinator), true
	case *trace.Status:
		before := n.stages[event.Actor]
		n.stages[event.Actor] = body.Stage
		return stands(before, body), true
	}
	return sentence{}, false
}

func stands(before trace.Stage, status *trace.Status) sentence {
	switch {
	case status.Stage == trace.Blocked:
		return say("is blocked: the outcome is unknown").in(Trouble)
	case status.Stage == trace.Holding && status.Resource != "":
		return say("holds %s", status.Resource)
	case status.Stage == trace.Holding:
		return say("has done its part, and waits")
	case status.Stage == trace.Ended:
		return say("has ended")
	case before == trace.Blocked:
		return say("is no longer blocked")
	}
	return sentence{}
}

func (*narrator) owner(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Admission:
		return sentence{}, true
	case *trace.Effect:
		return say("applies %s", operation(body.Operation, body.Verb)), true
	case *trace.Refusal:
		return say("refuses %s: %s", operation(body.Operation, body.Verb), body.Reason), true
	case *trace.Repeat:
		if body.Sealed {
			return say("refuses %s, which it had sealed", body.Operation).folding(), true
		}
		return say("repeats its first answer to %s", body.Operation).folding(), true
	case *trace.Seal:
		return say("seals %s", body.Operation), true
	case *trace.Revocation:
		return say("records that mandate %s is revoked", body.Mandate), true
	case *trace.Rotation:
		return say("moves to its epoch %d", body.Epoch), true
	case *trace.Job:
		return job(body), true
	case *trace.Holdings:
		if len(body.Resources) == 0 {
			return sentence{}, true
		}
		return say("still holds %s", list(body.Resources)), true
	}
	return sentence{}, false
}

// operation names an identity, with its verb if the identity does not show it.
func operation(id trace.OperationID, verb trace.Op) string {
	if strings.Contains(string(id), string(verb)) {
		return string(id)
	}
	return fmt.Sprintf("%s %s", verb, id)
}

func job(job *trace.Job) sentence {
	switch job.State {
	case trace.JobAdmitted:
		return say("admits a job on %s", job.Resource)
	case trace.JobFenced:
		return say("turns away a job at the fence of %s", job.Resource).folding()
	default:
		return say("ends a job on %s", job.Resource)
	}
}

func (*narrator) store(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Append:
		return say("journals %s", record(body)), true
	case *trace.Forget:
		return say("loses the last record of the journal of %s", body.Journal).in(Trouble), true
	case *trace.Swap:
		return say("moves the head of %s to epoch %d: %s wins", body.Scope, body.Epoch, body.Proposal), true
	}
	return sentence{}, false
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
	return subject + wording.Optional(" as ", r.Ending) + wording.Optional("; the winner is ", r.Winner) + wording.Optional(": ", r.Reason) +
		wording.Optional(", leaving ", list(r.Residual)) + wording.Optional(" ", brief(r.Data))
}

const phaseHeading = "phase "

func (*narrator) mission(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Mission:
		return say("has %d phases and %d units; a specialist is forecast in %v and needed in %v",
			body.Phases, body.RoleBudget, body.Forecast, body.Need), true
	case *trace.Phase:
		return say("%s%d", phaseHeading, body.Phase).in(Heading), true
	case *trace.Task:
		return say("gets the %s task %s, version %d", body.Type, body.ID, body.Version), true
	case *trace.Meter:
		if body.Stopped {
			return say("stops the mission: the budget is spent").in(Trouble), true
		}
		return say("charges %d for the phase", body.Units), true
	case *trace.Artifact:
		return say("completes %s, version %d: %d/%d%s", body.ID, body.Version,
			body.Value.Numerator, body.Value.Denominator, wording.Optional(", by ", body.Specialist)), true
	case *trace.Report:
		return say("reports on %d tasks", len(body.Entries)), true
	}
	return sentence{}, false
}
