// Package findings presents what a fault search found: as text for a person, and
// as JUnit XML for a CI service. It decides nothing about a run.
package findings

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// A Report is the whole of one check: saved failures made again, and then searches.
type Report struct {
	// Runs counts the runs of all the searches.
	Runs int `json:"runs"`
	// Violated names each violated invariant once.
	Violated []verdict.Invariant `json:"violated"`
	// FailureFile is the file of the first failure, or nil if there is none.
	FailureFile *string          `json:"failure_file"`
	Corpus      []*search.Replay `json:"corpus,omitempty"`
	Searches    []*search.Result `json:"searches"`
	// NoVerdict says why the check could not be carried to its end.
	NoVerdict string `json:"no_verdict,omitempty"`
}

// New sums up some replays and searches.
func New(corpus []*search.Replay, searches ...*search.Result) *Report {
	r := &Report{Violated: []verdict.Invariant{}, Corpus: corpus, Searches: append([]*search.Result{}, searches...)}
	for _, replay := range corpus {
		for _, violation := range replay.Violations {
			r.note(violation.Invariant, replay)
		}
	}
	for _, result := range searches {
		r.Runs += result.Runs
		for _, invariant := range result.Violated {
			r.note(invariant, result.Counterexample())
		}
		r.noteFile(result.Counterexample())
		r.NoVerdict = cmp.Or(r.NoVerdict, result.NoVerdict)
	}
	return r
}

func (r *Report) note(violated verdict.Invariant, by *search.Replay) {
	if !slices.Contains(r.Violated, violated) {
		r.Violated = append(r.Violated, violated)
	}
	r.noteFile(by)
}

func (r *Report) noteFile(by *search.Replay) {
	if r.FailureFile == nil && by != nil && by.File != "" {
		r.FailureFile = &by.File
	}
}

// Saved counts the saved failures that have a status.
func (r *Report) Saved(status search.Status) (count int) {
	for _, replay := range r.Corpus {
		if replay.Status == status {
			count++
		}
	}
	return count
}
