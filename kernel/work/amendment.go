package work

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
	"github.com/morphsim/morphsim/kernel/work/seating"
)

// A Consultation puts a wish to the adviser.
type Consultation struct {
	Task   TaskID   `json:"task"`
	Change ChangeID `json:"change"`
	Wish   string   `json:"wish"`
	// Problem is the current one, of TypeProblem.
	Problem Value `json:"problem"`
}

// Advice is an adviser's answer. It has no authority: the task checks all of it.
type Advice struct {
	Request    kernel.Digest       `json:"request"`
	Problem    kernel.Digest       `json:"problem"`
	Objective  seating.Objective   `json:"objective"`
	Amendments []seating.Amendment `json:"amendments,omitempty"`
}

// Advise returns advice that is bound to this request and its problem.
func (c *Consultation) Advise(objective seating.Objective, amendments ...seating.Amendment) Advice {
	request := digestOf("request", []string{string(c.Task), string(c.Change), c.Wish})
	return Advice{Request: request, Problem: c.Problem.Digest(), Objective: objective, Amendments: amendments}
}

// problem returns an item's first literal of TypeProblem, or -1 and the zero Value.
func (i *Item) problem() (slot int, problem Value) {
	slot = slices.IndexFunc(i.Inputs, func(input Input) bool { return input.Type == TypeProblem && input.Literal != nil })
	if slot >= 0 {
		problem = Value{Type: TypeProblem, Data: *i.Inputs[slot].Literal}
	}
	return slot, problem
}

// An itemProblem is a problem that an item of the current graph holds.
type itemProblem struct {
	seating.Problem
	item  *Item
	slot  int
	value Value
}

func (l *ledger) problemOf(id ItemID) (itemProblem, *Refusal) {
	item, known := l.graph.Item(id)
	if !known {
		return itemProblem{}, refuse(UnknownItem, id)
	}
	slot, value := item.problem()
	problem, ok := Decode[seating.Problem](value, TypeProblem)
	if !ok {
		return itemProblem{}, refuse(TypeMismatch, id)
	}
	if refusal := problem.Validate(); refusal != nil {
		return itemProblem{}, refuseSeating(refusal)
	}
	return itemProblem{Problem: problem, item: item, slot: slot, value: value}, nil
}

// amend makes the adviser's amendments the solver's input, in a new revision.
func (p *protocol) amend(view *kernel.View, change *Change) kernel.Step {
	current, refusal := p.ledger.problemOf(change.Item)
	if refusal != nil {
		return change.refuse(refusal)
	}
	consultation := Consultation{Task: p.Task, Change: change.ID, Wish: change.Wish, Problem: current.value}
	request := &kernel.Request{To: p.Adviser, Op: Advise, Scope: p.Scope, Input: kernel.Encode(consultation)}
	reply, answered := view.Answer(request)
	if !answered {
		return kernel.Ask(request)
	}
	amended, refusal := current.applyAdvice(reply, &consultation)
	if refusal != nil {
		return change.refuse(refusal)
	}
	graph := Graph{Items: slices.Clone(p.ledger.graph.Items)}
	item, _ := graph.Item(change.Item)
	item.Inputs = slices.Clone(item.Inputs)
	item.Inputs[current.slot].Literal = &amended.Data
	return p.revise(change, Revision{Graph: &graph, Recompute: graph.Dependents(func(other *Item) bool { return other == item })})
}

// applyAdvice returns the problem as the adviser's reply would have it.
func (current *itemProblem) applyAdvice(reply *kernel.Reply, consultation *Consultation) (Value, *Refusal) {
	if reply.Outcome == kernel.Refused {
		return Value{}, refuse(reply.Reason)
	}
	advice, err := kernel.Decode[Advice](reply.Output)
	switch bound := consultation.Advise(""); {
	case err != nil:
		return Value{}, refuse(Malformed, "advice")
	case advice.Request != bound.Request:
		return Value{}, refuse(UnboundAdvice, "request")
	case advice.Problem != bound.Problem:
		return Value{}, refuse(UnboundAdvice, "problem")
	}
	problem, refusal := current.Amend(advice.Objective, advice.Amendments)
	if refusal != nil {
		return Value{}, refuseSeating(refusal)
	}
	switch amended := Encode(TypeProblem, problem); {
	case amended == current.value:
		return Value{}, refuse(NothingChanged)
	case !fits(amended.Data):
		return Value{}, refuse(Malformed, "advice")
	default:
		return amended, nil
	}
}

// validate checks an answer that the journal already holds. It invokes nothing.
func (p *protocol) validate(change *Change) kernel.Step {
	l := &p.ledger
	current, refusal := l.problemOf(change.Item)
	if refusal != nil {
		return change.refuse(refusal)
	}
	id := change.Answer
	if standing := l.items[change.Item].result; standing != nil {
		id = cmp.Or(id, standing.Invocation)
	}
	return fold.Write(VerdictRecord, Verdict{Change: change.ID, Way: Validation, Answer: id, Refusal: current.judge(l.history[id])})
}

func (current *itemProblem) judge(made *attempt) *Refusal {
	if made == nil || made.Item != current.item.ID {
		return refuse(NoAnswer, current.item.ID)
	}
	answer, _ := Decode[seating.Answer](made.result.Outputs[made.answer()], TypeAnswer) // an unreadable one seats nobody
	broken := current.Check(answer.Best)
	if !slices.ContainsFunc(made.Arguments, func(a Argument) bool { return a.Value == current.value }) {
		refusal := refuse(DifferentProblem)
		if broken != nil {
			refusal.Names = broken.Names
		}
		return refusal
	}
	if broken != nil {
		return refuseSeating(broken)
	}
	return nil
}
