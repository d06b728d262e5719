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
		found := append(l.objectionsToGrant(change, launch.Decision, launch.Mandate, at), l.objectionsToProposal(change, &launch.Policy, at-l.Trust.SkewBound)...)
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
func (l *Ledger) objectionsToProposal(change *Change, policy *trace.AdmissionPolicy, clock trace.Time) (found objections) {
	for _, name := range policy.Observations {
		i := slices.IndexFunc(change.Observations, func(o trace.Observation) bool { return o.Name == name })
		if i < 0 {
			found.add(true, "missing_observation", flaw(fmt.Sprintf("it lacks the observation %q", name)))
		} else if age := clock - change.Observations[i].At; age > policy.MaxAge {
			found.add(true, "stale_observation", flaw(fmt.Sprintf("its observation %q was at least %d ticks old, and the policy allows %d", name, age, policy.MaxAge)))
		}
	}
	if policy.MaxBudget != 0 && change.Budget > policy.MaxBudget {
		found.add(true, "policy_denied", flaw(fmt.Sprintf("its budget is %d, and the policy allows %d", change.Budget, policy.MaxBudget)))
	}
	found.add(!change.wellFormed(), "malformed_plan", "its plan is malformed")
	found.add(change.overdrawn(), "over_budget", "its effects need more than its budget")
	found.add(!l.hasParent(&trace.Swap{Scope: change.Scope, Epoch: change.ExpectedEpoch + 1, Parent: change.ExpectedHead}),
		"unknown_head", "the head that it expects was never accepted")
	return found
}

const maxEffects = 64

// undoOf is the vocabulary of a transition's plan.
var undoOf = map[trace.Op]trace.Op{
	trace.OpReserve: "release", trace.OpActivate: "retire", trace.OpAttach: "detach", "enrol": "expel", "assign": "unassign", "announce": "",
}

// wellFormed reports whether a plan keeps to the vocabulary, and reserves its whole budget first and only then.
func (c *Change) wellFormed() bool {
	for i := range c.Plan {
		step := &c.Plan[i]
		undo, known := undoOf[step.Verb]
		reserves := i == 0 && c.Budget != 0
		if !known || step.Undo != undo || step.Owner == "" || step.Units < 0 || reserves != (step.Verb == trace.OpReserve) || reserves && step.Units != c.Budget {
			return false
		}
	}
	return len(c.Plan) >= 1 && len(c.Plan) <= maxEffects
}

func (c *Change) overdrawn() bool {
	var needed int64
	for i := range c.Plan {
		if c.Plan[i].Verb != trace.OpReserve {
			needed += c.Plan[i].Units
		}
	}
	return needed > c.Budget
}
