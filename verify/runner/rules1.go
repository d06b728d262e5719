package runner

import (
	"maps"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// olderRules says how each earlier version of the rules differs from this build's.
// Whatever is not listed must come out as a bundle recorded it, so list no more than has changed.
var olderRules = map[int]ruleChanges{
	1: {
		added: []verdict.Invariant{verdict.TrueCause},
		restated: map[string]func(trace.Trace) int64{
			"blocked_phases":        func(t trace.Trace) int64 { return measureByRules1(t).blockedPhases },
			"loser_fence_recovered": func(t trace.Trace) int64 { return verdict.Bool(measureByRules1(t).fenceRecovered).Number },
			"winner_detach_waited":  func(t trace.Trace) int64 { return verdict.Bool(measureByRules1(t).detachWaited).Number },
		},
		rechecked: map[verdict.Invariant]func(trace.Trace) bool{verdict.BudgetConserved: overspentByRules1},
		unchanged: []verdict.Invariant{
			verdict.OwnerAuthority, verdict.OneSuccessor, verdict.IntentFirst, verdict.StableEffect, verdict.SafeRemoval, verdict.FenceHolds, verdict.NoOrphans,
		},
		redefined: []string{"superseded", "aborted", "refused", "refusal", "time_to_recruit"},
	},
}

// rules1Metrics took a coordinator's word that it was blocked, and counted a reply as it was sent.
type rules1Metrics struct {
	blockedPhases                int64
	fenceRecovered, detachWaited bool
}

func measureByRules1(events trace.Trace) (m rules1Metrics) {
	launches, stages := map[trace.Actor]*trace.Launch{}, map[*trace.Launch]trace.Stage{}
	won, fences := map[trace.Digest]bool{}, map[trace.OperationID]bool{}
	for _, event := range events {
		switch body := event.Body.(type) {
		case *trace.Launch:
			launches[body.Coordinator] = body
		case *trace.Replacement:
			launches[event.Actor] = launches[body.Of]
		case *trace.Status:
			if of := launches[event.Actor]; of != nil && stages[of] != trace.Ended {
				stages[of] = body.Stage
			}
		case *trace.Meter:
			if slices.Contains(slices.Collect(maps.Values(stages)), trace.Blocked) {
				m.blockedPhases++
			}
		case *trace.Swap:
			won[body.Proposal] = true
		case *trace.Effect:
			fences[body.Operation] = fences[body.Operation] || body.Verb == trace.OpFence
		case *trace.Send:
			if to := launches[body.To]; to != nil && won[to.Proposal] {
				m.detachWaited = m.detachWaited || body.Outcome == trace.NotYet
			} else if to != nil && body.Op == trace.OpReconcile && body.Outcome == trace.Applied {
				m.fenceRecovered = m.fenceRecovered || fences[body.Operation]
			}
		}
	}
	return m
}

// overspentByRules1 is budget-conserved when it asked that a reservation exist, and not that it be large enough.
func overspentByRules1(events trace.Trace) bool {
	var budget int64
	var held []*trace.Effect
	proposals, stuck := map[trace.Digest]*trace.Proposal{}, map[trace.OperationID]bool{}
	reserved := map[string]int64{}
	for _, event := range events {
		switch body := event.Body.(type) {
		case *trace.Trust:
			budget = body.Budget
		case *trace.Proposal:
			proposals[body.Digest] = body
		case *trace.Refusal:
			stuck[body.Resource] = stuck[body.Resource] || body.Reason == "owner_denied"
		case *trace.Effect:
			p := proposals[body.Proposal]
			if p == nil || body.Step < 0 || body.Step >= len(p.Plan) {
				continue
			}
			holds := func(is func(*trace.Effect) bool) bool {
				return slices.ContainsFunc(held, func(e *trace.Effect) bool { return e.Proposal == p.Digest && is(e) })
			}
			at := slices.IndexFunc(held, func(e *trace.Effect) bool { return e.Proposal == p.Digest && e.Operation == body.Resource })
			violated := false
			switch {
			case body.Verb == trace.OpReserve:
				held, reserved[p.Scope.Tenant] = append(held, body), reserved[p.Scope.Tenant]+p.Plan[body.Step].Units
				violated = reserved[p.Scope.Tenant] > budget
			case body.Resource == "":
				held = append(held, body)
				violated = slices.ContainsFunc(p.Plan, func(s trace.Step) bool { return s.Verb == trace.OpReserve }) &&
					!holds(func(e *trace.Effect) bool { return e.Verb == trace.OpReserve })
			case body.Verb == "release":
				violated = at < 0 || holds(func(e *trace.Effect) bool {
					return e.Verb != trace.OpReserve && p.Plan[e.Step].Undo != "" && !stuck[e.Operation]
				})
			}
			if violated {
				return true
			}
			if at >= 0 && body.Verb == p.Plan[held[at].Step].Undo {
				if held[at].Verb == trace.OpReserve {
					reserved[p.Scope.Tenant] -= p.Plan[held[at].Step].Units
				}
				held = slices.Delete(held, at, at+1)
			}
		}
	}
	return false
}
