package explore

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// progressEvery is how many states are expanded between looks at the outside.
const progressEvery = 1024

// A chainID numbers the actions of one step of the search: a choice, and all that it makes urgent.
type chainID uint32

// An origin is how a state was first reached.
type origin struct {
	parent node
	chain  chainID
}

// learnt holds all that one search has learnt. Only its own searcher writes to it.
type learnt struct {
	ctx      context.Context
	options  *Options
	bounds   Bounds
	scenario *world.Scenario
	setup    world.Setup
	judge    judge
	stage    stage
	pool     *pool
	backlog  backlog
	scouts   []*searcher

	// processes grows as coordinators are launched. A state has the first so many.
	processes []process
	// expiring and ticking let time pass, and waits holds their recordings.
	expiring, ticking eventID
	waits             map[eventID]recordingID

	rivals *rivals
	*chronicle
	locals catalogue[localID, localKey, local]
	events catalogue[eventID, eventKey, event]
	chains catalogue[chainID, string, []action]
	steps  map[stepKey]step

	states  *stateSet
	origins []origin
	calm    calmGraph

	taken, depth int
	complete     bool
	found        *Counterexample
	// reported is the result as of the last look at the outside. Any goroutine may read it.
	reported atomic.Pointer[Result]
}

// A searcher takes the steps out of one state at a time.
type searcher struct {
	*learnt
	// ahead is set in a scout, which only reads what has been learnt.
	ahead *lookahead

	from    state
	at      node
	open    []action
	chain   []action
	scratch [maxChain]state
	encoded []byte
	moves   int
}

func newSearcher(ctx context.Context, options *Options) *searcher {
	s := &searcher{learnt: &learnt{
		ctx: ctx, options: options, bounds: options.Bounds.showing(options.Break), states: newStateSet(),
		steps: map[stepKey]step{}, waits: map[eventID]recordingID{},
	}}
	s.stage.searcher = s
	return s
}

// A halt unwinds a search from deep inside a step. It has no error if something was found.
type halt struct{ err error }

func (s *searcher) stop(err error) { panic(halt{err}) }

func (s *searcher) must(err error) {
	if err != nil {
		s.stop(err)
	}
}

// run returns what cut the search short, if anything did.
func (s *searcher) run() (err error) {
	s.pool = newPool(s.options.Jobs)
	defer s.pool.close()
	defer func() { err = cmp.Or(err, s.stage.close()) }()
	if err = s.guard(s.search); s.chronicle == nil {
		return err
	}
	if failed := s.clearBacklog(); failed != nil {
		return s.guard(func() { s.returnTo(failed) })
	}
	return err
}

