package explore

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// A naiveRun is one behaviour of a real world. The naive explorer makes each from the
// start and has its real trace judged. It has no states, no histories and no memo.
type naiveRun struct {
	world *sim.World
	left  Bounds
	// retries counts timeouts that fired although something else could have happened.
	// Only one may, or a coordinator that waits for a job would ask for ever.
	retries int
}

// A naiveChoice is some moves, and the bound that they use up, if any.
type naiveChoice struct {
	moves []sim.Move
	uses  *int
}

func (r *naiveRun) pending() (moves []sim.Move) {
	for _, p := range r.world.Pending() {
		if !isFrozen(p.Move) {
			moves = append(moves, p.Move)
		}
	}
	return moves
}

func (r *naiveRun) coordinators() (working []trace.Actor) {
	r.world.Processes(func(name trace.Actor, process sim.Process, volatile bool) {
		if volatile && process != nil {
			working = append(working, name)
		}
	})
	return working
}

func (r *naiveRun) choices() (open []naiveChoice) {
	offer := func(uses *int, moves ...sim.Move) {
		if uses == nil || *uses > 0 {
			open = append(open, naiveChoice{moves, uses})
		}
	}
	as := func(do sim.MoveKind, m sim.Move) sim.Move { m.Do = do; return m }
	pending, working := r.pending(), r.coordinators()
	for _, m := range pending {
		if m.Do == sim.Tell || m.Do == sim.Start || isJournal(m.Op) && !r.left.JournalFaults {
			offer(nil, m)
			for _, c := range working {
				if m.Do == sim.Deliver && (m.From == c || m.To == c) {
					offer(&r.left.Crashes, as(sim.Drop, m), sim.Move{Do: sim.Crash, To: c})
				}
			}
			return open
		}
	}
	for _, do := range []sim.MoveKind{sim.Deliver, sim.Timeout} {
		for _, m := range pending {
			if m.Do == do && (do == sim.Deliver || !slices.Contains(working, m.To)) {
				offer(nil, m)
			}
		}
	}
	idle := len(open) == 0
	for _, m := range pending {
		switch {
		case m.Do == sim.Deliver:
			offer(&r.left.Losses, as(sim.Drop, m))
			offer(&r.left.Duplicates, as(sim.Duplicate, m))
		case !slices.Contains(working, m.To):
		case slices.ContainsFunc(pending, func(o sim.Move) bool {
			return o.Do == sim.Deliver && o.What != trace.Notice && (o.From == m.To || o.To == m.To)
		}):
			offer(&r.left.EarlyTimeouts, m)
		case idle:
			offer(nil, m)
		default:
			offer(&r.retries, m)
		}
	}
	for _, c := range working {
		offer(&r.left.Crashes, sim.Move{Do: sim.Crash, To: c})
	}
	if r.left.Expiry && len(open) > 0 {
		offer(nil, sim.Move{Do: sim.Wait, Until: expiryTime})
	}
	if r.left.Withdrawals && len(open) > 0 {
		offer(nil, sim.Move{Do: sim.Wait, Until: 1})
	}
	return open
}

// play makes the run that pick chooses, and returns its first violation.
func (r *naiveRun) play(t *testing.T, j *judge, pick func(choices int) int) (found *verdict.Violation) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			found = &verdict.Violation{Invariant: search.NoPanic, Detail: fmt.Sprint(cause)}
		}
	}()
	const longest = 300
	for range longest {
		pending := r.pending()
		at := slices.IndexFunc(pending, func(m sim.Move) bool { return m.Do != sim.Timeout && !awaitsSearch(m) })
		if at < 0 {
			break
		}
		require.NoError(t, r.world.Make(pending[at]))
	}
	for range longest {
		open := r.choices()
		if len(open) == 0 {
			break
		}
		choice := open[pick(len(open))]
		if choice.uses != nil {
			*choice.uses--
		}
		for _, m := range choice.moves {
			r.left.Expiry = r.left.Expiry && m.Until != expiryTime
			r.left.Withdrawals = r.left.Withdrawals && m.Do != sim.Wait
			require.NoError(t, r.world.Make(m))
		}
	}
	run, err := r.world.Play(nil)
	require.NoError(t, err)
	found, err = j.first(run)
	require.NoError(t, err)
	return found
}

// A scope is some bounds, and how often a naive run may depart from the first choice
// that it has. With no such limit the naive explorer makes every run.
type scope struct {
	Bounds
	departures int
}

const everyRun = -1

// The kernel stays far below these. A mutant that sends more than it should may not.
const maxNaiveRuns, maxComparedStates = 1500, 200_000

// naively returns the first violation in the runs of a scope, and how many it made.
func naively(t *testing.T, controller world.Controller, within scope) (found *verdict.Violation, runs int) {
	t.Helper()
	scenario, err := scenarios.Find(Scenario)
	require.NoError(t, err)
	setup := scenario.Resolve(world.Setup{Controller: controller, Params: within.params(), Moves: []sim.Move{{}}})
	j, err := newJudge(&Options{Bounds: within.Bounds}, &setup)
	require.NoError(t, err)
	type fork struct{ taken, choices int }
	for forks := []fork{}; runs == 0 || len(forks) > 0 && found == nil && runs < maxNaiveRuns; runs++ {
		w, err := scenario.Build(&setup)
		require.NoError(t, err)
		depth, departures := 0, 0
		found = (&naiveRun{world: w, left: within.Bounds, retries: 1}).play(t, &j, func(choices int) int {
			if departures == within.departures {
				return 0
			}
			if depth++; depth > len(forks) {
				forks = append(forks, fork{0, choices})
			}
			departures += min(forks[depth-1].taken, 1)
			return forks[depth-1].taken
		})
		for len(forks) > 0 {
			last := &forks[len(forks)-1]
			if last.taken++; last.taken < last.choices {
				break
			}
			forks = forks[:len(forks)-1]
		}
	}
	return found, runs
}

