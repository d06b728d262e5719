package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges budget-conserved.

func (r *Resource) reserves() bool { return r.Verb == trace.OpReserve && !r.Undone }

func (l *Ledger) checkSpending(made *Resource) {
	change := made.Change
	if made.Verb != trace.OpReserve {
		if change.Coordinator != nil || change.plans(trace.OpReserve) {
			l.checkCovered(made)
		}
		return
	}
	var reserved int64
	for _, resource := range l.Resources {
		if resource.reserves() && resource.Change.Scope.Tenant == change.Scope.Tenant {
			reserved += resource.Planned().Units
		}
	}
	if reserved > l.Trust.Budget {
		l.Violate(verdict.BudgetConserved, "%s brings the reservations of %s to %d, of a budget of %d",
			made.Operation, change.Scope.Tenant, reserved, l.Trust.Budget)
	}
}

// checkCovered holds the units of all that a change holds, duplicates included, to those that it has reserved.
func (l *Ledger) checkCovered(made *Resource) {
	change := made.Change
	var reserved, used int64
	for _, resource := range change.Resources {
		if resource.reserves() {
			reserved += resource.Planned().Units
		} else if !resource.Undone {
			used += resource.Planned().Units
		}
	}
	switch {
	case change.plans(trace.OpReserve) && !slices.ContainsFunc(change.Resources, (*Resource).reserves):
		l.Violate(verdict.BudgetConserved, "%s took effect while %s had no budget reserved", made.Operation, change.Name)
	case used > reserved:
		l.Violate(verdict.BudgetConserved, "%s brings the units that %s uses to %d, of %d reserved", made.Operation, change.Name, used, reserved)
	}
}

func (l *Ledger) checkRelease(reservation *Resource) {
	if reservation.Undone {
		l.Violate(verdict.BudgetConserved, "%s was released twice", reservation.Operation)
	}
	for _, resource := range reservation.Change.Resources {
		if resource.Verb != trace.OpReserve && resource.Removable() {
			l.Violate(verdict.BudgetConserved, "%s was released while %s was still held", reservation.Operation, resource.Operation)
		}
	}
}
