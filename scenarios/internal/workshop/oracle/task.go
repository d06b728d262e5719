package oracle

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges task-continues. That the records are those of a sound task is for
// the judge of tasks, which sits beside this one.

const consumer trace.WorkItemID = "consumer"

type task struct {
	*trace.CapabilityTask
	invocations []*invocation
	// consumed is the consumer's result, if it has one.
	consumed    *trace.WorkResult
	lastRefused trace.Op
	// retries is how often an effect may be approved anew.
	retries int
}

type invocation struct {
	trace.WorkInvocation
	call *trace.ModuleCall
}

func (t *task) output() (int64, bool) {
	if t.consumed == nil || len(t.consumed.Outputs) != 1 {
		return 0, false
	}
	number, err := strconv.ParseInt(t.consumed.Outputs[0].Data, 10, 64)
	return number, err == nil
}

func (t *task) contract(operation trace.Op) (trace.Contract, bool) {
	at := slices.IndexFunc(t.Missing, func(m trace.MissingOperation) bool { return m.Operation == operation })
	if at < 0 {
		return trace.Contract{}, false
	}
	return t.Missing[at].Contract, true
}

func (t *task) invocation(id trace.WorkInvocationID) *invocation {
	return find(t.invocations, func(i *invocation) bool { return i.ID == id })
}

func (j *observer) append(t *task, record *trace.Append) {
	switch record.Type {
	case trace.RecordWorkNeed:
		j.raised(t, record)
	case trace.RecordWorkInvocation:
		j.invoked(t, &invocation{WorkInvocation: data[trace.WorkInvocation](j, record)})
	case trace.RecordWorkResult:
		j.concluded(t, new(data[trace.WorkResult](j, record)))
	case trace.RecordWorkFailure:
		failure := data[trace.WorkFailure](j, record)
		if n := j.latest(t); failure.Invocation == "" && (n == nil || n.refusal == "" || n.refusal != failure.Reason || failure.Passing) {
			j.Violate(trueRefusal, "%s of %s fails as %s, which is not how its need ended", failure.Item, t.Task, failure.Reason)
		}
	case trace.RecordWorkEnd:
		j.checkFinished(t)
	case trace.RecordReceipt, trace.RecordRefusal:
		if n := j.latest(t); n != nil && j.proposer(record.Proposal) == t {
			n.settle(record)
		}
	default:
		if n := find(j.needs, func(n *need) bool { return n.task == t && n.name == record.Operation }); n != nil {
			j.journalled(n, record)
		}
	}
}

func (j *observer) raised(t *task, record *trace.Append) {
	stated := data[trace.WorkNeed](j, record)
	n := &need{task: t, item: stated.Item, operation: stated.Operation, digest: sha256.Sum256([]byte("morphsim/work/need/1\n" + record.Data))}
	n.name = trace.OperationID("need/" + hex.EncodeToString(n.digest[:8]))
	n.contract, _ = t.contract(n.operation)
	j.needs = append(j.needs, n)
	j.pass(n, record)
}

// met returns the need by which a task has a module for an operation, or nil.
func (j *observer) met(t *task, operation trace.Op) *need {
	return find(j.needs, func(n *need) bool { return n.task == t && n.operation == operation && n.installation != nil })
}

func (j *observer) invoked(t *task, i *invocation) {
	t.invocations = append(t.invocations, i)
	if _, missing := t.contract(i.Operation); !missing {
		return
	}
	switch n := j.met(t, i.Operation); {
	case n == nil:
		j.Violate(workgraph.NeedBinds, "%s is invoked while it still needs a capability", i.ID)
	case n.installation.Module.Digest != i.Artifact:
		j.Violate(sameBytes, "%s cites %s, and %s is installed", i.ID, i.Artifact, n.installation.Module.Digest)
	case n.item != i.Item:
		j.Reach(calledTwice)
	}
}

func (j *observer) called(by trace.Actor, call *trace.ModuleCall) {
	j.calls, j.fuel = j.calls+1, j.fuel+call.Fuel
	t := find(j.tasks, func(t *task) bool { return t.Task == call.Task })
	var i *invocation
	if t != nil {
		i = t.invocation(call.Invocation)
	}
	if i == nil {
		j.Violate(workgraph.NeedBinds, "%s ran a module for %s, which no journal holds", by, call.Invocation)
		return
	}
	i.call = call
	switch n := j.met(t, i.Operation); {
	case n == nil || n.installation.Module != call.Module || n.runtime != by:
		j.Violate(admittedHere, "%s ran %s for %s, and had not installed it for that task", by, call.Module.Digest, i.ID)
	case len(i.Arguments) != 1 || i.Arguments[0].Data != strconv.FormatInt(call.Input, 10):
		j.Violate(taskContinues, "%s ran %s on %d, which is not its input", by, i.ID, call.Input)
	case call.Reason != "" || call.Output != expected(n.contract, call.Input):
		j.Violate(taskContinues, "the module gave %s %d for %d, and the contract says %d", i.ID, call.Output, call.Input, expected(n.contract, call.Input))
	}
}

// concluded follows the number through a task: a module changes it, and every other item passes it on.
func (j *observer) concluded(t *task, r *trace.WorkResult) {
	if r.Item == consumer {
		t.consumed = r
	}
	i := t.invocation(r.Invocation)
	if i == nil {
		return // the judge of tasks reports that
	}
	gives := func(text string) bool { return len(r.Outputs) == 1 && r.Outputs[0].Data == text }
	switch _, missing := t.contract(i.Operation); {
	case missing && (i.call == nil || !gives(strconv.FormatInt(i.call.Output, 10))):
		j.Violate(taskContinues, "the result of %s is not what a module returned for it", i.ID)
	case !missing && (len(i.Arguments) != 1 || !gives(i.Arguments[0].Data)):
		j.Violate(taskContinues, "the result of %s is not the number that it was given", i.ID)
	}
}

// checkFinished keeps a task from passing by giving up.
func (j *observer) checkFinished(t *task) {
	refused := find(j.needs, func(n *need) bool { return n.task == t && n.refusal != "" })
	if _, got := t.output(); !got && refused == nil {
		j.Violate(taskContinues, "%s has ended with no need refused, and its consumer got nothing", t.Task)
	}
}
