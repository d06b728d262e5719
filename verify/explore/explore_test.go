package explore

import (
	"context"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

func explore(t *testing.T, options Options) *Result {
	t.Helper()
	result, err := Run(t.Context(), options)
	require.NoError(t, err)
	return result
}

func violation(t *testing.T, options Options) *Counterexample {
	t.Helper()
	found := explore(t, options).Counterexample
	require.NotNil(t, found)
	return found
}

func TestPaperScopeReachesEveryStateOfTheSpec(t *testing.T) {
	result := explore(t, Options{Bounds: Paper()})
	assert.True(t, result.Complete)
	assert.Nil(t, result.Counterexample)
	assert.Equal(t, []string{"Transition", "Supersession"}, result.Specs)
	assert.Equal(t, 260, result.ModelStates)
	assert.Equal(t, 260, result.ModelStatesReached, result.Unreached)
}

func TestEachBoundAddsStatesAndNoViolation(t *testing.T) {
	plain := explore(t, Options{Bounds: Bounds{Proposals: 1}})
	for _, bounds := range []Bounds{{Losses: 1}, {Duplicates: 1}, {Crashes: 1}, {EarlyTimeouts: 1}, {Expiry: true}, {LateJobs: true}, {JournalFaults: true}, {Epochs: 2}, {Irreversible: true}} {
		bounds.Proposals = 1
		result := explore(t, Options{Bounds: bounds})
		assert.True(t, result.Complete, bounds)
		assert.Nil(t, result.Counterexample, bounds)
		assert.Greater(t, result.States, plain.States, bounds)
	}
}

func TestLoserLearnsOfItsLossAfterTheHeadHasMovedTwice(t *testing.T) {
	s := newSearcher(t.Context(), &Options{Bounds: Bounds{Proposals: 2, Epochs: 2}, MaxStates: 8000})
	require.ErrorIs(t, s.run(), ErrStateLimit)
	swapsBefore := map[int]bool{}
	for h := range historyID(s.histories.len()) {
		swaps := 0
		for _, id := range s.entriesOf(h) {
			for _, e := range s.entries.values[id].events {
				switch body := e.Body.(type) {
				case *trace.Swap:
					swaps++
				case *trace.Send:
					if body.What == trace.Request && body.Op == trace.OpLineage && e.Actor != "p3" {
						swapsBefore[swaps] = true
					}
				}
			}
		}
	}
	assert.Equal(t, map[int]bool{1: true, 2: true}, swapsBefore, "the swaps before a loser asks for the lineage")
}

func TestEachBrokenAssumptionIsCaughtAndReplays(t *testing.T) {
	for _, broken := range world.Assumptions() {
		t.Run(string(broken), func(t *testing.T) {
			found := violation(t, Options{Bounds: Bounds{Proposals: 1}, Break: broken})
			target, _ := defaultScenario().Judges.RestingOn(string(broken))
			assert.Equal(t, target, found.Invariant)

			captured, err := found.Capture()
			require.NoError(t, err)
			require.NoError(t, captured.Save(t.TempDir()))
			replay, err := search.ReplayFile(captured.File, search.Plugins{})
			require.NoError(t, err)
			assert.Equal(t, search.Reproduced, replay.Status)
			assert.Contains(t, replay.Violations, found.Violation)
		})
	}
}

func TestCounterexampleIsAShortestOne(t *testing.T) {
	// The budget's reply arrives, and then the request for the team arrives twice.
	assert.Equal(t, 3, violation(t, Options{Bounds: Paper(), Break: world.Deduplication}).Steps)
	// For each rival: that reply, that request, its reply, and the swap.
	assert.Equal(t, 8, violation(t, Options{Bounds: Paper(), Break: world.ConditionalWrites}).Steps)
}

// without takes an action out of a spec's next-state relation.
func without(t *testing.T, spec tla.Source, action string) tla.Source {
	t.Helper()
	disjunct := regexp.MustCompile(`(?m)^ +\\/ ` + action + `\(p\)\n`)
	require.Regexp(t, disjunct, spec.Text)
	spec.Text = disjunct.ReplaceAllString(spec.Text, "")
	return spec
}

func TestSpecWithoutAnActionFailsConformance(t *testing.T) {
	for _, action := range []string{"Prepare", "Apply", "Reconcile", "Commit", "Lose", "Checkpoint", "Fence", "FinishJob", "Detach", "Release"} {
		found := violation(t, Options{Bounds: Bounds{Proposals: 2}, Supersession: without(t, tla.Supersession(), action)})
		assert.Equal(t, world.Conformance, found.Invariant, action)
		assert.Contains(t, found.Detail, "no action of Supersession.tla", action)
	}
	found := violation(t, Options{Bounds: Paper(), Transition: without(t, tla.Transition(), "Lose")})
	assert.Regexp(t, `no action of Transition.tla takes journal .* to .*"superseded"`, found.Detail)
}

func TestStatesThatTheKernelNeverReachesAreListed(t *testing.T) {
	spec := tla.Supersession()
	spec.Text = regexp.MustCompile(`running\[p\] => Weakening = "no waiting"`).ReplaceAllString(spec.Text, "TRUE")
	result := explore(t, Options{Bounds: Bounds{Proposals: 1}, Supersession: spec})
	assert.Equal(t, result.ModelStates-2, result.ModelStatesReached)
	require.Len(t, result.Unreached, 2)
	assert.Regexp(t, `"detached".*running = \(p1 :> TRUE\)`, result.Unreached[0])
}

// A mutant is the kernel with a bug around it.
type mutant struct {
	kernel.Machine
	step func(kernel.Machine, kernel.Input, *kernel.Commands) `sim:"-"`
}

func (m mutant) Step(in kernel.Input, out *kernel.Commands) { m.step(m.Machine, in, out) }

func mutated(step func(kernel.Machine, kernel.Input, *kernel.Commands)) world.Controller {
	return world.Controller{
		Name: "morphogenesis", Keeps: []trace.Keeping{trace.KeepsIntents, trace.KeepsEndings},
		New: func(a world.Assignment) kernel.Machine { return mutant{transition.New(a.Config), step} },
	}
}

func TestKernelThatSkipsTheFenceFailsConformance(t *testing.T) {
	found := violation(t, Options{Bounds: Paper(), Controller: mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if m.Step(in, out); len(out.Requests) == 1 && out.Requests[0].Op == kernel.Fence {
			fence := out.Requests[0]
			receipt := &kernel.Receipt{Proposal: fence.Grant.Decision.Proposal, Owner: fence.To, Operation: fence.Operation, Verb: fence.Op}
			out.Reset()
			m.Step(kernel.Input{Kind: kernel.Replied, Reply: &kernel.Reply{Request: fence, Outcome: kernel.Applied, Receipt: receipt}}, out)
		}
	})})
	assert.Equal(t, verdict.TrueRecord, found.Invariant) // the oracle sees the false receipt too
	replay, err := found.Capture()
	require.NoError(t, err)
	assert.Contains(t, replay.Violations, found.Violation)
	assert.True(t, slices.ContainsFunc(replay.Violations, func(v verdict.Violation) bool { return v.Invariant == world.Conformance && v.Event == found.Event }))
}

