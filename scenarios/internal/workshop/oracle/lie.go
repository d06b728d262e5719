package oracle

import (
	"cmp"
	"encoding/json"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file takes in what a service said in place of the truth. A task is held to what it
// was told. Whatever that was, only bytes that really passed admission may be installed.

const (
	opSearch trace.Op = "search"
	opReview trace.Op = "review"
	opRead   trace.Op = "read"
)

func (j *observer) lied(n *need, lie *Lie) {
	switch lie.For {
	case opSearch:
		takeLast(&n.listings)
		if records, ok := heard[[]trace.ModuleRecord](n, lie); ok {
			j.listed(n, &trace.ModuleListing{Records: records})
		}
	case opReview:
		j.reviewedFalsely(n, lie)
	case opRead:
		if code, ok := heard[[]byte](n, lie); ok {
			j.served(n, n.reading, moduleOf(code))
		}
	case trace.OpExamine:
		reportedFalsely(n, n.examinations, lie)
	case trace.OpAdmit:
		reportedFalsely(n, n.admissions, lie)
	default:
		takeLast(&n.candidates)
		if submission, ok := heard[report](n, lie); ok {
			n.author, n.candidates = submission.By, append(n.candidates, submission.Artifact)
		}
	}
}

// heard reads a lie. A refusal, and an answer that cannot be read, are cause to refuse the need.
func heard[T any](n *need, lie *Lie) (said T, ok bool) {
	switch {
	case lie.Refused:
		n.justify(cmp.Or(lie.Reason, ownerDenied))
	case json.Unmarshal([]byte(lie.Output), &said) != nil:
		n.justify("malformed")
	default:
		return said, true
	}
	return said, false
}

func takeLast[T any](list *[]T) (last T) {
	if n := len(*list); n > 0 {
		last, *list = (*list)[n-1], (*list)[:n-1]
	}
	return last
}

func (j *observer) reviewedFalsely(n *need, lie *Lie) {
	truth := takeLast(&n.reviews)
	said, ok := heard[struct {
		Need     trace.Digest
		Artifact trace.Module
		Budget   int
	}](n, lie)
	switch {
	case !ok || truth == nil:
	case said.Need != n.digest:
		n.justify("wrong_review")
	default:
		j.reviewed(n, &trace.ModuleReview{Asked: truth.Asked, Module: said.Artifact, Budget: said.Budget})
	}
}

func reportedFalsely(n *need, trials []*trial, lie *Lie) {
	t := takeLast(&trials)
	if t == nil {
		return
	}
	said, ok := heard[report](n, lie)
	if t.said = nil; !ok {
		return
	}
	if said.Need != n.digest || said.Artifact != t.module || said.Cases != t.Cases {
		n.justify("wrong_report")
		return
	}
	if said.Passed != said.Cases {
		said.Reason = cmp.Or(said.Reason, "wrong_answer")
	}
	t.said = &said
}
