//go:build unix

package saga_test

import (
	"flag"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/search"
)

var timed = flag.Bool("timed", false, "measure the search of ordinary code")

// A bubble needs a *testing.T, so this benchmark has the form of a test.
func TestBenchmarkOfOrdinaryCode(t *testing.T) {
	if !*timed {
		t.Skip("make bench-ordinary runs it")
	}
	processorTime := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	o := searching(t, shop{}.play)
	o.Runs, o.Notes = 10_000, t.TempDir()
	before := processorTime()
	result, err := search.Run(t.Context(), o)
	spent := processorTime() - before
	require.NoError(t, err)
	require.Equal(t, o.Runs, result.Runs)
	runs := float64(result.Runs)
	t.Logf("%.0f judged runs a second of processor time, with %.0f events and %.1f faults a run",
		runs/spent.Seconds(), float64(result.Events)/runs, float64(result.Faults)/runs)
	assert.GreaterOrEqual(t, runs/spent.Seconds(), 3000.0)
}
