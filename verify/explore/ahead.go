package explore

import "slices"

// Most steps out of a state are put together from what is remembered, and change nothing
// but the set of states. The pool works those out for a block of states at once, while
// nothing is written. The search then takes them in, in the order in which it would have
// found them, and itself expands each state that needs anything new.

// Each job looks ahead at so many states at a time.
const sliceSize = 256

// A lookahead is the steps out of some consecutive states.
type lookahead struct {
	expansions []expansion
	successors []successor
	encoded    []byte
	chains     []action
}

// An expansion is one state's. It has no successors unless it is whole.
type expansion struct {
	whole      bool
	moves      int
	successors []successor
}

// A successor is a state that was known, or else its encoding and the way to it.
type successor struct {
	known   node
	encoded []byte
	chain   []action
	calm    bool
}

// lookAhead returns the expansions of the next states, or of none where the pool could not help.
func (s *searcher) lookAhead(block []expansion) []expansion {
	if s.pool.jobs == 1 || s.auditsAll() {
		return block
	}
	var tasks []task
	for from := int(s.at); from < s.states.len() && len(tasks) < 2*s.pool.jobs; from += sliceSize {
		if len(tasks) == len(s.scouts) {
			s.scouts = append(s.scouts, &searcher{learnt: s.learnt, ahead: &lookahead{}})
		}
		scout, to := s.scouts[len(tasks)], min(from+sliceSize, s.states.len())
		tasks = append(tasks, s.pool.start(func() { scout.scout(node(from), node(to)) }))
	}
	for i, t := range tasks {
		s.pool.await(t)
		block = append(block, s.scouts[i].ahead.expansions...)
	}
	return block
}

func (s *searcher) scout(from, to node) {
	a := s.ahead
	*a = lookahead{a.expansions[:0], a.successors[:0], a.encoded[:0], a.chains[:0]}
	for s.at = from; s.at < to; s.at++ {
		a.expansions = append(a.expansions, s.tryToExpand())
	}
}

// tryToExpand gives up wherever the search would stop, or learn something.
func (s *searcher) tryToExpand() expansion {
	defer func() {
		if cause := recover(); cause != nil {
			if _, halted := cause.(halt); !halted {
				panic(cause)
			}
		}
	}()
	first := len(s.ahead.successors)
	s.chain, s.moves = s.chain[:0], 0
	s.from.decode(s.states.at(s.at))
	s.expand()
	return expansion{whole: true, moves: s.moves, successors: s.ahead.successors[first:]}
}

// note is a scout's visit.
func (a *lookahead) note(states *stateSet, encoded []byte, chain []action, calm bool) {
	next := successor{calm: calm}
	if found := *states.bucket(encoded); found != 0 {
		next.known = found - 1
	} else {
		a.encoded, a.chains = append(a.encoded, encoded...), append(a.chains, chain...)
		next.encoded, next.chain = a.encoded[len(a.encoded)-len(encoded):], a.chains[len(a.chains)-len(chain):]
	}
	a.successors = append(a.successors, next)
}

// adopt takes in the expansion of the state in hand, unless a step of it is due to be run again.
func (s *searcher) adopt(e *expansion) bool {
	if !e.whole || s.moves%auditEvery+e.moves >= auditEvery {
		return false
	}
	s.moves += e.moves
	for next := range slices.Values(e.successors) {
		if next.encoded == nil {
			s.count(next.known, next.calm)
		} else {
			s.add(next.encoded, next.chain, next.calm)
		}
	}
	return true
}
