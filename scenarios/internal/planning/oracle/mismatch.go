package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
)

// This file judges the reasons for which a row does not go on, as part of plan-advances.

func (j *Observer) refused(refusal *trace.Refusal) {
	switch r := j.active(); refusal.Reason {
	case "store_error":
		j.Reach(storeFailed)
	case "content_changed":
		r.changed = r.changed || r.submission != nil && !slices.Equal(r.held, r.submission.Content)
	default:
	}
}

type mismatch struct {
	Row    trace.RowID
	Reason trace.Reason
}

func (j *Observer) mismatch(m *mismatch) {
	r := j.active()
	j.mismatches++
	if r.mismatches++; m.Row != r.ID || r.submission == nil || r.submission.Attempt != r.mismatches || !r.shows(m.Reason) {
		j.Violate(planAdvances, "attempt %d at %s ends for %s, which the workspace and the checker do not bear out", r.mismatches, m.Row, m.Reason)
	}
}

// shows reports whether the attempt has the flaw that a reason names.
func (a *attempt) shows(reason trace.Reason) bool {
	content, stated := a.submission.Content, a.submission.Disposition
	graded := func(grade string) bool {
		return slices.ContainsFunc(a.runs, func(r run) bool { return r.Grade == grade })
	}
	switch reason {
	case "malformed_content":
		return len(storesOf(content)) != len(content) || slices.ContainsFunc(content, func(p trace.Part) bool { return p.Digest == trace.Digest{} }) ||
			!slices.IsSortedFunc(content, func(p, q trace.Part) int { return strings.Compare(p.Store, q.Store) })
	case "no_disposition":
		return stated.Source == "" || stated.Tests == "" || stated.Installation == ""
	case "check_failed":
		return graded("failed")
	case "check_skipped":
		return graded("skipped")
	case "content_changed":
		return a.changed || slices.ContainsFunc(a.runs, func(r run) bool { return !slices.Equal(r.on, content) })
	default:
		return false
	}
}

// An answer is the journal's record of what the approver said to one try at an effect.
type answer struct{ Refusal trace.Reason }

func (j *Observer) approved(a *answer) {
	denials := j.replies.Denials(j.planner)
	denied := a.Refusal == approval.Denied && denials > j.denials
	thisTry := func(p *trace.Proposal) bool {
		return p.Scope == j.plan.Scope && strings.HasSuffix(p.Name, fmt.Sprint("/", j.tries))
	}
	if a.Refusal != "" && !denied && !j.replies.Flawed(a.Refusal, thisTry) {
		j.Violate(planAdvances, "%s goes without a grant for %s, which is not what the approver answered", j.active().ID, a.Refusal)
	}
	j.tries, j.denials = j.tries+1, denials
}
