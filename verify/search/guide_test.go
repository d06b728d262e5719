package search_test

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

type ping struct{}

func (ping) Label() trace.Label { return trace.Label{What: trace.Request, Op: "ping"} }

// A pinger sends some pings, one a tick.
type pinger struct {
	to   sim.ID
	left int
}

func (p *pinger) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Calmed:
	case p.left == 0:
		ctx.Calm()
	default:
		p.left--
		ctx.Send(p.to, ping{})
		ctx.SetTimer(0, 1)
	}
}

type sink struct{}

func (sink) Step(*sim.Context, *sim.Input) {}

// pings returns a world of some pings that can be dropped or delayed, whose judge is shown each run's faults.
func pings(count int, situations []verdict.Situation, read func(run *judge.Run, struck iter.Seq[*trace.Fault])) search.Options {
	return search.Options{Seed: search.DefaultSeed, Scenario: &world.Scenario{
		Name: "pings", Controllers: []world.Controller{{Name: "plain"}},
		Surface: func(*world.Setup) faults.Surface {
			return faults.Surface{
				Owners: []trace.Actor{"sink"}, Others: []trace.Actor{"pinger"}, Ops: []trace.Op{"ping"},
				Actions: []trace.Action{trace.Drop, trace.Delay}, Horizon: sim.Time(count), Timeout: 4,
			}
		},
		Build: func(setup *world.Setup) (*sim.World, error) {
			w := setup.NewWorld(sim.Options{Latency: 1, Grace: 10}, 1)
			w.Add(sim.Spec{Name: "pinger", Durable: &pinger{to: w.Add(sim.Spec{Name: "sink", Durable: sink{}}), left: count}})
			return w, nil
		},
		Judges: judge.Panel{{Invariants: []verdict.Rule{{Name: "needle"}}, Situations: situations, Read: func(run *judge.Run) {
			read(run, func(yield func(*trace.Fault) bool) {
				for _, event := range run.Events() {
					if fault, is := event.Body.(*trace.Fault); is && !yield(fault) {
						return
					}
				}
			})
		}}},
	}}
}

// schedules searches some pings, and returns each schedule that a run had, with its number of faults.
func schedules(t *testing.T, count int, edit func(*search.Options)) (*search.Result, map[string]int) {
	var mutex sync.Mutex
	seen := map[string]int{}
	o := pings(count, nil, func(_ *judge.Run, struck iter.Seq[*trace.Fault]) {
		var text strings.Builder
		for fault := range struck {
			fmt.Fprintf(&text, "%s %d for %d;", fault.Do, fault.Message, fault.For)
		}
		mutex.Lock()
		defer mutex.Unlock()
		seen[text.String()] = strings.Count(text.String(), ";")
	})
	edit(&o)
	return run(t, o), seen
}

// singles lists each fault of the sweep on one ping.
func singles(ping int) []string {
	return []string{fmt.Sprintf("drop %d for 0;", ping), fmt.Sprintf("delay %d for 2;", ping), fmt.Sprintf("delay %d for 12;", ping)}
}

func TestEveryScheduleThatIsSaidToBeTriedIs(t *testing.T) {
	const count = 10
	result, seen := schedules(t, count, func(o *search.Options) { o.Runs = 1400 })
	assert.Equal(t, &search.Swept{Singles: 30, SinglesTried: 30, Pairs: 30 * 29 / 2, PairsTried: 30 * 29 / 2}, result.Swept)
	var all []string
	for ping := range count {
		all = append(all, singles(ping+1)...)
	}
	for i, first := range all {
		require.Contains(t, seen, first)
		for _, second := range all[i+1:] {
			require.Contains(t, seen, first+second)
		}
	}
}

func TestASweepThatIsCutShortSaysSo(t *testing.T) {
	result, _ := schedules(t, 200, func(o *search.Options) { o.Runs = 300 })
	assert.Equal(t, &search.Swept{Singles: 600, SinglesTried: 100}, result.Swept)

	result, _ = schedules(t, 200, func(o *search.Options) { o.Runs = 2000 })
	assert.Equal(t, &search.Swept{Singles: 600, SinglesTried: 600}, result.Swept, "and so many have no pairs")
}

