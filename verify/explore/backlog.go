package explore

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Nearly every history is sound, so the search goes on while the pool judges them. If one
// is not, the search goes back to where it stood when it met the first such.

// The search stops to read a batch's verdicts when it is backlogBatches further on.
const batchSize, backlogBatches = 32, 32

// A suspect is a history that awaits the judges, with where the search stood when it was met.
type suspect struct {
	entries []entryID

	at                   node
	chain                []action
	states, taken, depth int

	violation *verdict.Violation
	err       error
}

type batch struct {
	suspects []suspect
	task
}

type backlog struct {
	filling []suspect
	batches []batch // oldest first
	// failed is the first history that the judges did not pass.
	failed *suspect
}

// judgeLater has the history of the chain's last action judged.
func (s *searcher) judgeLater(entries []entryID) {
	b := &s.backlog
	b.filling = append(b.filling, suspect{entries: entries, at: s.at, chain: slices.Clone(s.chain), states: len(s.origins), taken: s.taken, depth: s.depth})
	if len(b.filling) < batchSize {
		return
	}
	if s.startBatch(); len(b.batches) > backlogBatches {
		s.readBatch()
	}
	if b.failed != nil {
		s.stop(nil)
	}
}

func (s *searcher) startBatch() {
	suspects, known := s.backlog.filling, s.entries.values // the search only ever appends to those
	s.backlog.filling = make([]suspect, 0, batchSize)
	s.backlog.batches = append(s.backlog.batches, batch{suspects, s.pool.start(func() {
		for i := range suspects {
			s.judgeSuspect(&suspects[i], known)
		}
	})})
}

func (s *searcher) judgeSuspect(h *suspect, known []*entry) {
	defer func() {
		if cause := recover(); cause != nil {
			h.err = fmt.Errorf("a judge panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	h.err = errGoexit
	h.violation, h.err = s.judge.first(s.traceAmong(known, h.entries))
}

func (s *searcher) readBatch() {
	b := &s.backlog
	oldest := b.batches[0]
	s.pool.await(oldest.task)
	b.batches = b.batches[1:]
	if at := slices.IndexFunc(oldest.suspects, func(h suspect) bool { return h.violation != nil || h.err != nil }); at >= 0 && b.failed == nil {
		b.failed = &oldest.suspects[at]
	}
}

// clearBacklog judges what is left, and returns the first history that did not pass, or nil.
func (s *searcher) clearBacklog() *suspect {
	for s.startBatch(); len(s.backlog.batches) > 0; {
		s.readBatch()
	}
	return s.backlog.failed
}

// returnTo ends the search as it would have ended had a history been judged when it was met.
func (s *searcher) returnTo(h *suspect) {
	s.at, s.chain, s.origins, s.taken, s.depth = h.at, h.chain, s.origins[:h.states], h.taken, h.depth
	s.found, s.complete, s.stage.world, s.stage.doing = nil, false, nil, searching
	s.must(h.err)
	s.confirm(h.violation, s.stage.reach(s.path()).Trace())
}