func TestStateThatCannotCloseIsAViolation(t *testing.T) {
	neverReconciles := mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		m.Step(in, out)
		out.Requests = slices.DeleteFunc(out.Requests, func(r *kernel.Request) bool { return r.Op == kernel.Reconcile })
	})
	assert.Nil(t, explore(t, Options{Bounds: Bounds{Proposals: 1}, Controller: neverReconciles}).Counterexample)

	found := violation(t, Options{Bounds: Bounds{Proposals: 1, Losses: 1}, Controller: neverReconciles})
	assert.Equal(t, verdict.EventuallyClosed, found.Invariant)
	assert.Equal(t, 1, found.Steps)
	_, err := found.Capture()
	require.NoError(t, err)
}

func TestStateThatClosesOnlyWhenTimePassesIsNoVerdict(t *testing.T) {
	waits := mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		m.Step(in, out)
		out.Requests = slices.DeleteFunc(out.Requests, func(r *kernel.Request) bool { return r.Op == kernel.Reconcile && in.Now == 0 })
	})
	result, err := Run(t.Context(), Options{Bounds: Bounds{Proposals: 1, Losses: 1}, Controller: waits})
	require.ErrorIs(t, err, errClosesLater)
	assert.Nil(t, result.Counterexample)
	assert.False(t, result.Complete)
}

