package oracle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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
	inHand      *need
	// consumed is the consumer's result, if it has one.
	consumed    *trace.WorkResult
	lastRefused trace.Op
	// turnedDown says that the runtime has rightly refused to run one of its invocations.
	turnedDown bool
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
		n := find(j.needs, func(n *need) bool { return n.task == t && n.item == failure.Item })
		if failure.Invocation == "" && (n == nil || n.refusal == "" || n.refusal != failure.Reason || failure.Passing) {
			j.Violate(trueRefusal, "%s of %s fails as %s, which is not how its need ended", failure.Item, t.Task, failure.Reason)
		}
	case trace.RecordWorkEnd:
		j.checkFinished(t)
	case trace.RecordIntent:
		if n := find(j.needs, func(n *need) bool { return n.task == t && n.approval == record.Proposal }); n != nil {
			t.inHand = n
		}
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
	_, n.due = inputOf(n.contract, stated.Arguments)
	if find(j.needs, func(earlier *need) bool { return earlier.task == t && earlier.item == n.item }) != nil {
		j.Reach(raisedAgain)
	}
	if earlier := find(j.needs, func(earlier *need) bool { return earlier.digest == n.digest }); earlier != nil {
		n.inherit(earlier)
	}
	j.needs = append(j.needs, n)
	j.pass(n, record)
}

// met returns the need by which a task has a module for an operation, or nil.
func (j *observer) met(t *task, operation trace.Op) *need {
	return find(j.installations, func(n *need) bool { return n.task == t && n.operation == operation })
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
	n := j.met(t, i.Operation)
	if n == nil || n.installation.Module != call.Module || n.runtime != by {
		j.Violate(admittedHere, "%s ran %s for %s, and had not installed it for that task", by, call.Module.Digest, i.ID)
		return
	}
	switch input, outside := inputOf(n.contract, i.Arguments); {
	case !n.citedBy(i):
		j.Violate(admittedHere, "%s ran %s, which cites an admission that it never made", by, i.ID)
	case len(i.Arguments) == 0 || i.Arguments[0].Data != strconv.FormatInt(call.Input, 10):
		j.Violate(taskContinues, "%s ran %s on %d, which is not its input", by, i.ID, call.Input)
	case outside != "":
		if call.Reason != outside {
			j.Violate(admittedHere, "%s ran %s on an input of which admission says nothing", by, i.ID)
		}
	case call.Reason != "" || call.Output != expected(n.contract, input):
		j.Violate(taskContinues, "the module gave %s %d for %d, and the contract says %d", i.ID, call.Output, call.Input, expected(n.contract, input))
	}
}

// citedBy reports whether an invocation cites the report that the runtime really made of the installed module.
func (n *need) citedBy(i *invocation) bool {
	t := passed(n.admissions, n.installation.Module)
	if t == nil {
		return true // installed has reported that
	}
	text, _ := json.Marshal(t.report()) // it is plain data
	return i.Admission == sha256.Sum256(text)
}

// turnedDown judges a runtime that will not run an invocation.
func (j *observer) turnedDown(by trace.Actor, answer *workgraph.Answer) {
	t := find(j.tasks, func(t *task) bool { return t.Task == answer.Task })
	if t == nil || t.invocation(answer.Invocation) == nil {
		return
	}
	i := t.invocation(answer.Invocation)
	due := notInstalled
	if n := j.met(t, i.Operation); n != nil && n.citedBy(i) {
		_, due = inputOf(n.contract, i.Arguments)
	} else if n != nil && n.admission != nil && *n.admission.said == n.admission.report() {
		j.Violate(taskContinues, "%s does not cite the admission that its journal holds", i.ID)
	}
	var said struct{ Failure trace.Reason }
	if t.turnedDown = true; json.Unmarshal([]byte(answer.Output), &said) != nil || said.Failure != due {
		j.Violate(trueRefusal, "%s will not run %s, for %s, which is not so", by, i.ID, said.Failure)
	}
}

const notInstalled trace.Reason = "not_installed"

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
	if _, got := t.output(); !got && refused == nil && !t.turnedDown {
		j.Violate(taskContinues, "%s has ended with no need refused, and its consumer got nothing", t.Task)
	}
}
