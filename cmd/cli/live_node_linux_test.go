//go:build node

package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const nodeWorker = "../../examples/worker"

var liveSoak = flag.Bool("live-soak", false, "find each bug of the Node.js worker on five seeds in 30 s, and search its repair for four minutes")

func TestNodeWorker(t *testing.T) {
	seeds, bugFlags, repairFlags := 1, "--sagas 5000 --shrink-time 1ms", "--sagas 300"
	if *liveSoak {
		seeds, bugFlags, repairFlags = 5, "--time 30s", "--time 4m"
	}
	search := func(t *testing.T, code exitCode, bug, flags string, patterns ...string) {
		f := liveFolder{t, t.TempDir()}
		require.NoError(t, os.CopyFS(f.dir, os.DirFS(nodeWorker)))
		t.Log(firstLines(f.exits(code, fmt.Sprintf("live world.yaml --run 'node worker.mjs %s' %s", bug, flags), patterns...)))
	}
	for bug, invariant := range map[string]string{
		"fresh-keys": "stable-effect|no-orphans", "undo-only-successes": "no-orphans", "undo-once": "no-orphans", "ignore-retry-after": "heeds-throttling",
	} {
		for seed := 1; seed <= seeds; seed++ {
			t.Run(fmt.Sprint(bug, "/", seed), func(t *testing.T) {
				search(t, exitFinding, bug, fmt.Sprint(bugFlags, " --seed ", seed), "("+invariant+") is violated", `came back in \d+ of \d+ tries`)
			})
		}
	}
	t.Run("repair", func(t *testing.T) { search(t, exitHolds, "", repairFlags, `[1-9]\d* done, [1-9]\d* undone`) })
}

func firstLines(text string) string {
	return strings.Join(strings.SplitN(text, "\n", 3)[:2], "\n")
}

// BenchmarkLive times the whole command, with its faults and restarts.
func BenchmarkLive(b *testing.B) {
	sagas := 0
	for b.Loop() {
		command := exec.Command("morphsim", "live", "world.yaml", "--run", "node worker.mjs", "--sagas", "2000", "--json", "--out", b.TempDir())
		command.Dir = nodeWorker
		output, err := command.Output()
		require.NoError(b, err, "%s", output)
		var report struct {
			Searches []struct{ Sagas struct{ Begun int } }
		}
		require.NoError(b, json.Unmarshal(output, &report))
		sagas += report.Searches[0].Sagas.Begun
	}
	b.ReportMetric(float64(sagas)/b.Elapsed().Seconds(), "sagas/s")
}
