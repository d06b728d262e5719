package plan

import (
	"errors"
	"maps"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A plan's own records, beside the intents and outcomes of its effects.
const (
	steerRecord      kernel.RecordType = "plan_steer"
	entryRecord      kernel.RecordType = "plan_entry"
	firingRecord     kernel.RecordType = "plan_firing"
	findingRecord    kernel.RecordType = "plan_finding"
	submissionRecord kernel.RecordType = "plan_submission"
	checkRecord      kernel.RecordType = "plan_check"
	mismatchRecord   kernel.RecordType = "plan_mismatch"
	approvalRecord   kernel.RecordType = "plan_approval"
	exitRecord       kernel.RecordType = "plan_exit"
	offerRecord      kernel.RecordType = "plan_offer"
	rulingRecord     kernel.RecordType = "plan_ruling"
	swappedRecord    kernel.RecordType = "plan_swapped"
	stampRecord      kernel.RecordType = "plan_stamp"
	resultRecord     kernel.RecordType = "plan_result"
)

// A ledger is what a plan's journal adds up to.
type ledger struct {
	plan *Plan
	read int // how many records it covers

	index int // of the row that is active, or next to be
	row   activeRow

	steers     []Steer
	noted      map[kernel.Digest]bool // the notes of those steers
	tries      int
	content    Content // of the last checkpoint
	checkpoint kernel.Digest
	lessons    []kernel.Digest

	// As of the last promotion: its epoch, its content, and how many lessons there were.
	accepted kernel.Epoch
	promoted Content
	bundled  int

	result Result
	ended  bool
}

// An activeRow is how far a row has got.
type activeRow struct {
	entry  *Entry
	steers []kernel.Digest // since the entry
	hits   []kernel.Digest // since the entry

	firings  int
	untried  []kernel.Address // the sources that the firing under way has left
	found    bool             // the latest query had a hit
	rescoped bool             // the scope has changed since the latest query began

	mismatches int
	mismatchAt kernel.Time
	submission *Submission
	content    kernel.Digest // of the submission
	results    []CheckResult
	tries      map[effect]*approval // the latest at each effect

	exited  bool
	offer   *Offer
	rulings map[Subject]*Ruling
	swapped bool
}

func (r *activeRow) attempt() int { return r.mismatches + 1 }

func newLedger(plan *Plan) ledger {
	return ledger{plan: plan, noted: map[kernel.Digest]bool{}, content: plan.Base, promoted: plan.Base}
}

// clone returns a ledger that shares with this one nothing that a record changes.
func (l *ledger) clone() ledger {
	c, row := *l, &l.row
	c.steers, c.noted, c.lessons = slices.Clip(l.steers), maps.Clone(l.noted), slices.Clip(l.lessons)
	c.row.steers, c.row.hits, c.row.results = slices.Clip(row.steers), slices.Clip(row.hits), slices.Clip(row.results)
	c.row.tries, c.row.rulings = maps.Clone(row.tries), maps.Clone(row.rulings)
	return c
}

// expects reports whether the stage that a record belongs to has been reached.
func (l *ledger) expects(recordType kernel.RecordType) bool {
	switch recordType {
	case findingRecord:
		return len(l.row.untried) > 0
	case entryRecord:
		return l.index < len(l.plan.Rows)
	case submissionRecord:
		return l.row.entry != nil
	case approvalRecord, exitRecord:
		return l.row.submission != nil
	case rulingRecord, stampRecord:
		return l.row.offer != nil
	default:
		return true
	}
}

func (l *ledger) take(record *kernel.Record) error {
	l.read++
	if !l.expects(record.Type) {
		return errors.New("it is out of place")
	}
	switch record.Type {
	case steerRecord:
		return fold.Apply(record, l.addSteer)
	case entryRecord:
		return fold.Apply(record, l.row.addEntry)
	case firingRecord:
		l.row.firings, l.row.untried, l.row.rescoped = l.row.firings+1, Sources(), false
	case findingRecord:
		return fold.Apply(record, l.row.addFinding)
	case submissionRecord:
		return fold.Apply(record, l.row.addSubmission)
	case checkRecord:
		return fold.Apply(record, func(result CheckResult) { l.row.results = append(l.row.results, result) })
	case mismatchRecord:
		return fold.Apply(record, l.row.addMismatch)
	case approvalRecord:
		return fold.Apply(record, l.addApproval)
	case exitRecord:
		return fold.Apply(record, l.addExit)
	case offerRecord:
		return fold.Apply(record, func(offer Offer) { l.row.offer, l.row.rulings = &offer, map[Subject]*Ruling{} })
	case rulingRecord:
		return fold.Apply(record, func(ruling Ruling) { l.row.rulings[ruling.Subject] = &ruling })
	case swappedRecord:
		l.row.swapped = true
	case stampRecord:
		return fold.Apply(record, l.addStamp)
	case resultRecord:
		l.ended = true
	default:
	}
	return nil
}

func (l *ledger) addSteer(steer Steer) {
	l.steers, l.noted[steer.Note] = append(l.steers, steer), true
	if row := &l.row; row.entry != nil && row.entry.Row == steer.Row {
		row.steers, row.rescoped = append(row.steers, steer.Note), row.rescoped || steer.ChangesScope
	}
}

func (r *activeRow) addEntry(entry Entry) { r.entry, r.found = &entry, len(entry.Hits) > 0 }

func (r *activeRow) addFinding(f finding) {
	r.hits, r.found, r.untried = append(r.hits, f.Hits...), len(f.Hits) > 0, r.untried[1:]
	if r.found {
		r.untried = nil
	}
}

func (r *activeRow) addSubmission(s Submission) {
	r.submission, r.content, r.results, r.tries = &s, s.Content.Digest(), nil, map[effect]*approval{}
}

func (r *activeRow) addMismatch(m mismatch) {
	r.mismatches, r.mismatchAt, r.submission = r.mismatches+1, m.At, nil
}

func (l *ledger) addApproval(a approval) {
	if a.Grant != nil {
		a.request = a.invocation(l.plan, l.tries).Request(a.Grant)
	}
	a.revision = l.read
	l.row.tries[a.effect] = &a
	l.tries++
}

func (l *ledger) addExit(e exit) {
	l.content, l.checkpoint = l.row.submission.Content, digest("checkpoint", e.Checkpoint)
	l.lessons = append(l.lessons, e.Lesson)
	l.result.Rows++
	if l.row.exited = true; !l.plan.Rows[l.index].Gate {
		l.advance()
	}
}

func (l *ledger) addStamp(stamp Stamp) {
	if stamp.Outcome != Promoted {
		l.result.Halted = &stamp
		return
	}
	l.accepted, l.promoted, l.bundled = stamp.Head.Epoch, l.content, len(l.lessons)
	l.result.Promotions++
	l.advance()
}

func (l *ledger) advance() { l.index, l.row = l.index+1, activeRow{} }
