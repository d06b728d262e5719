package cli

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// scalingStudy has 100 cells, so that 10,000 seeds are a million runs.
const scalingStudy = `
scenario: mission
seeds: 1..%d
demands: {name: noisy, need_probability: 0.3, forecast_error: $error}
faults: {name: lossy, rules: {do: drop, what: reply, op: activate, probability: $loss}}
params: {loss: 0..0.4 step 0.1, error: 0..0.4 step 0.1}
metrics:
  - {name: seals, count: seal}
  - {name: cost, value: role_phase_units + 5 * seals}
  - {name: time_to_act, from: {kind: send, what: request}, to: effect, per: operation}
claims:
  - {name: cost, where: {controller: morphogenesis}, minus: {controller: durable}, median: role_phase_units}
  - {name: tail, where: {controller: morphogenesis}, over: {controller: durable}, p99: time_to_act, confidence: 0.95}
tables: {name: main, rows: [loss, error], columns: controller, values: [{mean: cost}, {p95: time_to_act}]}
figures: {name: tail, cdf: time_to_act, series: controller, panels: loss}
`

type usage struct {
	cpu       time.Duration
	megabytes float64
}

var scalingRuns = flag.Int("runs", 1_000_000, "the runs of BenchmarkScaling's larger study, a multiple of 1,000")

// BenchmarkScaling runs and reports a study, and then one with ten times the runs,
// in processes of their own. It fails above 300 MB, or if the second costs more
// than twelve times the processor time of the first.
func BenchmarkScaling(b *testing.B) {
	for b.Loop() {
		small, large := measureStudy(b, *scalingRuns/1000), measureStudy(b, *scalingRuns/100)
		ratio := large.cpu.Seconds() / small.cpu.Seconds()
		b.ReportMetric(large.megabytes, "peak-MB")
		b.ReportMetric(ratio, "x-time-for-10x-runs")
		b.ReportMetric(float64(*scalingRuns)/large.cpu.Seconds(), "runs/cpu-s")
		require.Less(b, large.megabytes, 300.0)
		require.LessOrEqual(b, ratio, 12.0)
	}
}

func measureStudy(b *testing.B, seeds int) (total usage) {
	dir := b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(dir, "study.yaml"), fmt.Appendf(nil, scalingStudy, seeds), 0o666))
	for _, args := range [][]string{
		{"run", "study.yaml", "--traces", "none", "--out", "bundle"},
		{"report", "bundle"},
	} {
		cmd := exec.CommandContext(b.Context(), "morphsim", args...) // TestMain has put it on the PATH
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(b, err, "%s", output)
		total.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		total.megabytes = max(total.megabytes, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
	}
	return total
}
