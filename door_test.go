package morphsim_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

// A recorder is a test whose failure is a result.
type recorder struct {
	testing.TB
	dir    string
	log    strings.Builder
	failed bool
}

func (r *recorder) Helper()                           {}
func (r *recorder) Name() string                      { return "Test" }
func (r *recorder) Context() context.Context          { return context.Background() }
func (r *recorder) TempDir() string                   { return filepath.Join(r.dir, "temporary") }
func (r *recorder) Logf(format string, args ...any)   { fmt.Fprintf(&r.log, format+"\n", args...) }
func (r *recorder) Errorf(format string, args ...any) { r.failed = true; r.Logf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); runtime.Goexit() }
func (r *recorder) Fatal(args ...any)                 { r.Fatalf("%s", fmt.Sprint(args...)) }

// record runs a test in a folder of its own.
func record(test func(testing.TB)) *recorder {
	must := func(text string, err error) string {
		if err != nil {
			panic(err)
		}
		return text
	}
	home, r, done := must(os.Getwd()), &recorder{dir: must(os.MkdirTemp("", "morphsim"))}, make(chan struct{})
	must("", os.Chdir(r.dir))
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	must("", os.Chdir(home))
	must("", os.RemoveAll(r.dir))
	return r
}

var gist = regexp.MustCompile(`(?m)^(\S+ is violated|The search is|the claim|morphsim:).*`)

func inTest(test func(testing.TB)) {
	r := record(test)
	fmt.Printf("%s\n%s\n", map[bool]string{false: "PASS", true: "FAIL"}[r.failed], gist.FindString(r.log.String()))
}

// lenient is the payment with a judge that objects to nothing.
func lenient() *morphsim.Scenario {
	s := payment()
	s.Judges[0].Read = func(*judge.Run) {}
	return s
}

func TestAScenarioThatShowsNothingNeverPasses(t *testing.T) {
	check := func(s *morphsim.Scenario) *recorder {
		return record(func(t testing.TB) { morphsim.Check(t, s, morphsim.Options{Runs: 500}) })
	}
	explore := func(s *morphsim.Scenario) *recorder {
		return record(func(t testing.TB) { morphsim.Explore(t, s, morphsim.Bounds{Losses: 1}, morphsim.Options{}) })
	}
	require.False(t, check(lenient()).failed)
	require.False(t, explore(lenient()).failed)
	for _, c := range []struct {
		checked, explored string
		spoil             func(*morphsim.Scenario)
	}{
		{"no process sent", "no message arrives", func(s *morphsim.Scenario) {
			s.Build = func(setup *morphsim.Setup) (*sim.World, error) { return setup.NewWorld(sim.Options{}, 1), nil }
		}},
		{"skipped or waived", "skipped or waived", func(s *morphsim.Scenario) {
			s.Judges[0].Skips = func([]trace.Keeping) []verdict.Invariant { return []verdict.Invariant{"charged-once"} }
		}},
		{"skipped or waived", "skipped or waived", func(s *morphsim.Scenario) {
			s.Judges[0].Invariants = nil
			s.Specs = []world.Spec{{Name: "idle", Check: func(*morphsim.Setup, trace.Trace) (*verdict.Violation, error) { return nil, world.ErrNoStep }}}
		}},
		{"could find nothing", "could find nothing", func(s *morphsim.Scenario) { s.Waived = []verdict.Invariant{"charged-once"} }},
		{"Goexit", "Goexit", func(s *morphsim.Scenario) { s.Judges[0].Read = func(*judge.Run) { runtime.Goexit() } }},
		{"no fault fired", "", func(s *morphsim.Scenario) {
			build := s.Build
			s.Build = func(setup *morphsim.Setup) (*sim.World, error) { setup.Rules = nil; return build(setup) }
		}},
		{"Goexit", "", func(s *morphsim.Scenario) {
			s.Validate = func(setup *morphsim.Setup) error {
				if setup.Searching {
					runtime.Goexit()
				}
				return nil
			}
		}},
	} {
		s := lenient()
		c.spoil(s)
		for cause, try := range map[*string]func(*morphsim.Scenario) *recorder{&c.checked: check, &c.explored: explore} {
			if *cause != "" {
				r := try(s)
				assert.True(t, r.failed, *cause)
				assert.Contains(t, r.log.String(), *cause)
			}
		}
	}
}

