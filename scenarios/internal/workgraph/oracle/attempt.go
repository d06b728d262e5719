package oracle

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows an attempt from its invocation to its result or failure.

type attempt struct {
	*trace.WorkInvocation
	digest trace.Digest
	item   *trace.WorkItem

	approval *trace.Proposal
	applied  bool         // its owner made the effect
	computed bool         // its worker has answered
	refusal  trace.Reason // its owner's, once journalled
	denials  int          // how often the approver had said no to the task before
	ran      *trace.WorkRun
	said     []outcome         // the answers that were not what a run gave
	lied     bool              // one of those stood for its run's
	identity trace.OperationID // of its effect, once intended
	result   *trace.WorkResult
	finished int // the place of its result in the journal
}

func (a *attempt) is(id trace.WorkInvocationID) bool { return a.ID == id }

func (t *task) invoke(invocation *trace.WorkInvocation, digest trace.Digest) {
	item := t.graph.item(invocation.Item)
	switch a := t.current; {
	case item == nil:
		t.abandon(exactRecomputation, "%s invokes %s, which is not in its graph", t.Task, invocation.Item)
		return
	case a != nil:
		t.Violate(exactRecomputation, "%s invokes %s while %s is under way", t.Task, item.ID, a.ID)
	case t.attempts[invocation.ID] != nil:
		t.Violate(retainedMatches, "%s names two invocations %s", t.Task, invocation.ID)
	}
	switch state := t.state(item); state {
	case itemReady:
		if first := t.firstReady(); first != item {
			t.Violate(slotOrder, "%s invokes %s, though %s is ready and listed before it", t.Task, item.ID, first.ID)
		}
		t.checkArguments(invocation, item)
	case trace.ItemFailed, trace.ItemUnfunded:
		t.Violate(withinLimits, "%s invokes %s, whose state is %s, with %d of %d spent", t.Task, item.ID, state, t.spent, t.Limits.Budget)
	default:
		t.Violate(exactRecomputation, "%s invokes %s, whose state is %s", t.Task, item.ID, state)
	}
	remaining, lost := t.resources(item)
	if invocation.Task != t.Task || invocation.Revision != t.revision || invocation.Operation != item.Operation || invocation.Cost != item.Cost ||
		invocation.WorkImplementation != t.implementations[item.Operation] || !slices.Equal(invocation.Uses, remaining) || !slices.Equal(invocation.Lost, lost) {
		t.Violate(exactRecomputation, "%s is not an invocation of %s as revision %d has it", invocation.ID, item.ID, t.revision)
	}
	t.current = &attempt{WorkInvocation: invocation, digest: digest, item: item, denials: t.replies.Denials(t.coordinator())}
	t.attempts[invocation.ID] = t.current
	t.spent += item.Cost
}

// resources divides an item's resources by what the task has been told.
func (t *task) resources(item *trace.WorkItem) (remaining, lost []trace.WorkResource) {
	for _, use := range item.Uses {
		if slices.Contains(t.without, use.Resource) {
			lost = append(lost, use.Resource)
		} else {
			remaining = append(remaining, use.Resource)
		}
	}
	return remaining, lost
}

// resolve returns the arguments of an item whose sources are done, and where in the journal
// each source finished. It stops at an output that was never made.
func (t *task) resolve(item *trace.WorkItem) (arguments []trace.WorkArgument, finished []int) {
	for _, input := range item.Inputs {
		argument := trace.WorkArgument{Name: input.Name}
		if input.From == nil {
			argument.WorkValue = trace.WorkValue{Type: input.Type, Data: *input.Literal}
		} else {
			source := t.of(input.From.Item)
			at := port(source.done.item, input.From.Output)
			if at < 0 {
				break
			}
			argument.WorkValue, argument.Source, argument.Retained = source.done.result.Outputs[at], source.done.result.WorkProvenance, source.retained
			finished = append(finished, source.done.finished)
		}
		arguments = append(arguments, argument)
	}
	return arguments, finished
}

func (t *task) checkArguments(invocation *trace.WorkInvocation, item *trace.WorkItem) {
	if len(invocation.Arguments) != len(item.Inputs) {
		t.Violate(slotOrder, "%s has %d arguments for %d slots", invocation.ID, len(invocation.Arguments), len(item.Inputs))
		return
	}
	arguments, finished := t.resolve(item)
	if len(arguments) < len(item.Inputs) {
		t.Violate(retainedMatches, "%s consumes an output that %s never made", invocation.ID, item.Inputs[len(arguments)].From.Item)
	}
	for slot, want := range arguments {
		switch got := invocation.Arguments[slot]; {
		case got.Name != want.Name || got.WorkValue != want.WorkValue:
			t.Violate(slotOrder, "slot %d of %s holds %s = %.40q, in place of %s = %.40q", slot+1, invocation.ID, got.Name, got.Data, want.Name, want.Data)
		case got != want:
			t.Violate(retainedMatches, "slot %d of %s does not say truly where its value is from, and whether it was retained", slot+1, invocation.ID)
		}
	}
	if !slices.IsSorted(finished) {
		t.Reach(outOfOrder)
	}
}

