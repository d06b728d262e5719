package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func openTerminal(t *testing.T) (screen, terminal *os.File) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	require.NoError(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	return screen, terminal
}

func TestATerminalShowsProgressAndTimeLeft(t *testing.T) {
	screen, terminal := openTerminal(t)
	cmd := exec.CommandContext(t.Context(), "morphsim", "run", "mission", "--seeds", "1..3", "--out", t.TempDir()) // TestMain has put it on the PATH
	cmd.Stderr = terminal
	result, err := cmd.Output()
	require.NoError(t, err)
	require.NoError(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // Linux ends a closed terminal with an error
	require.NoError(t, screen.Close())
	assert.Regexp(t, `running .*\(\s*\d+/144.*\[\w+:\w+\]`, string(shown))
	assert.NotContains(t, string(result), "running")
}
