package workshop

import (
	"cmp"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Task takes a number from a source, through operations that nothing implements
// yet, to the item Consumer.
type Task struct {
	// Name is that of the task, and of its coordinator.
	Name  work.TaskID
	Scope kernel.Scope
	X     uint8
	// Contracts are those of the missing operations, in order.
	Contracts []capability.Contract
	// Authored has an author meet the needs, in place of memory and the generator.
	// The task then ends by publishing what the consumer got, which is an effect.
	Authored bool

	// forbidden is an effect that the approver denies it.
	forbidden kernel.Op
	// arguments and later, if not nil, are those of the first and the second missing operation, in place of the number.
	arguments, later []work.Value
	// sideBySide has the second not wait for the first.
	sideBySide bool
	// retries, if set, stands in for the usual number.
	retries *int
	// borrows has it start with another task's implementation of its first operation, which is of no use to it.
	borrows bool
	redos   []redo
}

// A redo asks for an item to be recomputed: some time after its task starts or, with no time, when it is at rest.
type redo struct {
	item  work.ItemID
	after sim.Time
}

// unlisted is a contract of which a task is not told.
const unlisted capability.ContractName = "unlisted"

// Consumer is the item whose one output is the number that it got.
const Consumer work.ItemID = "consumer"

// MessagesPerNeed bounds the messages that a task with no faults exchanges for each
// of its contracts, if its first module is right.
const MessagesPerNeed = 96

const (
	opRelay   work.Operation = "relay"
	opPublish kernel.Op      = "publish"

	// recordOwner owns the records of every task.
	recordOwner kernel.Principal = "organization"
	// usualRetries is how often an effect is approved anew. The oracle reads it from the task's limits.
	usualRetries = 2
)

// Launch starts a task. Only the director calls it, and retires the member once it holds.
func (s *Services) Launch(ctx *sim.Context, task Task) *fixture.Member {
	config := work.Config{
		Task: task.Name, Graph: task.graph(), Authority: s.approver.Authority(task.Name, task.Scope),
		Catalogue: work.Catalogue{opRelay: {Worker: echoName}, work.Operation(opPublish): {Worker: echoName}},
	}
	retries := *cmp.Or(task.retries, new(usualRetries))
	config.Limits = work.Limits{Budget: int64((len(config.Graph.Items) + min(max(retries, 0), 8)) * (1 + len(task.redos))), Retries: retries}
	config.Acquirer = s.acquirer(&task, config.Authority, retries)
	if task.borrows {
		config.Catalogue[operationOf(task.Contracts[0])] = s.runtime.lastCited()
	}
	ctx.Record(task.event())
	return s.approver.LaunchTask(ctx, config)
}

func (s *Services) acquirer(task *Task, authority work.Authority, retries int) work.Acquirer {
	site := capability.Site{
		Authority: authority, Contracts: map[work.Operation]capability.Contract{},
		Memory: memoryName, Reviewer: reviewerName, Runtime: runtimeName, Retries: retries,
	}
	for _, contract := range task.Contracts {
		if contract.Name != unlisted {
			site.Contracts[operationOf(contract)] = contract
		}
	}
	if task.Authored {
		return &capability.Authoring{Site: site, Author: authorName, Examiner: examinerName}
	}
	return &capability.Retrieval{Site: site, Generator: generatorName, Owner: recordOwner, Lifetime: s.memory.lifetime}
}

func operationOf(contract capability.Contract) work.Operation {
	return work.Operation(contract.String())
}

func (t *Task) graph() work.Graph {
	const port = "value"
	var items []work.Item
	add := func(id work.ItemID, operation work.Operation) {
		item := work.Item{ID: id, Operation: operation, Cost: 1, Outputs: []work.Port{{Name: port, Type: work.TypeInteger}}}
		if len(items) == 0 {
			item.Inputs = []work.Input{work.Literal(port, work.Integer(int64(t.X)))}
		} else {
			before := items[len(items)-1].ID
			item.Inputs, item.After = []work.Input{work.Bound(port, work.TypeInteger, before, port)}, []work.ItemID{before}
		}
		item.Effect = operation == work.Operation(opPublish)
		items = append(items, item)
	}
	add("source", opRelay)
	for i, contract := range t.Contracts {
		add(work.ItemID(fmt.Sprint("transform-", i+1)), operationOf(contract))
		if i == 0 && t.arguments != nil {
			items[i+1].Inputs = literals(t.arguments)
		} else if i == 1 && t.later != nil {
			if items[i+1].Inputs = literals(t.later); t.sideBySide {
				items[i+1].After = nil
			}
		}
	}
	add(Consumer, opRelay)
	if t.Authored {
		add("publisher", work.Operation(opPublish))
	}
	return work.Graph{Items: items}
}

func literals(values []work.Value) (inputs []work.Input) {
	for i, value := range values {
		inputs = append(inputs, work.Literal(fmt.Sprint("value-", i+1), value))
	}
	return inputs
}

func (t *Task) event() *trace.CapabilityTask {
	event := &trace.CapabilityTask{
		Task: trace.WorkTaskID(t.Name), Journal: trace.JournalID(work.JournalOf(t.Name)), Coordinator: trace.Actor(t.Name), Maker: trace.OpGenerate,
		Owner: trace.Principal(recordOwner), Scope: trace.Scope(t.Scope), Profile: string(capability.Metered), Forbidden: trace.Op(t.forbidden),
	}
	if t.Authored {
		event.Maker = trace.OpAuthor
	}
	for _, contract := range t.Contracts {
		if t.borrows && contract == t.Contracts[0] {
			continue
		}
		event.Missing = append(event.Missing, trace.MissingOperation{Operation: trace.Op(operationOf(contract)), Contract: tracedContract(contract)})
	}
	return event
}

// echo carries out the items around a missing one. Each gives back what it gets.
type echo struct{}

func (echo) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	return serve(ctx, request, work.Compute, relay)
}

func relay(_ *sim.Context, invocation *work.Invocation) *workgraph.Reply {
	var outcome work.Outcome
	for _, argument := range invocation.Arguments {
		outcome.Outputs = append(outcome.Outputs, argument.Value)
	}
	return &workgraph.Reply{Output: kernel.Encode(outcome)}
}

func (echo) Judge(request *kernel.Request) fixture.Ruling {
	if request.Op != opPublish {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{}
}

func (echo) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	return serve(ctx, request, opPublish, relay).Output
}
