//go:build linux

package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkInventoryScaling counts every file of two flat directories, in turn.
// It fails if ten times the files take over twelve times as long, or 100 MB.
func BenchmarkInventoryScaling(b *testing.B) {
	small, large := flat(b, 10_000), flat(b, 100_000)
	timed := func(root string, files, times int) time.Duration {
		start := time.Now()
		for range times {
			result, err := Measure(b.Context(), root, ".", widest)
			require.NoError(b, err)
			require.Equal(b, int64(files), result.Files)
		}
		return time.Since(start) / time.Duration(times)
	}
	var ratios []float64
	for b.Loop() {
		for range 5 {
			ratios = append(ratios, float64(timed(large, 100_000, 1))/float64(timed(small, 10_000, 10)))
		}
	}
	slices.Sort(ratios)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	ratio, megabytes := ratios[len(ratios)/2], float64(memory.Sys)/1e6 // Sys never shrinks, so it is the peak
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratio, "100k/10k")
	b.ReportMetric(megabytes, "peak-MB")
	require.LessOrEqual(b, ratio, 12.0)
	require.Less(b, megabytes, 100.0)
}

func flat(b *testing.B, files int) string {
	root := b.TempDir()
	for i := range files {
		require.NoError(b, os.WriteFile(filepath.Join(root, fmt.Sprintf("file-%d.txt", i)), nil, 0o600))
	}
	return root
}
