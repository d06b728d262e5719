package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges current-entry and steers-kept.

type entry struct {
	Row                      trace.RowID
	Accepted                 trace.HeadRef
	Checkpoint, Instructions trace.Digest
	Steers, Lessons, Hits    []trace.Digest
}

// A steer is one that the user gave.
type steer struct {
	*trace.PlanSteer
	during int // the row that was open
	at     trace.Time
	// noted says that its note is recorded, and linked for which row, if this is the steer that brought it.
	noted  bool
	linked trace.RowID
}

func (j *Observer) hear(given *trace.PlanSteer) {
	noted := slices.ContainsFunc(j.said, func(s steer) bool { return s.Note == given.Note && s.noted })
	j.said = append(j.said, steer{PlanSteer: given, during: j.open, at: j.Now(), noted: noted})
}

// heardBeforeAnswer counts the steers that reach the planner before an answer that is sent now.
// One that is given in the same tick to a paused planner may queue up behind that answer.
func (j *Observer) heardBeforeAnswer() int {
	if at := slices.IndexFunc(j.said, func(s steer) bool { return s.at == j.Now() }); at >= 0 && j.Now() < j.wakes {
		return at
	}
	return len(j.said)
}

// link lets any of the steers with one note stand for it, since a restart may hear them in another order.
func (j *Observer) link(record *trace.PlanSteer) {
	dueFor := func(s *steer) *row { return &j.rows[max(j.index(s.Row), j.open)] }
	asGiven := func(s *steer) bool { return record.Row == dueFor(s).ID && record.ChangesScope == s.ChangesScope }
	var said *steer
	for i := range j.said {
		if s := &j.said[i]; s.Note == record.Note && !s.noted {
			if s.noted = true; said == nil || asGiven(s) {
				said = s
			}
		}
	}
	if said == nil {
		j.Violate(steersKept, "the steer %s is recorded more often than the user gave it", record.Note.Short())
		return
	}
	r := j.active()
	if said.linked = record.Row; !asGiven(said) {
		j.Violate(steersKept, "a steer about %s is not recorded as it was given, for %s", said.Row, dueFor(said).ID)
	}
	if r.entry != nil && record.Row == r.ID {
		r.news.Steers = append(r.news.Steers, record.Note)
	}
	if record.Row != said.Row {
		j.Reach(steerMoved)
	}
	if r.entry != nil && record.Row == r.ID && said.ChangesScope {
		if r.rescoped = true; len(r.firings) == maxFirings {
			j.Reach(refireSpent)
		}
	}
}

// checkNoSteerDue keeps a steer from being put off to a later attempt or row.
func (j *Observer) checkNoSteerDue() {
	r := j.active()
	if at := slices.IndexFunc(j.said[:r.heard], func(s steer) bool { return !s.noted }); at >= 0 {
		j.Violate(steersKept, "%s is submitted with a steer about %s that came before, and is not recorded", r.ID, j.said[at].Row)
	}
}

// brief lets the workspace be told less than there is, as by a request that was long on its way.
func (j *Observer) brief(told *Brief) {
	r := j.active()
	startsWith := func(all, part []trace.Digest) bool {
		return len(part) <= len(all) && slices.Equal(all[:len(part)], part)
	}
	if r.submission == nil {
		return // it is of a row that has closed
	}
	if !startsWith(r.news.Steers, told.Steers) || !startsWith(r.news.Hits, told.Hits) {
		j.Violate(currentEntry, "the workspace is told of steers or hits that the journal does not hold for %s", r.ID)
	}
	r.briefed = max(r.briefed, len(told.Steers)+len(told.Hits))
}

func (j *Observer) checkBriefed() {
	if r := j.active(); j.terms != nil && r.briefed < len(r.news.Steers)+len(r.news.Hits) {
		j.Violate(currentEntry, "%s is submitted, and the workspace was never told of all its steers and hits", r.ID)
	}
}

func (j *Observer) enter(e *entry, sum trace.Digest) {
	r := j.active()
	if e.Row != r.ID || r.entry != nil || j.halted {
		j.Violate(oneActiveRow, "%s is entered out of turn", e.Row)
		return
	}
	r.entry, r.entrySum, r.found = e, sum, len(e.Hits) > 0
	var linked []trace.Digest
	for _, said := range j.said {
		if said.linked == r.ID {
			linked = append(linked, said.Note)
		} else if !said.noted && said.during < j.open {
			j.Violate(steersKept, "%s is entered with an earlier steer about %s not recorded", r.ID, said.Row)
		}
	}
	var wrong string
	switch {
	case e.Checkpoint != j.checkpoint:
		wrong = "the last verified checkpoint"
	case !slices.Equal(e.Lessons, j.lessons):
		wrong = "the lessons admitted so far"
	case len(e.Steers) != len(linked) || slices.ContainsFunc(linked, func(note trace.Digest) bool { return !slices.Contains(e.Steers, note) }):
		wrong = "its steers"
	case e.Instructions != j.plan.Instructions:
		wrong = "the standing instructions"
	case e.Accepted.Epoch < r.floor || !j.wasAccepted(e.Accepted):
		wrong = "the accepted version"
	}
	if wrong != "" {
		j.Violate(currentEntry, "the entry of %s does not bind %s", r.ID, wrong)
	}
	j.checkHits(r, asked{source: sources[0]}, e.Hits)
}

// pointer returns the accepted version.
func (j *Observer) pointer() trace.HeadRef {
	for _, head := range slices.Backward(j.Heads()) {
		if head.Scope == j.plan.Scope {
			return refOf(head)
		}
	}
	return trace.HeadRef{Digest: j.Genesis(j.plan.Scope)}
}

func (j *Observer) wasAccepted(ref trace.HeadRef) bool {
	return ref == trace.HeadRef{Digest: j.Genesis(j.plan.Scope)} ||
		slices.ContainsFunc(j.Heads(), func(head *trace.Swap) bool { return head.Scope == j.plan.Scope && refOf(head) == ref })
}

func refOf(head *trace.Swap) trace.HeadRef {
	return trace.HeadRef{Epoch: head.Epoch, Digest: head.Digest}
}
