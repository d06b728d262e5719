package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestEveryCommandOnABundleOfOlderRules(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/older-rules.txtar"},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "old"), os.DirFS("../../verify/runner/testdata"))
		},
	})
}