func TestShardsShareTheSweepAndTheRuns(t *testing.T) {
	const count, shards = 150, 3
	for _, independent := range []bool{false, true} {
		together, runs, swept := map[string]int{}, 0, 0
		for shard := range shards {
			result, seen := schedules(t, count, func(o *search.Options) { o.Runs, o.Shard, o.Shards, o.Independent = 1301, shard, shards, independent })
			assert.Equal(t, fmt.Sprintf("%d/3", shard), result.Shard)
			if maps.Copy(together, seen); !independent {
				swept += result.Swept.SinglesTried
			}
			runs += result.Runs
		}
		assert.Equal(t, 1301, runs)
		if independent {
			result, whole := schedules(t, count, func(o *search.Options) { o.Runs, o.Independent = 1301, true })
			assert.Equal(t, whole, together)
			assert.Nil(t, result.Swept)
			assert.Zero(t, result.Varied)
			continue
		}
		assert.Equal(t, 3*count, swept)
		for ping := range count {
			assert.Subset(t, together, singles(ping+1))
		}
	}
}

func TestAShardWithNothingToDoIsRefused(t *testing.T) {
	o := options(t, "mission", "")
	o.Runs, o.Shard, o.Shards = 2, 2, 3
	require.ErrorContains(t, o.Validate(), "would make no run")
	o.Shard = 3
	require.ErrorContains(t, o.Validate(), "no shard 3")
}

// The needle takes six drops, each in its own few pings, and no other. Each step towards it is a situation.
func TestKeptRunsLeadWhereChanceDoesNot(t *testing.T) {
	stages := []verdict.Situation{"1", "2", "3", "4", "5", "6"}
	found := func(independent bool) (times int) {
		for seed := range uint64(5) {
			o := pings(60, stages, func(run *judge.Run, struck iter.Seq[*trace.Fault]) {
				stage := 0
				for fault := range struck {
					if fault.Do != trace.Drop {
						continue
					}
					if stage == len(stages) || int(fault.Message)/3 != stage+1 {
						return
					}
					run.Reach(stages[stage])
					stage++
				}
				if stage == len(stages) {
					run.Violate("needle", "")
				}
			})
			o.Seed, o.Runs, o.Independent, o.Detect = seed, 8000, independent, true
			times += len(run(t, o).Violated)
		}
		return times
	}
	assert.Equal(t, 5, found(false))
	assert.Zero(t, found(true))
}

func TestRunsAreVariedMostlyOnceDrawingFindsLittle(t *testing.T) {
	fertile := options(t, "contention", "")
	fertile.Runs = 2000
	assert.InDelta(t, 1000/16, run(t, fertile).Varied, 30)

	barren, _ := schedules(t, 3, func(o *search.Options) { o.Runs = 2000 })
	assert.Greater(t, barren.Varied, 500)
}

func TestASearchSaysWhetherNewGroundIsStillComing(t *testing.T) {
	result, _ := schedules(t, 10, func(o *search.Options) { o.Runs = 1000 })
	assert.Equal(t, 2, result.Novelty.Reached, "a drop and a delay")
	assert.Less(t, result.Novelty.LastRun, 100)
	assert.Zero(t, result.Novelty.Lately)

	o := options(t, "contention", "")
	o.Runs = 200
	assert.Positive(t, run(t, o).Novelty.Lately)
}

func TestASearchListsTheActionsThatItNeverTook(t *testing.T) {
	o := options(t, "mission", "")
	o.Runs = 300
	runs := map[string]int{}
	for _, action := range run(t, o).Actions {
		runs[action.Spec+" "+action.Action] = action.Runs
	}
	assert.Positive(t, runs["Transition.tla Swap"])
	assert.Subset(t, runs, map[string]int{"Transition.tla AdmitJob": 0}, "a mission has no jobs")
	assert.NotContains(t, runs, "Transition.tla Progress", "which only groups others")
}

func TestAProgramRepeatsItsAnswersInASampleAndInEveryFailure(t *testing.T) {
	var audits, runs atomic.Int64
	o := pings(10, nil, func(run *judge.Run, _ iter.Seq[*trace.Fault]) {
		if runs.Add(1) == 1000 {
			run.Violate("needle", "")
		}
	})
	o.Runs, o.Jobs, o.Scenario.Pluggable = 500, 1, true
	o.Controller = world.Controller{
		Name:     "program",
		OpenOnce: func() (world.Session, error) { return session{}, nil },
		Open: func() (world.Session, error) {
			if audits.Add(1); runs.Load() == 1000 {
				return session{err: errors.New("it answered differently")}, nil
			}
			return session{}, nil
		},
	}
	result := run(t, o)
	assert.Equal(t, 500-25-9, result.AskedOnce)
	assert.EqualValues(t, 25+9, audits.Load())

	_, err := search.Run(t.Context(), o)
	require.ErrorContains(t, err, "it answered differently")
}
