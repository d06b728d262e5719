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
	linked trace.RowID
}

func (j *Observer) link(record *trace.PlanSteer) {
	at := slices.IndexFunc(j.said, func(s steer) bool { return s.Note == record.Note })
	if at < 0 || j.said[at].linked != "" {
		j.Violate(steersKept, "the steer %s is recorded more often than the user gave it", record.Note.Short())
		return
	}
	said, r := &j.said[at], j.active()
	said.linked = record.Row
	if due := max(j.index(said.Row), j.open); j.index(record.Row) != due || record.ChangesScope != said.ChangesScope {
		j.Violate(steersKept, "a steer about %s is not recorded as it was given, for %s", said.Row, j.rows[due].ID)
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
	if at := slices.IndexFunc(j.said[:r.heard], func(s steer) bool { return s.linked == "" }); at >= 0 {
		j.Violate(steersKept, "%s is submitted with a steer about %s that came before, and is not recorded", r.ID, j.said[at].Row)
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
		} else if said.linked == "" && said.during < j.open {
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
