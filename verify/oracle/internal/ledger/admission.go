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
	Name: soundAdmission, HoldsWhen: "a transition starts only after an admission that its grant and the admission policy allow",
}

// CheckAdmission judges the journal record that has just been entered.
func (l *Ledger) CheckAdmission(record *trace.Append) {
	change := l.changes[record.Proposal]
	if !l.keepsAdmissions || change == nil || change.Coordinator == nil {
		return
	}
	switch record.Type {
	case trace.RecordAdmitted:
		launch, at := change.Coordinator.launch, l.sentAt()
		found := l.flawInGrant(change, launch.Decision, launch.Mandate, at)
		if found == "" {
			found = l.flawUnder(&launch.Policy, change, at)
		}
		if found != "" {
			l.Violate(soundAdmission, "%s was admitted, but %s", change.Name, found)
		}
	case trace.RecordIntent, trace.RecordCommit:
		if change.Record(trace.RecordAdmitted) == nil {
			l.Violate(soundAdmission, "%s went ahead with no admission in its journal", change.Name)
		}
	default:
	}
}

// flawUnder holds a change to a policy. An age is read off the coordinator's own
// clock, which may be slow by the declared bound.
func (l *Ledger) flawUnder(policy *trace.AdmissionPolicy, change *Change, at trace.Time) flaw {
	for _, name := range policy.Observations {
		i := slices.IndexFunc(change.Observations, func(o trace.Observation) bool { return o.Name == name })
		if i < 0 {
			return flaw(fmt.Sprintf("it lacks the observation %q", name))
		}
		if age := at - change.Observations[i].At; age > policy.MaxAge+l.Trust.SkewBound {
			return flaw(fmt.Sprintf("its observation %q was %d ticks old, and the policy allows %d", name, age, policy.MaxAge))
		}
	}
	if policy.MaxBudget != 0 && change.Budget > policy.MaxBudget {
		return flaw(fmt.Sprintf("its budget is %d, and the policy allows %d", change.Budget, policy.MaxBudget))
	}
	return ""
}
