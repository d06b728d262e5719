package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// withUsage makes a wrong number of arguments show how the command is called.
func withUsage(command *cobra.Command) *cobra.Command {
	if check := command.Args; check != nil {
		command.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return fmt.Errorf("%w\nusage: %s", err, cmd.UseLine())
			}
			return nil
		}
	}
	return command
}
