package transition

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// MaxEffects is the longest plan that a transition admits.
const MaxEffects = 64

// A Policy is what an organization demands of a proposal, beyond a valid grant.
// The zero Policy demands nothing.
type Policy struct {
	// Observations names the observations that a proposal must rest on.
	Observations []string
	// MaxAge is how old each of them may be at admission.
	MaxAge kernel.Time
	// MaxBudget is the largest budget allowed, if it is not 0.
	MaxBudget int64
}

// admit is stage 1. It journals the admission, or the reason why there is none.
func (p *protocol) admit(view *kernel.View) kernel.Step {
	proposal := &p.Grant.Proposal
	reply, answered := view.Answer(p.lineage)
	if !answered {
		return kernel.Ask(p.lineage)
	}
	reason := cmp.Or(p.Trust.Check(p.Grant, view.Now), checkPlan(proposal, p.Terms), p.Policy.check(proposal, view.Now))
	if reason != "" {
		return p.abort(reason)
	}
	if successor, moved := reply.Lineage.Successor(proposal.Expects); moved {
		// If it is this proposal's own, the journal in view is stale: the append
		// below is refused, and the coordinator reloads.
		if successor.Proposal != p.proposal {
			return p.lose(successor)
		}
	} else if latest := reply.Lineage.Latest(proposal.Scope); latest.Ref() != proposal.Expects {
		return p.abort(kernel.UnknownHead)
	}
	return kernel.Write(p.record(kernel.AdmittedRecord))
}

// checkPlan holds a plan to the vocabulary, and to a budget that is reserved first.
// The vocabulary does not bind an owner that the terms name, unless there is a budget.
func checkPlan(proposal *kernel.Proposal, terms *kernel.Terms) kernel.Reason {
	plan := proposal.Plan
	ownVerb := func(effect kernel.Effect) bool {
		_, named := terms.Of(effect.Owner)
		return named && (proposal.Budget == 0 || effect.Verb != kernel.Reserve)
	}
	if len(plan) == 0 || len(plan) > MaxEffects || (proposal.Budget != 0) != (plan[0].Verb == kernel.Reserve && !ownVerb(plan[0])) {
		return kernel.MalformedPlan
	}
	left := proposal.Budget
	for i, effect := range plan {
		undo, known := effect.Verb.Undo()
		reserves := effect.Verb == kernel.Reserve
		if ownVerb(effect) {
			undo, known, reserves = effect.Undo, effect.Verb.Free() && (effect.Undo == "" || effect.Undo.Free() && effect.Undo != effect.Verb), false
		}
		switch {
		case !known, effect.Undo != undo, effect.Units < 0, effect.Owner == "", effect.Owner == kernel.Store:
			return kernel.MalformedPlan
		case reserves && (i != 0 || effect.Units != proposal.Budget):
			return kernel.MalformedPlan
		case !reserves:
			if left -= effect.Units; left < 0 {
				return kernel.OverBudget
			}
		}
	}
	return ""
}

func (p *Policy) check(proposal *kernel.Proposal, now kernel.Time) kernel.Reason {
	for _, name := range p.Observations {
		at := slices.IndexFunc(proposal.Observations, func(o kernel.Observation) bool { return o.Name == name })
		if at < 0 {
			return kernel.MissingObservation
		}
		// A time beyond Never would make the age wrap around.
		if age := now - min(max(proposal.Observations[at].At, -kernel.Never), kernel.Never); age > p.MaxAge {
			return kernel.StaleObservation
		}
	}
	if p.MaxBudget != 0 && proposal.Budget > p.MaxBudget {
		return kernel.PolicyDenied
	}
	return ""
}
