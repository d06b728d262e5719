package refinement

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file reads a trace as changes to what is durable, in the words of the specs.

// A verb is what an operation does to its step of the plan.
type verb uint8

const (
	otherVerb verb = iota
	makeVerb
	checkpointVerb
	fenceVerb
	undoVerb
)

var verbNames = [...]string{otherVerb: "other", makeVerb: "make", checkpointVerb: "checkpoint", fenceVerb: "fence", undoVerb: "undo"}

// An operation is a step of a plan, counted from 1, and a verb. Step 0 is outside the plan.
type operation struct {
	step uint8
	verb verb
}

// A changeKind is a small number, since the changes of every run are looked up by it.
type changeKind uint8

const (
	noChange changeKind = iota
	launched
	applied
	refused
	sealed
	jobAdmitted
	jobEnded
	swapped
	overtaken // another proposal of its scope was swapped in

	// These are journal records, in the order of recordTypes.
	otherRecord
	intentRecord
	receiptRecord
	refusalRecord
	admittedRecord
	commitRecord
	activationRecord
	lostRecord
	abortRecord
	retireRecord
	endingRecord
)

var recordTypes = []trace.RecordType{
	trace.RecordIntent, trace.RecordReceipt, trace.RecordRefusal, trace.RecordAdmitted, trace.RecordCommit,
	trace.RecordActivation, trace.RecordLost, trace.RecordAbort, trace.RecordRetire, trace.RecordEnding,
}

// A change is one durable fact about one proposal.
type change struct {
	kind changeKind
	op   operation
	// detail is a launch's plan and epoch. For a terminal receipt it is a byte for
	// each step that is residual, then endOfResidual, and then the ending.
	detail string
}

const endOfResidual = "\xff"

// A subject is a proposal of a run.
type subject struct {
	*trace.Proposal
	// index counts the run's proposals from 0.
	index int
}

// inTheSpec returns a proposal, or in place of one that has no state in the spec, one that can only abort.
func inTheSpec(p *trace.Proposal) *trace.Proposal {
	reserves := func(step trace.Step) bool { return step.Verb == trace.OpReserve }
	if len(p.Plan) >= 1 && len(p.Plan) <= transition.MaxEffects && !slices.ContainsFunc(p.Plan[1:], reserves) && p.ExpectedEpoch >= 0 && p.ExpectedEpoch <= math.MaxInt32 {
		return p
	}
	return &trace.Proposal{Name: p.Name, Scope: p.Scope, ExpectedEpoch: maxEpoch, Plan: make([]trace.Step, 1)}
}

// A sighting is a change, with where it is in the trace and whom it concerns.
type sighting struct {
	event int
	of    *subject
	change
}

// changesIn yields the changes of a run. One that names no known proposal has no subject.
func changesIn(run trace.Trace) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		subjects := map[trace.Digest]*subject{}
		for i := range run {
			if proposal, ok := run[i].Body.(*trace.Proposal); ok && subjects[proposal.Digest] == nil {
				s := &subject{Proposal: inTheSpec(proposal), index: len(subjects)}
				if subjects[proposal.Digest] = s; !yield(sighting{i, s, change{kind: launched, detail: s.outline()}}) {
					return
				}
			}
			kind, proposal, id := gist(run[i].Body)
			if kind == noChange {
				continue
			}
			seen := sighting{i, subjects[*proposal], change{kind: kind}}
			if seen.of != nil {
				seen.fill(run[i].Body, id)
			}
			if !yield(seen) {
				return
			}
		}
	}
}

// gist returns noChange for an event that changes nothing durable.
func gist(body trace.Body) (changeKind, *trace.Digest, trace.OperationID) {
	switch e := body.(type) {
	case *trace.Append:
		return otherRecord + changeKind(1+slices.Index(recordTypes, e.Type)), &e.Proposal, e.Operation
	case *trace.Effect:
		return applied, &e.Proposal, e.Operation
	case *trace.Refusal:
		return refused, &e.Proposal, e.Operation
	case *trace.Seal:
		return sealed, &e.Proposal, e.Operation
	case *trace.Swap:
		return swapped, &e.Proposal, ""
	case *trace.Job:
		switch e.State {
		case trace.JobAdmitted:
			return jobAdmitted, &e.Proposal, e.Resource
		case trace.JobEnded:
			return jobEnded, &e.Proposal, e.Resource
		default:
		}
	}
	return noChange, nil, ""
}

func (s *sighting) fill(body trace.Body, id trace.OperationID) {
	if id != "" {
		s.op = s.of.operation(id)
	}
	if record, ok := body.(*trace.Append); ok && record.Type == trace.RecordEnding {
		for _, left := range record.Residual {
			s.detail += string([]byte{s.of.operation(left).step})
		}
		s.detail += endOfResidual + string(record.Ending)
	}
}

// operation reads an identity, as kernel.Identity writes it.
func (s *subject) operation(id trace.OperationID) operation {
	_, rest, _ := strings.Cut(string(id), "/")
	number, name, _ := strings.Cut(rest, "/")
	step, err := strconv.Atoi(number)
	if err != nil || step < 0 || step >= min(len(s.Plan), transition.MaxEffects) {
		return operation{}
	}
	op := operation{step: uint8(step + 1)}
	switch trace.Op(name) {
	case s.Plan[step].Verb:
		op.verb = makeVerb
	case s.Plan[step].Undo:
		op.verb = undoVerb
	case trace.OpCheckpoint:
		op.verb = checkpointVerb
	case trace.OpFence:
		op.verb = fenceVerb
	default:
	}
	return op
}

// outline tells apart any two proposals that the specs do.
func (s *subject) outline() string {
	outline := make([]byte, 0, 32)
	for i := range s.Plan {
		outline = append(outline, s.kind(i + 1)[0])
	}
	return string(strconv.AppendInt(outline, int64(s.ExpectedEpoch), 10))
}

// An effectKind is all that the specs know of an effect.
type effectKind string

const (
	budget       effectKind = "budget"
	worker       effectKind = "worker"
	undoable     effectKind = "undoable"
	irreversible effectKind = "irreversible"
)

// kind returns the kind of a step, counted from 1, or "" if the plan has no such step.
func (s *subject) kind(step int) effectKind {
	if step < 1 || step > len(s.Plan) {
		return ""
	}
	switch effect := &s.Plan[step-1]; {
	case effect.Undo == "":
		return irreversible
	case effect.Verb == trace.OpReserve:
		return budget
	case kernel.Op(effect.Verb).RunsJobs():
		return worker
	}
	return undoable
}

const unknownProposal = "this concerns a proposal that the run never made"
