package sim_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The workload: each actor sleeps again and again, for 1 to 1,024 ticks.
const timerEvents = 400_000

type sleeper struct {
	state uint32
	left  int
}

func sleepers(actors int) []sleeper {
	all := make([]sleeper, actors)
	for i := range all {
		all[i] = sleeper{state: uint32(i), left: timerEvents / actors}
	}
	return all
}

func (s *sleeper) delay() sim.Time {
	s.left--
	s.state = s.state*1664525 + 1013904223
	return sim.Time(1 + s.state>>22)
}

func (s *sleeper) Step(ctx *sim.Context, _ *sim.Input) {
	if s.left > 0 {
		ctx.SetTimer(0, s.delay())
	}
}

func onEngine(b *testing.B, actors []sleeper) {
	w := sim.New(&trace.Begin{}, sim.Options{})
	for i := range actors {
		w.Add(sim.Spec{Name: "sleeper", Durable: &actors[i]})
	}
	_, err := w.Run()
	require.NoError(b, err)
}

// onSynctest goes through RunTests because a bubble needs a testing.T.
func onSynctest(b *testing.B, actors []sleeper) {
	bubble := func(*testing.T) {
		var group sync.WaitGroup
		for i := range actors {
			group.Go(func() {
				for actors[i].left > 0 {
					time.Sleep(time.Duration(actors[i].delay()))
				}
			})
		}
		group.Wait()
	}
	all := func(_, _ string) (bool, error) { return true, nil }
	require.True(b, testing.RunTests(all, []testing.InternalTest{{Name: "bubble", F: func(t *testing.T) { synctest.Test(t, bubble) }}}))
}

// onBareHeap is the floor: a typed binary heap with the same order of ties, and no handlers.
func onBareHeap(_ *testing.B, actors []sleeper) {
	type timer struct {
		at              sim.Time
		sequence, actor int32
	}
	before := func(a, b timer) bool { return a.at < b.at || a.at == b.at && a.sequence < b.sequence }
	heap, sequence := make([]timer, len(actors)), int32(len(actors))
	for i := range heap {
		heap[i] = timer{sequence: int32(i), actor: int32(i)}
	}
	for len(heap) > 0 {
		next := heap[0]
		if actor := &actors[next.actor]; actor.left > 0 {
			sequence++
			next.at, next.sequence = next.at+actor.delay(), sequence
		} else if next, heap = heap[len(heap)-1], heap[:len(heap)-1]; len(heap) == 0 {
			return
		}
		hole := 0
		for child := 1; child < len(heap); child = 2*hole + 1 {
			if child+1 < len(heap) && before(heap[child+1], heap[child]) {
				child++
			}
			if !before(heap[child], next) {
				break
			}
			heap[hole], hole = heap[child], child
		}
		heap[hole] = next
	}
}

func timed(b *testing.B, run func(*testing.B, []sleeper), count int) time.Duration {
	actors, start := sleepers(count), time.Now()
	run(b, actors)
	elapsed := time.Since(start)
	require.Zero(b, actors[count-1].left)
	return elapsed
}

// onSimPy returns 0 where Debian's python3-simpy3 is not installed.
func onSimPy(b *testing.B, actors int) time.Duration {
	printed, err := exec.Command("/usr/bin/python3", "testdata/timers.py", strconv.Itoa(actors), strconv.Itoa(timerEvents)).Output()
	if err != nil {
		b.Log("SimPy was not run:", err)
		return 0
	}
	elapsed, err := time.ParseDuration(strings.TrimSpace(string(printed)) + "ns")
	require.NoError(b, err)
	return elapsed
}

// BenchmarkTimers runs the engine and its peers in turn, and compares each one's best time.
func BenchmarkTimers(b *testing.B) {
	for _, actors := range []int{16, 1000} {
		b.Run(fmt.Sprint(actors, " actors"), func(b *testing.B) {
			engine, bubble, heap, simPy := time.Hour, time.Hour, time.Hour, time.Hour
			for b.Loop() {
				engine = min(engine, timed(b, onEngine, actors))
				bubble = min(bubble, timed(b, onSynctest, actors))
				heap = min(heap, timed(b, onBareHeap, actors))
				simPy = min(simPy, onSimPy(b, actors))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(timerEvents/engine.Seconds()/1e6, "Mevents/s")
			b.ReportMetric(bubble.Seconds()/engine.Seconds(), "×synctest")
			b.ReportMetric(heap.Seconds()/engine.Seconds(), "×bare-heap")
			if simPy > 0 {
				b.ReportMetric(simPy.Seconds()/engine.Seconds(), "×SimPy")
			}
		})
	}
}
