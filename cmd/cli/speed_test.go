package cli

import (
	"crypto/ed25519"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	speedSeeds = 256
	speedRuns  = 48 * speedSeeds
)

// BenchmarkMissionRuns times the whole command on one core: simulating, judging,
// hashing and writing. It also gives a run's cost in Ed25519 verifications,
// which carries over between machines.
func BenchmarkMissionRuns(b *testing.B) {
	for _, traces := range []string{"none", "all"} {
		b.Run("traces="+traces, func(b *testing.B) {
			var run, verification time.Duration
			for b.Loop() {
				run += timeMission(b, 1, traces) / speedRuns
				verification += timeVerification(b)
			}
			b.ReportMetric(float64(b.N)/run.Seconds(), "runs/s")
			b.ReportMetric(run.Seconds()/verification.Seconds(), "verifications/run")
		})
	}
}

// BenchmarkTwoCores gives the speed of the command on two cores over its speed on one.
func BenchmarkTwoCores(b *testing.B) {
	require.GreaterOrEqual(b, runtime.NumCPU(), 2)
	var one, two time.Duration
	for b.Loop() {
		one += timeMission(b, 1, "all")
		two += timeMission(b, 2, "all")
	}
	b.ReportMetric(one.Seconds()/two.Seconds(), "x-one-core")
}

// BenchmarkCheckRuns times the default search, with conformance, on one core and on two.
// Each process starts with no signature and no step of the spec in its caches.
func BenchmarkCheckRuns(b *testing.B) {
	for _, runs := range []int{2000, 50_000} {
		b.Run(fmt.Sprint(runs, " runs"), func(b *testing.B) {
			var one, two time.Duration
			for b.Loop() {
				one += timeCommand(b, 1, "check", "--runs", strconv.Itoa(runs))
				two += timeCommand(b, 2, "check", "--runs", strconv.Itoa(runs))
			}
			b.ReportMetric(float64(b.N*runs)/one.Seconds(), "runs/s")
			b.ReportMetric(one.Seconds()/two.Seconds(), "x-one-core")
		})
	}
}

func timeMission(b *testing.B, cores int, traces string) time.Duration {
	return timeCommand(b, cores, "run", "mission", "--seeds", fmt.Sprintf("1..%d", speedSeeds), "--traces", traces, "--out", b.TempDir())
}

// timeCommand confines the collector to the same cores as the runs.
func timeCommand(b *testing.B, cores int, args ...string) time.Duration {
	cmd := exec.CommandContext(b.Context(), "morphsim", args...) // TestMain has put it on the PATH
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(cores))
	start := time.Now()
	output, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return time.Since(start)
}

func timeVerification(b *testing.B) time.Duration {
	const times = 5000
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(b, err)
	message := make([]byte, 32)
	signature := ed25519.Sign(private, message)
	start := time.Now()
	for range times {
		if !ed25519.Verify(public, message, signature) {
			b.Fatal("a good signature was refused")
		}
	}
	return time.Since(start) / times
}
