package work

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A ledger is what a task's journal adds up to.
type ledger struct {
	read int // how many records it has taken in

	revision  *Revision
	parent    kernel.Digest // what the next revision cites
	graph     Graph
	lost      []Resource
	items     map[ItemID]progress
	installed Catalogue
	verdicts  []Verdict

	attempt   *attempt // the one under way
	attempts  int
	spent     int64
	unsettled int // intents with no outcome, an Acquirer's included
	// history has every attempt that gave an answer, whether or not it still stands.
	history map[InvocationID]*attempt

	ended   bool
	refusal *Refusal
}

// progress is how an item has fared since it last started afresh.
type progress struct {
	result   *Result
	retained bool
	need     *Need
	failure  *Failure // the latest
	failures int
}

// An attempt is an invocation with what has been journalled of it.
type attempt struct {
	Invocation
	payload  kernel.Payload
	place    int // the length of the journal, once it held the invocation
	grant    *kernel.Grant
	intended bool
	result   *Result
}

// answer returns the place of its first output of TypeAnswer, or -1.
func (a *attempt) answer() int {
	return slices.IndexFunc(a.Outputs, func(port Port) bool { return port.Type == TypeAnswer })
}

var errOutOfPlace = errors.New("it does not follow from the records before it")

func newLedger() ledger {
	return ledger{items: map[ItemID]progress{}, installed: Catalogue{}, history: map[InvocationID]*attempt{}}
}

// clone returns a ledger that shares with this one nothing that a record changes.
func (l *ledger) clone() ledger {
	c := *l
	c.lost, c.verdicts = slices.Clip(l.lost), slices.Clip(l.verdicts)
	c.items, c.installed, c.history = maps.Clone(l.items), maps.Clone(l.installed), maps.Clone(l.history)
	if l.attempt != nil {
		c.attempt = new(*l.attempt)
	}
	return c
}

func (l *ledger) take(record *kernel.Record) error {
	l.read++
	switch record.Type {
	case RevisionRecord:
		l.parent = record.Data.Digest()
		return fold.Try(record, l.addRevision)
	case VerdictRecord:
		return fold.Apply(record, func(v Verdict) { l.verdicts = append(l.verdicts, v) })
	case InvocationRecord:
		return fold.Try(record, func(i Invocation) error { return l.addInvocation(i, record.Data) })
	case ApprovalRecord:
		return fold.Try(record, l.addApproval)
	case kernel.ReceiptRecord, kernel.RefusalRecord:
		l.unsettled--
	case kernel.IntentRecord:
		l.unsettled++
		if a := l.attempt; a != nil && a.grant != nil && record.Proposal == a.grant.Decision.Proposal {
			a.intended = true
		}
	case ResultRecord:
		return fold.Try(record, l.addResult)
	case FailureRecord:
		return fold.Apply(record, l.addFailure)
	case NeedRecord:
		return fold.Apply(record, func(n Need) { l.items[n.Item] = progress{need: &n} })
	case InstallRecord:
		return fold.Apply(record, func(i Installation) { l.installed[i.Operation] = i.Implementation })
	case EndRecord:
		return fold.Apply(record, func(e ending) { l.ended, l.refusal = true, e.Refusal })
	default:
	}
	return nil
}

func (l *ledger) addRevision(revision Revision) error {
	if revision.Format != Format {
		return fmt.Errorf("it has format %d, and this build reads format %d", revision.Format, Format)
	}
	l.revision = &revision
	if revision.Graph != nil {
		l.graph = *revision.Graph
	}
	if revision.Lost != "" {
		l.lost = append(l.lost, revision.Lost)
	}
	if revision.Change != "" {
		l.verdicts = append(l.verdicts, Verdict{Change: revision.Change, Way: revision.Way})
	}
	void := func(id ItemID) bool {
		_, remains := l.graph.Item(id)
		return !remains || slices.Contains(revision.Recompute, id)
	}
	maps.DeleteFunc(l.items, func(id ItemID, _ progress) bool { return void(id) })
	for id, kept := range l.items {
		kept.retained = kept.result != nil
		l.items[id] = kept
	}
	if l.attempt != nil && void(l.attempt.Item) {
		l.attempt = nil // and its approval with it
	}
	return nil
}

func (l *ledger) addInvocation(invocation Invocation, payload kernel.Payload) error {
	if _, known := l.graph.Item(invocation.Item); !known || l.attempt != nil {
		return errOutOfPlace
	}
	l.attempt = &attempt{Invocation: invocation, payload: payload, place: l.read}
	l.attempts++
	l.spent += invocation.Cost
	return nil
}

func (l *ledger) addApproval(grant kernel.Grant) error {
	if l.attempt == nil || len(grant.Proposal.Plan) != 1 {
		return errOutOfPlace
	}
	l.attempt.grant = &grant
	return nil
}

func (l *ledger) addResult(result Result) error {
	if l.attempt == nil || l.attempt.ID != result.Invocation || !fill(l.attempt.Outputs, result.Outputs) {
		return errOutOfPlace
	}
	l.items[l.attempt.Item] = progress{result: &result}
	l.attempt.result = &result
	if l.attempt.answer() >= 0 {
		l.history[result.Invocation] = l.attempt
	}
	l.attempt = nil
	return nil
}

func (l *ledger) addFailure(failure Failure) {
	l.items[failure.Item] = progress{failure: &failure, failures: l.items[failure.Item].failures + 1}
	l.attempt = nil
}

// resolve returns the arguments of an item whose sources all have results, in slot order.
func (l *ledger) resolve(item *Item) []Argument {
	arguments := make([]Argument, len(item.Inputs))
	for slot, input := range item.Inputs {
		if input.From == nil {
			arguments[slot] = Argument{Name: input.Name, Value: Value{Type: input.Type, Data: *input.Literal}}
			continue
		}
		source, _ := l.graph.Item(input.From.Item)
		made := l.items[source.ID]
		arguments[slot] = Argument{
			Name: input.Name, Value: made.result.Outputs[source.output(input.From.Output)],
			Source: &made.result.Provenance, Retained: made.retained,
		}
	}
	return arguments
}