// guard returns the error with which a part of the search halts. A panic in the code under test is a violation.
func (s *searcher) guard(part func()) (err error) {
	defer func() {
		cause := recover()
		switch halted, ok := cause.(halt); {
		case ok:
			err = halted.err
		case cause == nil:
		case s.stage.doing == moving:
			s.record(verdict.Violation{Invariant: search.NoPanic, Detail: fmt.Sprint(cause)})
		case s.stage.doing == repeating:
			err = fmt.Errorf("%w: moves that had been made before led to a panic: %v", ErrHiddenState, cause)
		case s.stage.doing == building:
			err = fmt.Errorf("making the world led to a panic: %v", cause)
		default:
			err = fmt.Errorf("a judge or the search itself panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	part()
	return nil
}

func (s *searcher) search() {
	s.begin()
	var block []expansion
	for levelEnd, next := 1, 0; int(s.at) < s.states.len(); s.at++ {
		if int(s.at) == levelEnd {
			levelEnd, s.depth = s.states.len(), s.depth+1
		}
		if s.at%progressEvery == 0 {
			s.reported.Store(s.result())
			if s.must(s.ctx.Err()); s.options.Progress != nil {
				s.options.Progress(s.states.len())
			}
		}
		if next >= len(block) {
			block, next = s.lookAhead(block[:0]), 0
		}
		if s.from.decode(s.states.at(s.at)); next >= len(block) || !s.adopt(&block[next]) {
			s.expand()
		}
		next++
		s.calm.finishNode(s.judgeEnding())
	}
	s.complete = true
	s.checkClosing()
}

// expand takes each step out of the state in hand.
func (s *searcher) expand() {
	s.open = s.choices(&s.from, s.open[:0])
	for _, a := range s.open {
		s.follow(&s.from, a)
	}
}

// begin makes the first state.
func (s *searcher) begin() {
	var err error
	s.scenario = s.options.scenario()
	s.setup = s.scenario.Resolve(world.Setup{Controller: s.options.Controller, Params: s.bounds.params(), Break: s.options.Break})
	w := s.stage.open()
	s.setup.Moves = slices.Clone(s.stage.moves)
	s.judge, err = newJudge(s.options, &s.setup)
	s.must(err)

	s.rivals = newRivals(w.Trace(), func(id eventID) sim.Move { return s.event(id).move })
	s.chronicle = newChronicle(s.rivals, w.Trace())
	s.expiring, s.ticking = s.waitUntil(expiryTime), s.waitUntil(1)
	first := &state{}
	first.locals, first.flight = s.observe(w)
	slices.Sort(first.flight)
	for kind, c := range s.bounds.faults() {
		first.left[kind] = uint8(c.n)
	}
	s.states.add(first.encode(nil))
	s.origins = append(s.origins, origin{})
	s.hold(w.Trace())
	if len(first.flight) == 0 {
		s.hold(s.stage.finish(nil))
		s.stop(fmt.Errorf("%w: no coordinator waits for the reply to its reservation, where the search begins", errNothingExplored))
	}
}

func (s *searcher) waitUntil(until sim.Time) eventID {
	move := sim.Move{Do: sim.Wait, Until: until}
	id := s.eventOf(eventKey{move: move})
	s.waits[id] = s.recordingOf(move, nil, nil)
	return id
}

// visit ends a step.
func (s *searcher) visit(st *state) {
	s.encoded = st.encode(s.encoded[:0])
	if calm := st.left == s.from.left; s.ahead != nil {
		s.ahead.note(s.states, s.encoded, s.chain, calm)
	} else {
		s.add(s.encoded, s.chain, calm)
	}
}

// count counts a step to a state. A calm one needs no fault.
func (s *searcher) count(to node, calm bool) {
	if s.taken++; calm && to != s.at {
		s.calm.addEdge(to)
	}
}

// add counts a step to a state that may be new.
func (s *searcher) add(encoded []byte, chain []action, calm bool) {
	n, added := s.states.add(encoded)
	if s.count(n, calm); !added {
		return
	}
	if limit := cmp.Or(s.options.MaxStates, DefaultMaxStates); s.states.len() > limit {
		s.stop(fmt.Errorf("%w of %d", ErrStateLimit, limit))
	}
	s.encoded = s.encoded[:0]
	for _, a := range chain {
		s.encoded = append(binary.AppendUvarint(s.encoded, uint64(a.event)), byte(a.fault), a.older)
	}
	id, known := s.chains.ids[string(s.encoded)] // this lookup copies nothing
	if !known {
		id = s.chains.intern(string(s.encoded), func() []action { return slices.Clone(chain) })
	}
	s.origins = append(s.origins, origin{s.at, id})
}

// stepsTo returns the chains that lead to a state, last first.
func (s *searcher) stepsTo(n node) (chains [][]action) {
	for ; n != 0; n = s.origins[n].parent {
		chains = append(chains, s.chains.values[s.origins[n].chain])
	}
	return chains
}

// path returns every action from the first state to the end of the chain.
func (s *searcher) path() []action {
	chains := s.stepsTo(s.at)
	slices.Reverse(chains)
	return slices.Concat(append(chains, s.chain)...)
}

// hold ends the search if the run on the stage violates anything.
func (s *searcher) hold(run trace.Trace) {
	violation, err := s.judge.first(run)
	if s.must(err); violation != nil {
		s.record(*violation)
		s.stop(nil)
	}
}

// confirm ends the search at a violation in the trace of a history. What it reports
// is the violation in the real run that has that history.
func (s *searcher) confirm(violation *verdict.Violation, run trace.Trace) {
	s.hold(run)
	s.stop(fmt.Errorf("%w: %s: %s", errMisjudged, violation.Invariant, violation.Detail))
}

// record keeps the moves on the stage as the way to a violation.
func (s *searcher) record(violation verdict.Violation) {
	s.found = &Counterexample{
		Violation: violation, Steps: len(s.stepsTo(s.at)) + min(len(s.chain), 1), Moves: len(s.stage.moves), scenario: s.scenario, setup: s.setup,
	}
	s.found.setup.Moves = s.stage.moves
}
