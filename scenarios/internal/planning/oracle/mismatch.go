package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges the reasons for which a row does not go on, as part of plan-advances.

func (j *Observer) refused(refusal *trace.Refusal) {
	switch r := j.active(); refusal.Reason {
	case "store_error":
		j.Reach(storeFailed)
	case "content_changed":
		r.changed = r.changed || r.submission != nil && refusal.Verb == "freeze" && (j.ruledFalsely || !slices.Equal(r.held, r.submission.Content))
	default:
	}
}

type mismatch struct {
	Row    trace.RowID
	Reason trace.Reason
	At     trace.Time
}

func (j *Observer) mismatch(m *mismatch) {
	r := j.active()
	j.mismatches++
	if r.mismatches++; m.Row != r.ID || r.submission == nil || r.submission.Attempt != r.mismatches || !r.shows(m.Reason) {
		j.Violate(planAdvances, "attempt %d at %s ends for %s, which the workspace and the checker do not bear out", r.mismatches, m.Row, m.Reason)
	}
	if j.Reach(refusedFor(m.Reason)); j.terms != nil {
		j.checkTime(m.At)
		r.resumes = m.At + j.terms.Timeout - j.Trust.SkewBound
	}
}

// checkTime holds the time in a record, which is read off the planner's clock, between the record before and now.
func (j *Observer) checkTime(at trace.Time) {
	if skew := j.Trust.SkewBound; at < j.written-skew || at > j.Now()+skew {
		j.Violate(verdict.TrueRecord, "a record gives its time as %d, and was made between %d and %d", at, j.written, j.Now())
	}
}

// shows reports whether the attempt has the flaw that a reason names.
func (a *attempt) shows(reason trace.Reason) bool {
	content, stated := a.submission.Content, a.submission.Disposition
	graded := func(grade string) bool {
		return slices.ContainsFunc(a.runs, func(r run) bool { return r.grade == grade })
	}
	switch reason {
	case "malformed_content":
		return malformed(content)
	case "no_disposition":
		return stated.Source == "" || stated.Tests == "" || stated.Installation == ""
	case "check_failed":
		return graded("failed")
	case "check_skipped":
		return graded("skipped")
	case "content_changed":
		return a.changed || slices.ContainsFunc(a.runs, func(r run) bool { return !r.own })
	default:
		return false
	}
}
