package conformance

import (
	"iter"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file reads a trace as changes to what is durable, in the words of the specs.

// A verb is what an operation does to its step of the plan.
type verb string

const (
	makeVerb       verb = "make"
	checkpointVerb verb = "checkpoint"
	fenceVerb      verb = "fence"
	undoVerb       verb = "undo"
)

// An operation is a step of a plan, counted from 1, and a verb. Step 0 is outside the plan.
type operation struct {
	step int
	verb verb
}

// A changeKind is the type of a journal record, or one of the constants below.
type changeKind string

const (
	launched    changeKind = "launched"
	applied     changeKind = "applied"
	refused     changeKind = "refused"
	sealed      changeKind = "sealed"
	jobAdmitted changeKind = "job admitted"
	jobEnded    changeKind = "job ended"
	swapped     changeKind = "swapped"
)

// A change is one durable fact about one proposal.
type change struct {
	kind changeKind
	op   operation
	// ending and residual are a terminal receipt's. The residual has a byte for each step in it.
	ending   trace.Ending
	residual string
}

// A subject is a proposal of a run.
type subject struct {
	*trace.Proposal
	// index counts the run's proposals from 0.
	index int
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
				s := &subject{Proposal: proposal, index: len(subjects)}
				if subjects[proposal.Digest] = s; !yield(sighting{i, s, change{kind: launched}}) {
					return
				}
			}
			kind, proposal, id := gist(run[i].Body)
			if kind == "" {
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

// gist returns no kind for an event that changes nothing durable.
func gist(body trace.Body) (changeKind, *trace.Digest, trace.OperationID) {
	switch e := body.(type) {
	case *trace.Append:
		return changeKind(e.Type), &e.Proposal, e.Operation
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
	return "", nil, ""
}

func (s *sighting) fill(body trace.Body, id trace.OperationID) {
	if id != "" {
		s.op = s.of.operation(id)
	}
	if record, ok := body.(*trace.Append); ok && record.Type == trace.RecordEnding {
		s.ending = record.Ending
		for _, left := range record.Residual {
			s.residual += string([]byte{byte(s.of.operation(left).step)})
		}
	}
}

// operation reads an identity, as kernel.Identity writes it.
func (s *subject) operation(id trace.OperationID) operation {
	_, rest, _ := strings.Cut(string(id), "/")
	number, name, _ := strings.Cut(rest, "/")
	step, err := strconv.Atoi(number)
	if err != nil || step < 0 || step >= len(s.Plan) {
		return operation{verb: verb(id)}
	}
	switch trace.Op(name) {
	case s.Plan[step].Verb:
		return operation{step + 1, makeVerb}
	case s.Plan[step].Undo:
		return operation{step + 1, undoVerb}
	default:
		return operation{step + 1, verb(name)}
	}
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
