//go:build unix

package child

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// tether starts the command that is its argument, beside a watcher which kills
// the whole process group if morphsim dies. The watcher reads descriptor 3, whose
// other end only morphsim holds, so this works even after SIGKILL.
const tether = `( (read -r _ <&3; kill -s KILL 0) & ) >/dev/null 2>&1; exec /bin/sh -c "$1" 3<&-`

// Shell returns a command line as a command with a process group of its own,
// which Cancel kills. The group also dies once every writer of lifeline is closed.
func Shell(ctx context.Context, line string, lifeline *os.File) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", tether, "sh", line)
	command.ExtraFiles = []*os.File{lifeline}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
