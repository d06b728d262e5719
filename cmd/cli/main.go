// Package cli is the command line of morphsim: flags and printing, and nothing else.
// A program that calls Main has every command, with its own scenarios in them:
//
//	func main() { cli.Main(lease.Scenario()) }
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

// headroom is never touched, so it takes no memory itself. The collector counts it
// as live, and so waits for that much garbage. Runs leave almost nothing alive, and
// would otherwise spend a third of their time collecting. A higher GOGC would do
// the same, but would also multiply the gigabytes that explore keeps.
const headroom = 32 << 20

// Main runs the command line with some scenarios beside the built-in ones, and exits.
// The first is the default of check and explore.
func Main(own ...*world.Scenario) { MainWith(scenarios.Catalogue{Scenarios: own}) }

// MainWith is Main for a program that also has controllers or policies in Go.
func MainWith(own scenarios.Catalogue) {
	defer refuseGoexit()
	ballast := make([]byte, headroom)
	root, stdout := newRoot(), &output{to: os.Stdout}
	root.SetOut(stdout)
	if info, known := debug.ReadBuildInfo(); known && len(own.Scenarios)+len(own.Controllers)+len(own.Policies) > 0 {
		own.Program, root.Use = cmp.Or(own.Program, "go run "+info.Path), path.Base(info.Path)
	}
	own, err := own.Complete()
	if err == nil {
		err = stdout.join(root.ExecuteContext(context.WithValue(interruptible(), catalogueKey{}, own)))
	}
	runtime.KeepAlive(ballast)
	if err != nil && err.Error() != "" {
		fmt.Fprintln(os.Stderr, root.Name()+":", messageOf(err))
	}
	os.Exit(int(exitCodeOf(err))) //nolint:gocritic // what is deferred is for a goroutine that never gets here
}

// refuseGoexit ends a program whose main goroutine was ended by a scenario's code, and which would otherwise wait for ever.
func refuseGoexit() {
	if cause := recover(); cause != nil {
		panic(cause)
	}
	err := noVerdict(errors.New("no verdict: the scenario's code called runtime.Goexit outside a run"))
	fmt.Fprintln(os.Stderr, err)
	os.Exit(int(exitCodeOf(err)))
}

type catalogueKey struct{}

// catalogueOf returns what the program adds to what is built in.
func catalogueOf(cmd *cobra.Command) scenarios.Catalogue {
	own, _ := cmd.Context().Value(catalogueKey{}).(scenarios.Catalogue)
	return own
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
	assumptionsCommand,
	capabilityCommand,
	checkCommand,
	diffCommand,
	evidenceCommand,
	exploreCommand,
	initCommand,
	inventoryCommand,
	listCommand,
	liveCommand,
	mergeCommand,
	modelCommand,
	replayCommand,
	reviseCommand,
	reportCommand,
	runCommand,
	verifyCommand,
}
