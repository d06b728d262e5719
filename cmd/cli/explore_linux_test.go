//go:build soak

package cli

import (
	"encoding/json"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/explore"
)

// A search's processor time bounds its time on an idle machine.
func TestExploreCompletesLargerScopes(t *testing.T) {
	for _, scope := range []struct {
		flags       string
		modelStates int
	}{
		{"--proposals 3 --losses 1", 4920},
		{"--losses 0 --crashes 1 --duplicates 1 --early-timeouts 1", 260},
		{"--losses 1 --journal-faults", 260},
		{"--losses 1 --notices --expiry", 0},
		{"--losses 1 --late-jobs", 0},
		{"--losses 0 --withdrawals", 0},
		{"--losses 0 --epochs 2", 0},
		{"--proposals 1 --epochs 2 --irreversible --losses 1 --crashes 1", 0},
		{"--losses 1 --irreversible --notices", 0},
	} {
		t.Run(scope.flags, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "morphsim", strings.Fields("explore --json "+scope.flags)...)
			cmd.Dir = t.TempDir()
			output, err := cmd.Output()
			require.NoError(t, err, "%s", output)
			var result explore.Result
			require.NoError(t, json.Unmarshal(output, &result))
			assert.True(t, result.Complete)
			assert.Equal(t, scope.modelStates, result.ModelStates)
			assert.Equal(t, scope.modelStates, result.ModelStatesReached)

			spent, kibibytes := cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
			t.Logf("%d states, %d steps, %s of processor time, %d MiB", result.States, result.Steps, spent.Round(time.Second), kibibytes>>10)
			assert.Less(t, spent, 10*time.Minute)
			assert.Less(t, kibibytes, int64(4<<20))
		})
	}
}
