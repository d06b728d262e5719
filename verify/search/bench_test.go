package search_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
)

// BenchmarkCheck makes whole searches of the kernel, with their judging and their repeated runs.
func BenchmarkCheck(b *testing.B) {
	for _, scenario := range scenarios.All() {
		b.Run(scenario.Name, func(b *testing.B) {
			o := options(b, scenario.Name, "")
			o.Runs = 2000
			var runs, events, faults float64
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				result := run(b, o)
				require.Empty(b, result.Violated)
				runs, events, faults = runs+float64(result.Runs), events+float64(result.Events), faults+float64(result.Faults)
				o.Seed++
			}
			b.ReportMetric(runs/b.Elapsed().Seconds()/float64(runtime.GOMAXPROCS(0)), "runs/s/core")
			b.ReportMetric(events/b.Elapsed().Seconds()/float64(runtime.GOMAXPROCS(0)), "events/s/core")
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.Mallocs-before.Mallocs)/runs, "allocs/run")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/runs/1024, "KiB/run")
			b.ReportMetric(events/runs, "events/run")
			b.ReportMetric(faults/runs, "faults/run")
		})
	}
}

// BenchmarkMemory compares the live heap in the two halves of one search.
func BenchmarkMemory(b *testing.B) {
	o := options(b, "contention", "")
	o.Runs = 20_000
	var peaks [2]float64
	o.Progress = func(runs, of int) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		peaks[2*runs/of] = max(peaks[2*runs/of], float64(stats.HeapAlloc)/(1<<20))
	}
	for b.Loop() {
		require.Empty(b, run(b, o).Violated)
	}
	b.ReportMetric(peaks[0], "first-half-MiB")
	b.ReportMetric(peaks[1], "second-half-MiB")
}
