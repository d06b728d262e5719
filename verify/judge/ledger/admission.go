package ledger

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const soundAdmission verdict.Invariant = "sound-admission"

// AdmissionRule belongs in the rubric of a judge that calls CheckAdmission.
var AdmissionRule = verdict.Rule{
	Name: soundAdmission, HoldsWhen: "a transition starts only after an admission that its grant, its plan, the head and the admission policy allow",
}

// CheckAdmission judges the journal record that has just been entered.
func (l *Ledger) CheckAdmission(record *trace.Append) {
	change := l.changes[record.Proposal]
	if !l.keepsAdmissions || change == nil || change.Coordinator == nil {
		return
	}
	switch record.Type {
	case trace.RecordAdmitted:
		// An age is read off the coordinator's own clock, which may be slow by the declared bound.
		launch, at := change.Coordinator.launch, l.sentAt()
		found := append(l.objectionsToGrant(change, launch.Trust, launch.Decision, launch.Mandate, at), l.objectionsToProposal(change, launch, at-l.Trust.SkewBound)...)
		if len(found) > 0 {
			l.Violate(soundAdmission, "%s was admitted, but %s", change.Name, found[0].flaw)
		}
	case trace.RecordIntent, trace.RecordCommit:
		if change.Record(trace.RecordAdmitted) == nil {
			l.Violate(soundAdmission, "%s went ahead with no admission in its journal", change.Name)
		}
	default:
	}
}

// objectionsToProposal holds a proposal to a policy, as a clock shows the time, and to the rules of every plan.
func (l *Ledger) objectionsToProposal(change *Change, launch *trace.Launch, clock trace.Time) (found objections) {
	policy := &launch.Policy
	for _, name := range policy.Observations {
		i := slices.IndexFunc(change.Observations, func(o trace.Observation) bool { return o.Name == name })
		if i < 0 {
			found.add(true, "missing_observation", flaw(fmt.Sprintf("it lacks the observation %q", name)))
		} else if age := clock - min(max(change.Observations[i].At, -never), never); age > policy.MaxAge {
			found.add(true, "stale_observation", flaw(fmt.Sprintf("its observation %q was at least %d ticks old, and the policy allows %d", name, age, policy.MaxAge)))
		}
	}
	if policy.MaxBudget != 0 && change.Budget > policy.MaxBudget {
		found.add(true, "policy_denied", flaw(fmt.Sprintf("its budget is %d, and the policy allows %d", change.Budget, policy.MaxBudget)))
	}
	found.add(!change.wellFormed(launch.OwnVerbs), "malformed_plan", "its plan is malformed")
	found.add(change.overdrawn(), "over_budget", "its effects need more than its budget")
	found.add(!l.hasParent(&trace.Swap{Scope: change.Scope, Epoch: change.ExpectedEpoch + 1, Parent: change.ExpectedHead}),
		"unknown_head", "the head that it expects was never accepted")
	return found
}

const (
	maxEffects = 64
	// never is the furthest that a time can be from 0. One beyond it counts as it.
	never trace.Time = 1<<53 - 1
)

// undoOf is the vocabulary of a transition's plan.
var undoOf = map[trace.Op]trace.Op{
	trace.OpReserve: "release", trace.OpActivate: "retire", trace.OpAttach: "detach", "enrol": "expel", "assign": "unassign", "announce": "",
}

// reservedOps are no owner's verbs.
var reservedOps = []trace.Op{trace.OpReconcile, trace.OpSeal, trace.OpLoad, trace.OpAppend, trace.OpSwap, trace.OpLineage}

// wellFormed reports whether each step names an owner and its verbs, and the whole budget is reserved first and only then.
// The vocabulary binds all but the owners that have verbs of their own, and those too where they reserve a budget.
func (c *Change) wellFormed(ownVerbs []trace.Actor) bool {
	for i := range c.Plan {
		step := &c.Plan[i]
		undo, known := undoOf[step.Verb]
		worded, reserves := known && step.Undo == undo, step.Verb == trace.OpReserve
		if slices.Contains(ownVerbs, step.Owner) && (!reserves || c.Budget == 0) {
			worded = step.Verb != "" && step.Verb != step.Undo && !slices.Contains(reservedOps, step.Verb) && !slices.Contains(reservedOps, step.Undo)
			reserves = false
		}
		if !worded || step.Owner == "" || step.Owner == store || step.Units < 0 || reserves != (i == 0 && c.Budget != 0) || reserves && step.Units != c.Budget {
			return false
		}
	}
	return len(c.Plan) >= 1 && len(c.Plan) <= maxEffects
}

// overdrawn stops at the first step too many, so that no sum overflows.
func (c *Change) overdrawn() bool {
	var needed int64
	for i := range c.Plan {
		if step := &c.Plan[i]; step.Units > 0 && (step.Verb != trace.OpReserve || c.Budget == 0) {
			if step.Units > c.Budget-needed {
				return true
			}
			needed += step.Units
		}
	}
	return false
}
