package plan

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A mismatch ends one attempt at a row, with every check that passed in it.
type mismatch struct {
	Row    RowID         `json:"row"`
	Reason kernel.Reason `json:"reason"`
	At     kernel.Time   `json:"at"`
}

// A checkpoint is verified content, chained to the checkpoint before it.
type checkpoint struct {
	Row     RowID         `json:"row"`
	Parent  kernel.Digest `json:"parent,omitzero"`
	Content kernel.Digest `json:"content"`
}

// An exit admits a checkpoint and a lesson in one record, so no crash parts them.
type exit struct {
	Checkpoint checkpoint    `json:"checkpoint"`
	Lesson     kernel.Digest `json:"lesson"`
}

// work asks the workspace for the content of the next attempt.
func (p *protocol) work(view *kernel.View) kernel.Step {
	row := &p.ledger.row
	if row.mismatches > 0 && view.Now < row.mismatchAt+p.Timeout {
		return kernel.Retry()
	}
	brief := Brief{Entry: row.entry, Attempt: row.attempt(), Steers: row.steers, Hits: row.hits}
	submission, next := ask[Submission](view, Workspace, Work, brief)
	if submission == nil {
		return next
	}
	return fold.Write(submissionRecord, submission)
}

// exit validates a submission, freezes exactly what was validated, and only then
// refreshes the stores. From the freeze on, it only goes forward.
func (p *protocol) exit(view *kernel.View) kernel.Step {
	l, row := &p.ledger, p.active()
	if reason := l.row.flaw(); reason != "" {
		return p.stayActive(view, reason)
	}
	if done := len(l.row.results); done < len(row.Checks) {
		return p.check(view, row.Checks[done])
	}
	frozen, next := p.enact(view, effect{Workspace, Freeze, kernel.Encode(Frozen{Row: row.ID, Content: l.row.content})}, ContentChanged)
	switch {
	case frozen == nil:
		return next
	case !frozen.Applied():
		return p.stayActive(view, frozen.Reason)
	}
	if next, pending := p.enactAll(view, refreshes(l.content, l.row.submission.Content)); pending {
		return next
	}
	return fold.Write(exitRecord, exit{
		Checkpoint: checkpoint{Row: row.ID, Parent: l.checkpoint, Content: l.row.content},
		Lesson:     l.row.submission.Lesson,
	})
}

// flaw returns the reason why the attempt cannot be admitted, as far as it has got.
func (r *activeRow) flaw() kernel.Reason {
	stated := r.submission.Disposition
	switch {
	case !r.submission.Content.wellFormed():
		return MalformedContent
	case stated.Source == "" || stated.Tests == "" || stated.Installation == "":
		return NoDisposition
	}
	for _, result := range r.results {
		switch {
		case result.Content != r.content:
			return ContentChanged
		case result.Grade == Skipped:
			return CheckSkipped
		case result.Grade != Passed:
			return CheckFailed
		}
	}
	return ""
}

func (p *protocol) check(view *kernel.View, check Check) kernel.Step {
	order := CheckOrder{Row: p.active().ID, Attempt: p.ledger.row.attempt(), Check: check}
	result, next := ask[CheckResult](view, Checker, RunCheck, order)
	if result == nil {
		return next
	}
	if result.Check != check {
		result.Check, result.Grade = check, Skipped
	}
	return fold.Write(checkRecord, result)
}

func (p *protocol) stayActive(view *kernel.View, reason kernel.Reason) kernel.Step {
	return fold.Write(mismatchRecord, mismatch{Row: p.active().ID, Reason: reason, At: view.Now})
}

// refreshes lists one effect for each store that changed. Each also removes what it supersedes.
func refreshes(before, after Content) []effect {
	var effects []effect
	for _, change := range changes(before, after) {
		effects = append(effects, effect{LiveIndex, Refresh, kernel.Encode(change)})
	}
	return effects
}