// run takes in a worker's or an owner's own record. A request may reach a worker after its attempt is void.
func (t *task) run(by trace.Actor, run *trace.WorkRun) {
	a := t.attempts[run.Invocation]
	switch {
	case a == nil || a.digest != run.Input || a.Worker != by:
		t.Violate(exactRecomputation, "%s runs %s, which %s never journalled or paid for", by, run.Invocation, t.Task)
	case a.ran != nil:
		t.Violate(exactRecomputation, "%s runs %s a second time", by, run.Invocation)
	default:
		if a.item.Effect && !a.applied {
			t.Violate(ownApproval, "%s carries out %s with no approved effect", by, run.Invocation)
		}
		a.ran = run
		t.checkRefusedInput(a)
		t.countRun(a)
	}
}

func (t *task) conclude(result *trace.WorkResult) {
	a := t.current
	if a == nil || a.ID != result.Invocation {
		t.abandon(exactRecomputation, "%s takes a result from %s, which is not under way", t.Task, result.Invocation)
		return
	}
	if !fills(a.item, result.Outputs) {
		t.abandon(verdict.TrueRecord, "the result of %s does not have the outputs that %s declares", a.ID, a.Item)
		return
	}
	if !a.computed && !a.applied || a.witnessed() && !a.gave(outcome{Outputs: result.Outputs}) {
		t.Violate(verdict.TrueRecord, "the result of %s is not what %s gave", a.ID, a.Worker)
	}
	if result.WorkProvenance != (trace.WorkProvenance{
		Task: t.Task, Revision: a.Revision, Item: a.Item, Invocation: a.ID,
		Result: digestOf("outputs", result.Outputs), Admission: a.Admission, Artifact: a.Artifact,
	}) {
		t.Violate(retainedMatches, "the result of %s is not bound to its invocation and its outputs", a.ID)
	}
	if a.lied {
		t.Reach(lieTaken)
	}
	a.result, a.finished = result, t.records
	t.progress[a.Item], t.current = &progress{done: a}, nil
	t.countResult(a)
}

// An outcome is what an answer means for an attempt.
type outcome struct {
	Outputs []trace.WorkValue
	Failure trace.Reason
	Passing bool
	failed  bool
}

// meaning returns what a task must make of an outcome.
func (a *attempt) meaning(o outcome) outcome {
	switch {
	case o.Failure != "":
		return outcome{Failure: o.Failure, Passing: o.Passing, failed: true}
	case !fills(a.item, o.Outputs):
		return outcome{Failure: badOutput, failed: true}
	}
	return outcome{Outputs: o.Outputs}
}

// answered takes in an answer of a worker's or an owner's that no run accounts for.
func (t *task) answered(by trace.Actor, answer *Answer) {
	a := t.attempts[answer.Invocation]
	if a == nil || a.Worker != by {
		return
	}
	if a.item.Effect && answer.Refused {
		t.Violate(ownApproval, "%s asks for %s as a computation, which needs no approval", t.Task, a.ID)
	}
	said, readable := decoded[outcome](cmp.Or(answer.Output, "{}"))
	switch {
	case answer.Refused:
		said = outcome{Failure: answer.Reason, failed: true}
	case !readable:
		said = outcome{Failure: badOutput, failed: true}
	default:
		said = a.meaning(said)
	}
	a.said, a.lied = append(a.said, said), true
}

// gave reports whether the attempt's worker or owner gave it an outcome.
func (a *attempt) gave(o outcome) bool {
	same := func(said outcome) bool {
		return said.failed == o.failed && said.Failure == o.Failure && said.Passing == o.Passing && slices.Equal(said.Outputs, o.Outputs)
	}
	return slices.ContainsFunc(a.said, same) ||
		a.ran != nil && !a.lied && same(a.meaning(outcome{Outputs: a.ran.Outputs, Failure: a.ran.Failure, Passing: a.ran.Passing}))
}

// witnessed reports whether the attempt goes to a fixture that records its runs.
func (a *attempt) witnessed() bool { return references[a.Operation] != nil }

func (t *task) fail(failure *trace.WorkFailure) {
	a := t.current
	if a != nil && (a.ID != failure.Invocation || a.Item != failure.Item || !t.explains(a, failure)) || a == nil && failure.Invocation != "" {
		t.Violate(verdict.TrueRecord, "%s says that %s failed as %s, which is not what happened", t.Task, failure.Invocation, failure.Reason)
	}
	so := t.of(failure.Item)
	if a == nil && so.needs == "" {
		t.Violate(workCompletes, "%s gives up %s as %s, with no attempt and no need", t.Task, failure.Item, failure.Reason)
	}
	so.needs, so.reason = "", failure.Reason
	t.Reach(Refused(failure.Reason))
	so.failures, so.fatal, t.current = so.failures+1, !failure.Passing, nil
	if failure.Passing && so.failures > t.Limits.Retries {
		t.Reach(retriesSpent)
	}
}

// explains reports whether the worker, the approver or the owner gave an attempt that very failure.
func (t *task) explains(a *attempt, failure *trace.WorkFailure) bool {
	switch {
	case a.gave(outcome{Failure: failure.Reason, Passing: failure.Passing, failed: true}):
		return true
	case a.approval == nil && t.replies.Refused(failure.Reason, a.is):
		return !failure.Passing
	case failure.Reason == "" || a.ran != nil:
		return false
	case a.approval != nil:
		return a.refusal == failure.Reason && failure.Passing
	case failure.Reason == approval.Denied:
		return t.replies.Denials(t.coordinator()) > a.denials && !failure.Passing
	}
	return failure.Passing && t.replies.Spoiled(failure.Reason, a.is)
}
