//go:build !unix

package external

import (
	"context"
	"os"
	"os/exec"
)

// shell needs an sh on the path, such as Git's. With no process groups, Cancel
// kills only the shell, and the program learns of it from the end of its input.
func shell(ctx context.Context, line string, _ *os.File) *exec.Cmd {
	return exec.CommandContext(ctx, "sh", "-c", line)
}
