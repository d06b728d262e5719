//go:build !unix

package child

import (
	"context"
	"os"
	"os/exec"
)

// Shell needs an sh on the path, such as Git's. With no process groups, Cancel
// kills only the shell, and the program learns of it from the end of its input.
func Shell(ctx context.Context, line string, _ *os.File) *exec.Cmd {
	return exec.CommandContext(ctx, "sh", "-c", line)
}