func TestPanicIsAViolation(t *testing.T) {
	found := violation(t, Options{Bounds: Paper(), Controller: mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if in.Kind == kernel.TimedOut {
			panic("too late")
		}
		m.Step(in, out)
	})})
	assert.Equal(t, search.NoPanic, found.Invariant)
	replay, err := found.Capture()
	require.NoError(t, err)
	assert.Contains(t, replay.Failure.Detail, "too late")
}

func TestSearchThatIsCutShortIsNoVerdict(t *testing.T) {
	one := Options{Bounds: Bounds{Proposals: 1}}
	one.MaxStates = explore(t, one).States
	assert.True(t, explore(t, one).Complete)

	one.MaxStates--
	result, err := Run(t.Context(), one)
	require.ErrorIs(t, err, ErrStateLimit)
	assert.False(t, result.Complete)
	assert.Equal(t, one.MaxStates, result.States)
	assert.Empty(t, result.Unreached)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err = Run(ctx, Options{Bounds: Paper(), Progress: func(int) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.False(t, result.Complete)
}

// The search runs each step of a process once, and puts states together from the
// results. That is sound only if no process has state that its fingerprint misses.
func TestStatesAreThoseOfARealWorld(t *testing.T) {
	const samples = 100
	for _, bounds := range []Bounds{
		{Proposals: 1, Losses: 1, Duplicates: 1},
		{Proposals: 1, Crashes: 1, EarlyTimeouts: 1},
		{Proposals: 1, Expiry: true, LateJobs: true},
		{Proposals: 1, EarlyTimeouts: 1, Expiry: true, JournalFaults: true},
		{Proposals: 1, Crashes: 1, JournalFaults: true},
		{Proposals: 1, Epochs: 2, Irreversible: true},
	} {
		s := newSearcher(t.Context(), &Options{Bounds: bounds, MaxStates: 500_000})
		require.NoError(t, s.run(), bounds)
		require.Nil(t, s.found, bounds)
		for i := range samples {
			s.at = node(i * (s.states.len() - 1) / (samples - 1))
			s.from.decode(s.states.at(s.at))
			locals, flight := s.observe(s.stage.reach(s.path()))
			require.Equal(t, s.from.locals, locals, "%s: state %d", bounds, s.at)
			for i, id := range s.from.flight {
				s.from.flight[i] = s.event(id).plain
			}
			require.ElementsMatch(t, s.from.flight, flight, "%s: state %d", bounds, s.at)
		}
	}
}

func TestFingerprintReadsAllButWhatIsTagged(t *testing.T) {
	type process struct {
		names   []string
		answers []string `sim:"unordered"`
		held    map[string]*int
		scratch int `sim:"-"`
	}
	of := func(p process) fingerprint { return fingerprintOf(newFingerprinter(), p) }
	assert.Equal(t,
		of(process{answers: []string{"a", "b"}, held: map[string]*int{"a": new(1), "b": new(2)}}),
		of(process{answers: []string{"b", "a"}, held: map[string]*int{"b": new(2), "a": new(1)}, scratch: 1}))
	seen := map[fingerprint]bool{}
	for _, p := range []process{
		{}, {names: []string{"a", "b"}}, {names: []string{"b", "a"}}, {names: []string{"ab"}}, {answers: []string{"a"}}, {answers: []string{"a", "a"}},
		{held: map[string]*int{"a": nil}}, {held: map[string]*int{"a": new(0)}}, {held: map[string]*int{"a": new(1)}}, {held: map[string]*int{"b": new(1)}},
	} {
		assert.False(t, seen[of(p)], "%+v", p)
		seen[of(p)] = true
	}
}
