package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges bounded-query.

var sources = []trace.Actor{"index", "learning", "canon", "memory", "universe", "connector"}

const maxFirings = 2

// queries are those of one row.
type queries struct {
	// answers holds all that each question got, since a source may change its mind.
	answers map[asked][][]trace.Digest
	// firings holds, for each mid-query, how many sources have been journalled as empty.
	firings         []int
	found, rescoped bool
}

type asked struct {
	source trace.Actor
	firing int
}

func (q *queries) underWay() bool {
	return len(q.firings) > 0 && !q.found && q.firings[len(q.firings)-1] < len(sources)
}

// lookup judges what a source was really asked. A late or repeated question is as lawful as it was at first.
func (j *Observer) lookup(source trace.Actor, lookup *trace.PlanLookup) {
	at := j.index(lookup.Row)
	if at < 0 || at > j.open {
		j.Violate(oneActiveRow, "%s is asked about %s out of turn", source, lookup.Row)
		return
	}
	r, reached := &j.rows[at], 0
	if lookup.Firing < 0 || lookup.Firing > len(r.firings) {
		j.Violate(boundedQuery, "%s is asked in mid-query %d of %s, which is not journalled", source, lookup.Firing, r.ID)
	} else if lookup.Firing > 0 {
		reached = r.firings[lookup.Firing-1]
	}
	if place := slices.Index(sources, source); place < 0 || place > reached {
		j.Violate(boundedQuery, "%s is asked about %s before every earlier source has found nothing", source, r.ID)
	}
	if r.answers == nil {
		r.answers = map[asked][][]trace.Digest{}
	}
	question := asked{source, lookup.Firing}
	r.answers[question] = append(r.answers[question], lookup.Hits)
}

type firing struct{ Trigger string }

func (j *Observer) fire(f *firing) {
	r := j.active()
	switch {
	case len(r.firings) >= maxFirings:
		j.Violate(boundedQuery, "the mid-query of %s fires again for a second time", r.ID)
	case r.entry == nil || r.underWay() || r.found && !r.rescoped:
		j.Violate(boundedQuery, "a mid-query of %s fires with no change of scope and no empty query", r.ID)
	case r.rescoped && f.Trigger != "scope_changed", !r.rescoped && f.Trigger != "nothing_found":
		j.Violate(boundedQuery, "a mid-query of %s fires for %s, which is not its cause", r.ID, f.Trigger)
	case len(r.firings) > 0:
		j.Reach(refired)
	}
	r.firings, r.found, r.rescoped = append(r.firings, 0), false, false
	j.firings++
}

type finding struct {
	Source trace.Actor
	Hits   []trace.Digest
}

func (j *Observer) find(f *finding) {
	r := j.active()
	if !r.underWay() || sources[r.firings[len(r.firings)-1]] != f.Source {
		j.Violate(boundedQuery, "the mid-query of %s tries %s out of order", r.ID, f.Source)
		return
	}
	j.checkHits(r, asked{f.Source, len(r.firings)}, f.Hits)
	r.news.Hits = append(r.news.Hits, f.Hits...)
	if r.found = len(f.Hits) > 0; !r.found {
		r.firings[len(r.firings)-1]++
	}
}

func (j *Observer) checkHits(r *row, question asked, hits []trace.Digest) {
	bounded := func(given []trace.Digest) bool { return slices.Equal(hits, given[:min(len(given), j.plan.MaxHits)]) }
	switch {
	case len(hits) > j.plan.MaxHits:
		j.Violate(boundedQuery, "%s takes %d hits from %s, and its bound is %d", r.ID, len(hits), question.source, j.plan.MaxHits)
	case !slices.ContainsFunc(r.answers[question], bounded):
		j.Violate(verdict.TrueRecord, "the journal does not hold what %s found for %s", question.source, r.ID)
	}
}

func (j *Observer) checkNoQueryDue() {
	if r := j.active(); r.underWay() || len(r.firings) < maxFirings && (r.rescoped || !r.found) {
		j.Violate(boundedQuery, "%s is submitted with a mid-query still due", r.ID)
	}
}