// The Default ends its goroutine at each call in turn. No study may then come to its end, or wait for ever.
func TestADefaultThatEndsItsGoroutineGivesNoBundle(t *testing.T) {
	for fatal := int64(1); ; fatal++ {
		var calls atomic.Int64
		s := lenient()
		s.Studies = map[string]string{"plain": "scenario: payment\nseeds: 1\n"}
		s.Params = []world.Param{{Name: "size", Range: faults.Span{To: 1}, Default: func(world.Params) int64 {
			if calls.Add(1) == fatal {
				runtime.Goexit()
			}
			return 0
		}}}
		var b *bundle.Bundle
		r := record(func(t testing.TB) { b = morphsim.Study(t, s, "plain", morphsim.Options{}) })
		if calls.Load() < fatal {
			require.NotNil(t, b, r.log.String())
			return
		}
		assert.Nil(t, b, "call %d", fatal)
	}
}

func TestAnAddedInvariantAndMetricGiveASoundBundle(t *testing.T) {
	s := morphsim.Builtin("rivals")
	s.Judges = append(s.Judges, morphsim.Judge{
		Invariants: []verdict.Rule{{Name: "never"}}, Metrics: []verdict.Metric{{Name: "answer", Kind: verdict.Count}},
		Read: func(run *judge.Run) { run.Violate("never", "it is"); run.Measure("answer", verdict.Number(42)) },
	})
	s.Studies = map[string]string{"added": `{scenario: rivals, seeds: 1..2, claims: [{name: a, sum: answer, equals: 84}, {name: v, sum: violations, equals: 2}]}`}
	dir := filepath.Join(t.TempDir(), "bundle")
	morphsim.Study(t, s, "added", morphsim.Options{Dir: dir})
	catalogue, err := scenarios.Catalogue{Scenarios: []*morphsim.Scenario{s}}.Complete()
	require.NoError(t, err)
	verified, err := runner.Verify(t.Context(), dir, runner.Options{Catalogue: catalogue})
	require.NoError(t, err)
	assert.Equal(t, []int{2, 2, 0}, []int{verified.Judged, verified.Remade, verified.Failures.Count})
}

// An announcer launches one transition, and tells it to retire once it holds.
type announcer struct {
	site *fixture.Site
	plan []kernel.Effect
}

func (a *announcer) Step(ctx *sim.Context, in *sim.Input) {
	switch in.Kind {
	case sim.Started:
		ctx.SetTimer(0, 200)
		head := kernel.Genesis(kernel.Scope{Tenant: "t", Mission: "m"})
		a.site.LaunchTransition(ctx, fixture.Issue(ctx, kernel.Proposal{
			Name: "p", Proposer: "p", Scope: head.Scope, Expects: head.Ref(), Plan: a.plan, Budget: 1, Expires: kernel.Never,
		}), transition.Policy{})
	case sim.TimedOut:
		ctx.Calm()
	default:
		if member := fixture.Hear(ctx, in); member != nil && member.Status.Stage == kernel.Holding && !member.Retiring() {
			member.Retire(ctx)
		}
	}
}

func TestFixturesBaselinesAndTheLedgerServeANewScenario(t *testing.T) {
	s := &morphsim.Scenario{
		Name: "reserve", Controllers: []morphsim.Controller{baseline.Minimal(), fixture.Kernel()},
		Judges: judge.Panel{ledger.Judge(verdict.Rubric{}, nil)},
		Surface: func(*morphsim.Setup) faults.Surface {
			return faults.Surface{
				Coordinators: []trace.Actor{"p"}, Owners: []trace.Actor{trace.Actor(fixture.Budget)}, Ops: fixture.Ops(kernel.Reserve, kernel.Release),
				Actions: []trace.Action{trace.Drop, trace.Crash}, Horizon: 200, Timeout: 20,
			}
		},
		Build: func(setup *morphsim.Setup) (*sim.World, error) {
			site := fixture.NewSite(setup, fixture.Terms{Latency: 2, Timeout: 20, PhaseLength: 200, Budget: 2})
			site.Direct("director", &announcer{site, []kernel.Effect{site.AddResources(fixture.Budget, &fixture.Resources{}).Effect(kernel.Reserve, 1)}})
			return site.World, nil
		},
	}
	morphsim.Check(t, s, morphsim.Options{Runs: 300, Dir: t.TempDir()})
	r := record(func(t testing.TB) {
		morphsim.Check(t, s, morphsim.Options{Controller: morphsim.Controller{Name: "minimal"}})
	})
	assert.True(t, r.failed)
	assert.Contains(t, r.log.String(), "is violated")
}
