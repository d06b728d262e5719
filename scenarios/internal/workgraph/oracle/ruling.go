package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A ruling says why a graph or a change must be refused or, if it need not be, what it must do.
type ruling struct {
	objections []objection
	// excuses are reasons that the task's own clock may have given it.
	excuses []objection
	// conflict, if set, says whether some conditions are just enough for a contradiction.
	conflict func(names []string) bool

	graph     graph // nil if it stays
	lost      trace.WorkResource
	recompute []trace.WorkItemID
	answer    trace.WorkInvocationID // the one that a validation is of
}

// An objection is a reason to refuse, with the invariant that is violated by overruling
// it, and the items, conditions or fields that are at fault.
type objection struct {
	reason    trace.Reason
	invariant verdict.Invariant
	names     []string
}

func (r *ruling) object(holds bool, reason trace.Reason, invariant verdict.Invariant, names ...string) bool {
	if holds {
		r.objections = append(r.objections, objection{reason, invariant, slices.Clone(names)})
	}
	return holds
}

// allows reports whether a refusal has a true reason, and names some of what is at fault and nothing else.
func (r *ruling) allows(refusal *trace.WorkRefusal) bool {
	var atFault []string
	nameless := false
	for _, o := range slices.Concat(r.objections, r.excuses) {
		if o.reason == refusal.Reason {
			atFault, nameless = append(atFault, o.names...), nameless || len(o.names) == 0
		}
	}
	switch {
	case refusal.Reason == contradiction && r.conflict != nil:
		return r.conflict(refusal.Names)
	case len(refusal.Names) == 0:
		return nameless
	}
	return !slices.ContainsFunc(refusal.Names, func(name string) bool { return !slices.Contains(atFault, name) })
}
