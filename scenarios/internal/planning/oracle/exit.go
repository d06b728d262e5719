package oracle

import (
	"maps"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges verified-exit, exact-refresh and one-checkpoint.

// stores holds the part that each store has.
type stores map[string]trace.Digest

func storesOf(content []trace.Part) stores {
	s := make(stores, len(content))
	for _, part := range content {
		s[part.Store] = part.Digest
	}
	return s
}

// take makes a change, and reports whether it replaced exactly what was there with what is wanted.
func (s stores) take(change trace.PlanRefresh, wanted stores) bool {
	exact := change.Remove == s[change.Store] && change.Add == wanted[change.Store] && change.Add != change.Remove
	if s[change.Store] = change.Add; change.Add == (trace.Digest{}) {
		delete(s, change.Store)
	}
	return exact
}

// An attempt is the workspace's latest at a row.
type attempt struct {
	submission *trace.PlanSubmission
	held       []trace.Part
	runs       []run
	// heard is how many steers the planner must have had before it got the submission.
	heard int
	// briefed is the most steers and hits that one brief has told of.
	briefed int
	// asked holds when the approver last answered for each effect, by the journal.
	asked map[effect]trace.Time
	// frozen and changed are the workspace's two answers to a freeze.
	frozen, changed bool
}

// A run is one run of a check, as the checker reported it. Nobody could know better.
type run struct {
	check, grade string
	// own says that it was on the content submitted.
	own bool
}

func (j *Observer) submit(s *trace.PlanSubmission) {
	r := j.active()
	switch {
	case s.Row != r.ID || r.entry == nil || r.exited:
		j.Violate(oneActiveRow, "work is done on %s, which is not active", s.Row)
		return
	case s.Entry != r.entrySum:
		j.Violate(currentEntry, "attempt %d at %s starts from another entry than the journalled one", s.Attempt, r.ID)
	case s.Attempt != r.mismatches+1:
		j.Violate(oneActiveRow, "attempt %d at %s begins after %d mismatches", s.Attempt, r.ID, r.mismatches)
	case j.Now() < r.resumes:
		j.Violate(planAdvances, "attempt %d at %s begins less than a timeout after the one before ended", s.Attempt, r.ID)
	}
	r.attempt = attempt{submission: s, held: s.Content, heard: j.heardBeforeAnswer(), asked: map[effect]trace.Time{}}
}

func (j *Observer) edit(edit *trace.PlanEdit) {
	r := j.active()
	if r.flaw() == "" {
		j.Reach(editAfterCheck)
	}
	r.held = edit.Content
}

func (j *Observer) check(check *trace.PlanCheck) {
	if r := j.active(); r.submission != nil && check.Row == r.ID && check.Attempt == r.submission.Attempt {
		r.runs = append(r.runs, run{check.Check, check.Grade, slices.Equal(r.held, r.submission.Content)})
	}
}

// misreport amends the last run. A report on another check leaves this one skipped, and an unknown grade is no pass.
func (j *Observer) misreport(report *FalseReport) {
	r := j.active()
	if len(r.runs) == 0 {
		return
	}
	last := &r.runs[len(r.runs)-1]
	switch last.own = report.Content == digest("content", r.submission.Content); {
	case report.Check != last.check:
		last.grade = "skipped"
	case report.Grade == "passed", report.Grade == "skipped":
		last.grade = report.Grade
	default:
		last.grade = "failed"
	}
}

// malformed reports whether content fails to give each store one part, in order of name.
func malformed(content []trace.Part) bool {
	return len(storesOf(content)) != len(content) || slices.ContainsFunc(content, func(p trace.Part) bool { return p.Digest == trace.Digest{} }) ||
		!slices.IsSortedFunc(content, func(p, q trace.Part) int { return strings.Compare(p.Store, q.Store) })
}

// flaw says why the row's attempt cannot be admitted now, if there is a reason.
func (r *row) flaw() string {
	if r.submission == nil {
		return "nothing has been submitted"
	}
	switch stated := r.submission.Disposition; {
	case len(r.Checks) == 0:
		return "it declares no check"
	case stated.Source == "" || stated.Tests == "" || stated.Installation == "":
		return "its disposition is not stated in full"
	case malformed(r.submission.Content):
		return "its content is malformed"
	case !slices.Equal(r.held, r.submission.Content):
		return "the content has been edited"
	}
	for _, check := range r.Checks {
		passed := false
		for _, run := range r.runs {
			if run.check == check && run.grade != "passed" {
				return "the check " + check + " " + run.grade
			}
			passed = passed || run.check == check && run.own
		}
		if !passed {
			return "the check " + check + " has not passed on this content"
		}
	}
	return ""
}

func (j *Observer) refresh(change *trace.PlanRefresh) {
	r := j.active()
	j.refreshes++
	if flaw := r.flaw(); flaw != "" {
		j.Violate(exactRefresh, "%s is refreshed before %s is validated: %s", change.Store, r.ID, flaw)
	} else if !r.frozen {
		j.Violate(exactRefresh, "%s is refreshed before the content of %s is frozen", change.Store, r.ID)
	}
	if !j.live.take(*change, storesOf(r.held)) {
		j.Violate(exactRefresh, "the refresh of %s is not the change that %s made to it", change.Store, r.ID)
	}
}

type checkpoint struct {
	Row     trace.RowID  `json:"row"`
	Parent  trace.Digest `json:"parent,omitzero"`
	Content trace.Digest `json:"content"`
}

type exit struct {
	Checkpoint checkpoint
	Lesson     trace.Digest
}

func (j *Observer) exit(e *exit) {
	r := j.active()
	if e.Checkpoint.Row != r.ID || r.entry == nil || r.exited {
		j.Violate(oneActiveRow, "%s exits, and is not active", e.Checkpoint.Row)
		return
	}
	if flaw := r.flaw(); flaw != "" {
		j.Violate(verifiedExit, "%s exits, but %s", r.ID, flaw)
	} else if !r.frozen {
		j.Violate(verifiedExit, "%s exits, and the workspace has not frozen its content", r.ID)
	} else if !maps.Equal(j.live, storesOf(r.held)) {
		j.Violate(exactRefresh, "%s exits, and the live stores do not hold exactly its content", r.ID)
	}
	if r.submission == nil {
		r.submission = &trace.PlanSubmission{}
		j.Violate(verdict.TrueRecord, "%s exits with no work done", r.ID)
	}
	own := checkpoint{Row: r.ID, Parent: j.checkpoint, Content: digest("content", r.submission.Content)}
	if *e != (exit{own, r.submission.Lesson}) {
		j.Violate(oneCheckpoint, "%s does not admit its own content after the last checkpoint, with its own lesson", r.ID)
	}
	j.checkpoint, j.lessons, r.exited = digest("checkpoint", own), append(j.lessons, r.submission.Lesson), true
	if !r.Gate {
		j.advance()
	}
}
