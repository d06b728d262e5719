// Command morphsim runs, checks and reports deterministic simulations of a
// coordination kernel. This package holds flags and printing only.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
)

// headroom is never touched, so it takes no memory itself. The collector counts it
// as live, and so waits for that much garbage. Runs leave almost nothing alive, and
// would otherwise spend a third of their time collecting. A higher GOGC would do
// the same, but would also multiply the gigabytes that explore keeps.
const headroom = 32 << 20

func main() {
	ballast := make([]byte, headroom)
	root, stdout := newRoot(), &output{to: os.Stdout}
	root.SetOut(stdout)
	err := stdout.join(root.ExecuteContext(interruptible()))
	runtime.KeepAlive(ballast)
	if err != nil && err.Error() != "" {
		fmt.Fprintln(os.Stderr, "morphsim:", messageOf(err))
	}
	os.Exit(int(exitCodeOf(err)))
}

// messageOf words an error for a person.
func messageOf(err error) string {
	return strings.ReplaceAll(withoutPasswords(err.Error(), os.Args[1:]), context.Canceled.Error(), "interrupted")
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "morphsim",
		Short:         "Deterministic simulation and verification of a coordination kernel",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().Bool(jsonFlag, false, "print the result as one JSON value")
	for _, command := range commands {
		root.AddCommand(withUsage(command()))
	}
	return withVersion(root)
}

// commands holds the constructor of every subcommand, each in a file of its name.
var commands = []func() *cobra.Command{
	capabilityCommand,
	checkCommand,
	diffCommand,
	evidenceCommand,
	exploreCommand,
	initCommand,
	inventoryCommand,
	listCommand,
	mergeCommand,
	modelCommand,
	replayCommand,
	reportCommand,
	runCommand,
	verifyCommand,
}
