package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges one-fresh-record and review-first.

// A listing is the records of a need's exact key, as memory gave them at some true time.
type listing struct {
	at      trace.Time
	records []trace.ModuleRecord
}

// A finding is the journal's record of a search. At is the time on the coordinator's clock.
type finding struct {
	At     trace.Time
	Record *trace.ModuleRecord
}

func (n *need) key() trace.ModuleKey {
	return trace.ModuleKey{Contract: n.contract, Owner: n.task.Owner, Scope: n.task.Scope, Profile: n.task.Profile}
}

func (j *observer) listed(n *need, event *trace.ModuleListing) {
	l := listing{at: j.Now()}
	for _, record := range event.Records {
		if record.Key == n.key() {
			l.records = append(l.records, record)
		}
	}
	n.listings, n.warm = append(n.listings, l), !n.absent && (n.warm || len(l.records) > 0)
}

// fresh returns the records that cannot have expired when a clock shows some time.
func (j *observer) fresh(l listing, clock trace.Time) []trace.ModuleRecord {
	return slices.DeleteFunc(slices.Clone(l.records), func(r trace.ModuleRecord) bool { return r.Expires <= clock+j.Trust.SkewBound })
}

// allStale reports whether a listing has records, none of which need look fresh by now.
func (j *observer) allStale(l listing) bool {
	stale := len(l.records) > 0 && len(j.fresh(l, j.Now()+j.Trust.SkewBound)) == 0
	if stale && l.records[0].Expires > j.Now() {
		j.Reach(onTheEdge)
	}
	return stale
}

func (j *observer) searched(n *need, found finding) {
	supports := func(l listing) bool {
		if found.At < l.at-j.Trust.SkewBound || found.At > j.Now()+j.Trust.SkewBound {
			return false
		}
		if found.Record == nil {
			return len(l.records) == 0
		}
		return slices.Equal(j.fresh(l, found.At), []trace.ModuleRecord{*found.Record})
	}
	n.absent, n.warm, n.searched = found.Record == nil, found.Record != nil, found.At
	if !n.absent {
		n.candidates = append(n.candidates, found.Record.Module)
	}
	switch {
	case slices.ContainsFunc(n.listings, supports):
	case n.absent:
		j.Violate(oneFreshRecord, "%s takes memory to have no record, and it never said so", n)
	default:
		j.Violate(oneFreshRecord, "%s takes the record of %s, which was not the one fresh record of its key at time %d", n, found.Record.Module.Digest, found.At)
	}
}

const opRemember trace.Op = "remember"

func (j *observer) remembered(n *need) {
	if n.remembered = true; !n.absent || n.installation == nil {
		j.Violate(oneFreshRecord, "memory takes a record for %s, which has not installed a generated module", n)
	}
}

// never is the latest time.
const never trace.Time = 1<<53 - 1

// checkRecord judges the record that memory has just taken.
func (j *observer) checkRecord(taken *Remembered) {
	n := j.latest(j.effect.of)
	if n == nil || n.installation == nil {
		return // remembered has reported that
	}
	due := trace.ModuleRecord{Key: n.key(), Module: n.installation.Module, Expires: min(n.searched+min(taken.Lifetime, 2*never), never)}
	if taken.Record != due {
		j.Violate(oneFreshRecord, "memory takes the record %v for %s, in place of %v", taken.Record, n, due)
	}
}

func (j *observer) reviewed(n *need, review *trace.ModuleReview) {
	if n.reviews = append(n.reviews, review); !slices.Contains(n.candidates, review.Asked) {
		j.Violate(sameBytes, "%s has %s reviewed, which is not what was submitted or recorded", n, review.Asked.Digest)
	}
	if review.Module != review.Asked {
		n.justify("wrong_review")
	} else if review.Budget < review.Module.Length {
		n.justify("over_byte_budget")
	}
}

func (j *observer) read(n *need, reading *trace.ModuleReading) {
	allows := func(review *trace.ModuleReview) bool {
		return review.Module == reading.Asked && max(reading.Budget, reading.Asked.Length) <= review.Budget && reading.Served.Length <= max(review.Budget, 0)
	}
	if find(n.reviews, allows) == nil {
		j.Violate(reviewFirst, "%s read %s, and had no review of it with a budget of %d bytes", n, reading.Asked.Digest, max(reading.Budget, reading.Asked.Length))
	}
	n.reading = reading
	j.served(n, reading, reading.Served)
}

func (j *observer) served(n *need, reading *trace.ModuleReading, served trace.Module) {
	switch {
	case reading == nil:
	case served.Length != reading.Asked.Length:
		n.justify("wrong_length")
	case served.Digest != reading.Asked.Digest:
		n.justify("wrong_digest")
		if reading.For == trace.OpAdmit && passed(n.examinations, reading.Asked) != nil {
			j.Reach(swappedBytes)
		}
	}
}
