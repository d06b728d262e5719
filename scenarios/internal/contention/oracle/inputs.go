package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows what a search draws beside faults, and what is bent.

const (
	longestPlanWon verdict.Situation = "a plan of 64 effects winning"
	deepLoss       verdict.Situation = "a loser finding the head more than 64 epochs on"
	rivalRecord    verdict.Situation = "a rival's record in a transition's journal"
	cleanupRefused verdict.Situation = "a cleanup refused"
	falseReceipt   verdict.Situation = "a receipt for something else"
	falseLineage   verdict.Situation = "a false lineage"
	staleJournal   verdict.Situation = "a journal read without its latest records"
)

var reasons = []trace.Reason{
	"untrusted_issuer", "bad_signature", "wrong_scope", "wrong_plan", "wrong_subject", "proposal_expired", "decision_expired", "mandate_expired",
	"mandate_revoked", "stale_epoch", "identity_reused", "sealed", "unknown_resource", "over_budget", "at_capacity", "owner_denied", "conflict",
	"malformed_plan", "unknown_head", "missing_observation", "stale_observation", "policy_denied", "withdrawn",
}

func refused(reason trace.Reason) verdict.Situation { return verdict.Situation("refused: " + reason) }

var refusals = func() (all []verdict.Situation) {
	for _, reason := range reasons {
		all = append(all, refused(reason))
	}
	return all
}()

func drawnSituations() []verdict.Situation {
	return append([]verdict.Situation{longestPlanWon, deepLoss, rivalRecord, cleanupRefused, falseReceipt, falseLineage, staleJournal}, refusals...)
}

type inputs struct {
	observer
	// bent is the last event, if it was a bend. A reply that is bent is sent next.
	bent *trace.Fault
}

func (j *inputs) Observe(event *trace.Event) {
	j.observer.Observe(event)
	bent := j.bent
	switch j.bent = nil; body := event.Body.(type) {
	case *trace.Fault:
		if body.Do == "bend" {
			j.bent = body
		}
	case *trace.Send:
		if bent != nil {
			j.lie(bent, body)
		} else if body.Outcome == trace.Refused && body.Operation == "" {
			j.refuse("conflict")
		}
	case *trace.Refusal:
		if body.Resource != "" {
			j.Reach(cleanupRefused)
		}
	case *trace.Append:
		j.record(body)
	}
}

// identifying are the fields by which an answer of "applied" is tied to its request.
var identifying = []string{"outcome", "receipt", "receipt.proposal", "receipt.owner", "receipt.operation", "receipt.verb"}

func (j *inputs) lie(bent *trace.Fault, reply *trace.Send) {
	switch {
	case bent.What == trace.Reply && reply.Outcome == trace.Applied && slices.Contains(identifying, bent.Field):
		j.Falsify(reply)
		j.Reach(falseReceipt)
	case bent.What == "reading" && bent.Field == "records":
		j.Reach(staleJournal)
	case bent.What == "lineage":
		j.Falsify(reply)
		j.Reach(falseLineage)
	}
}

func (j *inputs) record(record *trace.Append) {
	switch record.Type {
	case trace.RecordAbort, trace.RecordRefusal:
		j.refuse(record.Reason)
	case trace.RecordActivation:
		if change := j.Change(record.Proposal); change != nil && len(change.Plan) == 64 {
			j.Reach(longestPlanWon)
		}
	case trace.RecordLost:
		if change := j.Change(record.Proposal); change != nil && slices.ContainsFunc(j.Heads(), func(head *trace.Swap) bool {
			return head.Epoch > change.ExpectedEpoch+64 && head.Scope == change.Scope
		}) {
			j.Reach(deepLoss)
		}
	default:
	}
	if record.Data != "" && j.Change(record.Proposal) == nil {
		j.Reach(rivalRecord)
	}
}

func (j *inputs) refuse(reason trace.Reason) {
	if at := slices.Index(reasons, reason); at >= 0 {
		j.Reach(refusals[at])
	}
}
