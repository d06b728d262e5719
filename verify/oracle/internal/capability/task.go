package capability

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows a task's own records, and judges need-binds and task-continues.

const consumer = "consumer"

type task struct {
	*trace.CapabilityTask
	revision int
	graph    trace.Digest
	items    []*item
	// invocations are those of missing operations. results holds every item's, by item.
	invocations []*invocation
	results     map[string]*result
	lastRefused trace.Op
}

type item struct {
	ID        string
	Operation string
	Inputs    []struct {
		Literal *string
		From    *struct{ Item string }
	}
}

// A demand is what a need and an invocation have in common: an item, with its inputs resolved.
type demand struct {
	Task      string
	Revision  int
	Item      string
	Operation string
	Arguments []struct {
		Data   string
		Source *struct{ Task, Invocation string }
	}
}

type invocation struct {
	demand
	ID       string
	Artifact trace.Digest
	call     *trace.ModuleCall
}

type result struct {
	Item, Invocation string
	Outputs          []struct{ Data string }
}

// is reports whether a result's one output is this text.
func (r *result) is(text string) bool {
	return r != nil && len(r.Outputs) == 1 && r.Outputs[0].Data == text
}

func (t *task) consumed() (int64, bool) {
	got := t.results[consumer]
	if got == nil || len(got.Outputs) != 1 {
		return 0, false
	}
	number, err := strconv.ParseInt(got.Outputs[0].Data, 10, 64)
	return number, err == nil
}

func (t *task) contract(operation string) (trace.Contract, bool) {
	at := slices.IndexFunc(t.Missing, func(m trace.MissingOperation) bool { return m.Operation == operation })
	if at < 0 {
		return trace.Contract{}, false
	}
	return t.Missing[at].Contract, true
}

func digestOf(tag, content string) trace.Digest {
	return sha256.Sum256([]byte("morphsim/work/" + tag + "/1\n" + content))
}

func (j *judge) append(t *task, record *trace.Append) {
	switch record.Type {
	case "work_revision":
		j.revised(t, record)
	case "work_need":
		j.raised(t, record)
	case "work_invocation":
		j.invoked(t, new(data[invocation](j, record)))
	case "work_result":
		j.concluded(t, new(data[result](j, record)))
	default:
		if n := find(j.needs, func(n *need) bool { return n.task == t && n.name == record.Operation }); n != nil {
			j.journalled(n, record)
		}
	}
}

func (j *judge) revised(t *task, record *trace.Append) {
	revision := data[struct {
		Number int
		Graph  json.RawMessage
	}](j, record)
	if t.revision = revision.Number; revision.Graph != nil {
		var graph struct{ Items []*item }
		_ = json.Unmarshal(revision.Graph, &graph) // with no items, whatever follows is a violation
		t.graph, t.items = digestOf("graph", string(revision.Graph)), slices.DeleteFunc(graph.Items, func(i *item) bool { return i == nil })
	}
}

func (j *judge) raised(t *task, record *trace.Append) {
	stated := data[struct {
		demand
		Graph trace.Digest
	}](j, record)
	n := &need{task: t, item: stated.Item, operation: stated.Operation, digest: digestOf("need", record.Data)}
	n.name = trace.OperationID("need/" + hex.EncodeToString(n.digest[:8]))
	var missing bool
	n.contract, missing = t.contract(n.operation)
	j.needs = append(j.needs, n)
	switch flaw := t.flawIn(&stated.demand); {
	case flaw != "":
		j.Violate(needBinds, "the need of %s %s", n, flaw)
	case stated.Graph != t.graph:
		j.Violate(needBinds, "the need of %s names another graph", n)
	case !missing:
		j.Violate(needBinds, "the need of %s is for %s, which is not missing", n, n.operation)
	}
}

// flawIn says how a demand departs from the task's graph and results, if it does.
func (t *task) flawIn(d *demand) string {
	of := find(t.items, func(i *item) bool { return i.ID == d.Item })
	switch {
	case d.Task != t.Task || d.Revision != t.revision:
		return "names another task or revision"
	case of == nil || of.Operation != d.Operation:
		return "is of no item of the graph"
	case len(d.Arguments) != len(of.Inputs):
		return "does not hold the item's inputs"
	}
	for slot, input := range of.Inputs {
		argument := d.Arguments[slot]
		if input.From == nil {
			if input.Literal == nil || *input.Literal != argument.Data {
				return "does not hold the item's literal"
			}
			continue
		}
		source := t.results[input.From.Item]
		if !source.is(argument.Data) || argument.Source == nil || argument.Source.Task != t.Task || argument.Source.Invocation != source.Invocation {
			return "is not bound to this task's result of " + input.From.Item
		}
	}
	return ""
}

// met returns the need by which a task has a module for an operation, or nil.
func (j *judge) met(t *task, operation string) *need {
	return find(j.needs, func(n *need) bool { return n.task == t && n.operation == operation && n.installation != nil })
}

func (j *judge) invoked(t *task, i *invocation) {
	if flaw := t.flawIn(&i.demand); flaw != "" {
		j.Violate(taskContinues, "the invocation %s %s", i.ID, flaw)
	}
	if _, missing := t.contract(i.Operation); !missing {
		return
	}
	t.invocations = append(t.invocations, i)
	switch n := j.met(t, i.Operation); {
	case n == nil:
		j.Violate(needBinds, "%s is invoked while it still needs a capability", i.ID)
	case n.installation.Module.Digest != i.Artifact:
		j.Violate(sameBytes, "%s cites %s, and %s is installed", i.ID, i.Artifact, n.installation.Module.Digest)
	case n.item != i.Item:
		j.Reach(calledTwice)
	}
}

func (j *judge) called(by trace.Actor, call *trace.ModuleCall) {
	j.calls, j.fuel = j.calls+1, j.fuel+call.Fuel
	t := find(j.tasks, func(t *task) bool { return t.Task == call.Task })
	var i *invocation
	if t != nil {
		i = find(t.invocations, func(i *invocation) bool { return i.ID == call.Invocation })
	}
	if i == nil {
		j.Violate(needBinds, "%s ran a module for %s, which no journal holds", by, call.Invocation)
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

func (j *judge) concluded(t *task, r *result) {
	t.results[r.Item] = r
	of := find(t.items, func(i *item) bool { return i.ID == r.Item })
	if of == nil {
		j.Violate(verdict.TrueRecord, "%s has a result of %q, which is no item of its graph", t.Task, r.Item)
		return
	}
	if _, missing := t.contract(of.Operation); !missing {
		return
	}
	i := find(t.invocations, func(i *invocation) bool { return i.ID == r.Invocation && i.Item == r.Item })
	if i == nil || i.call == nil || !r.is(strconv.FormatInt(i.call.Output, 10)) {
		j.Violate(taskContinues, "the result of %s is not what a module returned for it", r.Invocation)
	}
}

// checkFinished keeps a task from passing by giving up.
func (j *judge) checkFinished(t *task) {
	refused := find(j.needs, func(n *need) bool { return n.task == t && n.refusal != "" })
	if _, got := t.consumed(); !got && refused == nil {
		j.Violate(taskContinues, "%s has ended with no need refused, and its consumer got nothing", t.Task)
	}
}
