package tla

import (
	"sync"
	"sync/atomic"

	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

const (
	// batchSize is the most nodes that workers expand before the search numbers what they found.
	batchSize = 4096
	// shareSize is how many of them a worker takes at once.
	shareSize = 8
	// A search has one worker until it has generated this many states, since each compiles the spec.
	generatedAlone = 2000
	// maxPending is the most successors that one worker holds.
	maxPending = 1 << 22
)

// A worker evaluates the spec on one goroutine. It changes nothing of the search but its tables.
type worker struct {
	search   *search
	spec     *eval.Spec
	symmetry *value.Symmetry
	pending  []place
}

// A place is where a state and its key are in the search's tables. The row is left out if the key has a node.
type place struct{ key, row uint32 }

// An expansion is what follows from one node.
type expansion struct {
	generated  int
	successors []place
}

func (s *search) newWorker(spec *eval.Spec) *worker {
	return &worker{search: s, spec: spec, symmetry: spec.Symmetry()}
}

// together has each worker do some work, and reports whether all did so without a fault of the spec.
func (s *search) together(work func(*worker)) (ok bool) {
	for len(s.workers) < s.options.Workers && s.result.Generated >= generatedAlone {
		s.workers = append(s.workers, s.newWorker(s.spec.Fork()))
	}
	causes := make([]any, len(s.workers))
	var group sync.WaitGroup
	for i, w := range s.workers {
		group.Go(func() {
			defer func() { causes[i] = recover() }()
			work(w)
		})
	}
	group.Wait()
	ok = true
	for _, cause := range causes {
		switch cause.(type) {
		case nil:
		case halt, *syntax.Error, value.Limit, eval.FailedAssertion:
			ok = false
		default:
			panic(cause)
		}
	}
	return ok
}

// explore expands some nodes with all the workers. It is not ok if they are too few to share, or if anything is amiss.
func (s *search) explore(first, end node) (found []expansion, ok bool) {
	if s.options.Workers == 1 || s.result.Generated < generatedAlone || end-first < 2*shareSize {
		return nil, false
	}
	found = make([]expansion, end-first)
	var taken atomic.Int64
	return found, s.together(func(w *worker) {
		defer taken.Store(batchSize) // after a fault, the others stop too
		w.pending = w.pending[:0]
		for last := int(taken.Add(shareSize)); last-shareSize < len(found); last = int(taken.Add(shareSize)) {
			for i := last - shareSize; i < min(last, len(found)); i++ {
				found[i] = w.expand(s.state(first + node(i)))
			}
		}
	})
}

func (w *worker) expand(from eval.State) (x expansion) {
	start := len(w.pending)
	w.spec.Store.Renew()
	w.spec.Store.Spend(1)
	w.spec.Next.From(from, func(state eval.State) {
		x.generated++
		unchecked := true
		if w.isWithin(from, state) {
			var to place
			to, unchecked = w.place(state)
			w.pending = append(w.pending, to)
		}
		if w.firstBroken(from, state, unchecked) != nil || len(w.pending) > maxPending {
			panic(halt{})
		}
	})
	if w.spec.CheckDeadlock && x.generated == 0 {
		panic(halt{})
	}
	x.successors = w.pending[start:]
	return x
}

// isWithin reports whether the constraints allow a step. For an initial state, from is nil.
func (w *worker) isWithin(from, to eval.State) bool {
	return firstFalse(w.spec.Constraints, to, nil) == nil && (from == nil || firstFalse(w.spec.ActionConstraints, from, to) == nil)
}

// firstBroken returns what a step violates. Invariants are checked only of a state that is unseen.
func (w *worker) firstBroken(from, to eval.State, unseen bool) *eval.Predicate {
	if unseen {
		if broken := firstFalse(w.spec.Invariants, to, nil); broken != nil {
			return broken
		}
	}
	if from == nil {
		return firstFalse(w.spec.Initially, to, nil)
	}
	return firstFalse(w.spec.Steps, from, to)
}

// keyOf returns what tells a state from others.
func (w *worker) keyOf(state eval.State) []Value {
	if w.symmetry != nil {
		state = w.symmetry.Least(state, w.spec.View != nil) // what a VIEW sees depends on which is least, so that follows TLC
	}
	if w.spec.View != nil {
		return []Value{w.spec.View.Of(state, nil)}
	}
	return state
}

// place puts a state in the tables, and reports whether this is the first time.
func (w *worker) place(state eval.State) (to place, added bool) {
	s := w.search
	if s.keys == s.states {
		to.key, added = s.states.Add(state)
		to.row = to.key
	} else if to.key, _ = s.keys.Add(w.keyOf(state)); s.nodeOf(to.key) == noNode {
		to.row, added = s.states.Add(state)
	}
	if added {
		s.take(8 * max(len(state)-freeVariables, 0))
	}
	return to, added
}