var smallScopes = []scope{
	{Bounds{Proposals: 1}, everyRun},
	{Bounds{Proposals: 1, Losses: 1}, everyRun},
	{Bounds{Proposals: 1, Expiry: true}, everyRun},
	{Bounds{Proposals: 1, Losses: 1, Expiry: true}, 2},
	{Bounds{Proposals: 1, Expiry: true, JournalFaults: true}, 1},
	{Bounds{Proposals: 1, Losses: 1, Expiry: true, JournalFaults: true}, 1},
	{Bounds{Proposals: 1, Crashes: 1}, 1},
	{Bounds{Proposals: 1, Duplicates: 1}, 3},
	{Bounds{Proposals: 1, EarlyTimeouts: 1}, 2},
	{Bounds{Proposals: 1, LateJobs: true}, 2},
	{Bounds{Proposals: 1, Withdrawals: true}, 2},
	{Bounds{Proposals: 1, Withdrawals: true, JournalFaults: true}, 2},
	{Bounds{Proposals: 1, Irreversible: true, Expiry: true}, 2},
	{Bounds{Proposals: 1, Epochs: 2}, 2},
	{Bounds{Proposals: 1, Epochs: 2, Losses: 1}, 1},
	{Bounds{Proposals: 2}, 1},
	{Bounds{Proposals: 2, Irreversible: true}, 1},
	{Bounds{Proposals: 2, Notices: true}, 1},
}

// within reports whether every behaviour of b is one of wider.
func (b Bounds) within(wider Bounds) bool {
	for kind, c := range b.faults() {
		if c.n > wider.faults()[kind].n {
			return false
		}
	}
	return b.Proposals == wider.Proposals && b.Notices == wider.Notices && b.LateJobs == wider.LateJobs &&
		b.Epochs == wider.Epochs && b.Irreversible == wider.Irreversible &&
		(wider.Withdrawals || !b.Withdrawals) && (wider.JournalFaults || !b.JournalFaults)
}

// compare holds the explorer to the naive one, and wider scopes to narrower ones. It
// returns the scopes in which the explorer finds a violation.
func compare(t *testing.T, controller world.Controller, scopes []scope) (violated []Bounds) {
	t.Helper()
	for _, within := range scopes {
		result, err := Run(t.Context(), Options{Bounds: within.Bounds, Controller: controller, MaxStates: maxComparedStates})
		if errors.Is(err, ErrStateLimit) {
			t.Logf("no verdict in %s", within)
			continue
		}
		require.NoError(t, err)
		found := result.Counterexample
		naive, runs := naively(t, controller, within)
		t.Logf("%s: %d naive runs, violated %t and %t", within, runs, naive != nil, found != nil)
		if found == nil {
			assert.Nil(t, naive, "only the naive explorer finds this in %s", within)
			assert.False(t, slices.ContainsFunc(violated, func(b Bounds) bool { return b.within(within.Bounds) }), "a narrower scope finds more than %s", within)
			continue
		}
		violated = append(violated, within.Bounds)
		assert.True(t, naive != nil || within.departures != everyRun || runs == maxNaiveRuns, "the naive explorer does not find %v in %s", found.Violation, within)
		replay, err := found.Capture()
		require.NoError(t, err)
		assert.True(t, slices.ContainsFunc(replay.Violations, func(v verdict.Violation) bool { return v.Invariant == found.Invariant }))
	}
	return violated
}

// `make soak-explore-mutants` runs this test on each mutant of the kernel, too.
func TestExplorerAgreesWithTheNaiveOne(t *testing.T) {
	t.Logf("violated in %d scopes", len(compare(t, world.Controller{}, smallScopes)))
}

// A deferrer keeps the order to retire from the kernel until that has won.
type deferrer struct {
	kernel.Machine
	told, holds bool
}

func (d *deferrer) Step(in kernel.Input, out *kernel.Commands) {
	if in.Kind == kernel.Signalled && !d.holds {
		d.told = true
		return
	}
	if d.Machine.Step(in, out); out.Status.Stage == kernel.Holding {
		if d.holds = true; d.told {
			d.Machine.Step(kernel.Input{Kind: kernel.Signalled, Now: in.Now, Signal: kernel.Signal{Type: kernel.RetireSignal}}, out)
		}
	}
}

// Each of these bugs shows only in when a request was sent, and not in when it arrived.
func TestCommitThatIsSentTooLateIsFoundInEveryScope(t *testing.T) {
	stoppedClock := mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		in.Now = 0
		m.Step(in, out)
	})
	defers := made(func(a world.Assignment) kernel.Machine { return &deferrer{Machine: transition.New(a.Config)} })
	for _, bug := range []struct {
		controller world.Controller
		shows      func(Bounds) bool
		detail     string
	}{
		{stoppedClock, func(b Bounds) bool { return b.Expiry }, "had expired"},
		{defers, func(b Bounds) bool { return b.Withdrawals }, "had heard the order to retire"},
	} {
		scopes := slices.DeleteFunc(slices.Clone(smallScopes), func(s scope) bool { return !bug.shows(s.Bounds) })
		assert.Len(t, compare(t, bug.controller, scopes), len(scopes))
		for _, within := range scopes {
			assert.Contains(t, violation(t, Options{Bounds: within.Bounds, Controller: bug.controller}).Detail, bug.detail, within)
			naive, _ := naively(t, bug.controller, within)
			assert.NotNil(t, naive, within)
		}
	}
}
