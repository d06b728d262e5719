package cli

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/bundle"
)

type version struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
	bundle.Build
}

// withVersion gives the root the flag --version. Cobra's own would hash the
// executable on every start, and knows nothing of --json.
func withVersion(root *cobra.Command) *cobra.Command {
	asked := root.Flags().Bool("version", false, "identify this build")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asked {
			return cmd.Help()
		}
		build, err := bundle.ThisBuild()
		if err != nil {
			return err
		}
		info, _ := debug.ReadBuildInfo() // a module's binary always has it
		v := version{Version: info.Main.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH, Build: build}
		return printResult(cmd, v, func(w io.Writer) {
			fmt.Fprintf(w, "morphsim %s, %s, %s, %s\n", v.Version, build, build.Go, v.Platform)
		})
	}
	return root
}
