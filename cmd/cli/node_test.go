//go:build node

package cli

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

const javascript = "../../examples/javascript"

// repairedMatrix runs the mission matrix with the repaired controller alone.
func repairedMatrix(tb testing.TB) (dir string, took cost) {
	study := filepath.Join(tb.TempDir(), "study.yaml")
	require.NoError(tb, os.WriteFile(study, []byte("scenario: mission\nseeds: 101..132\ncontrollers: repaired\n"), 0o644))
	return bundleOf(tb, study, "--exec", "repaired=node "+javascript+"/repaired.mjs")
}

func TestNodeScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/node",
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, os.DirFS(javascript)) },
	})
}

func TestNodeRepairMatchesDurableRunByRun(t *testing.T) {
	builtIn, _ := bundleOf(t, "mission")
	repaired, _ := repairedMatrix(t)
	outcomes := func(dir, controller string) (rows []map[string]string) {
		for _, row := range rowsOf(t, dir) {
			if row["controller"] != controller {
				continue
			}
			// The two keep different journals, and so take different numbers of ticks.
			for _, column := range []string{"run", "controller", "trace_digest", "store_ops", "time_to_recruit"} {
				delete(row, column)
			}
			rows = append(rows, row)
		}
		return rows
	}
	want := outcomes(builtIn, "durable")
	require.Len(t, want, 384)
	require.Equal(t, want, outcomes(repaired, "repaired"))
}

// BenchmarkNode times the whole command, with the repetitions that check determinism.
func BenchmarkNode(b *testing.B) {
	var runs int
	var wall, cpu time.Duration
	for b.Loop() {
		dir, took := repairedMatrix(b)
		runs, wall, cpu = runs+len(rowsOf(b, dir)), wall+took.wall, cpu+took.cpu
	}
	b.ReportMetric(float64(runs)/wall.Seconds(), "runs/s")
	b.ReportMetric(float64(runs)/cpu.Seconds(), "runs/cpu-s")
}
