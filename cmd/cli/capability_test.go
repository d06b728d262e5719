package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestExamine has a script of its own, since an archive cannot hold the binary modules.
func TestExamine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/examine.txtar"},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			oversized := append([]byte("\x00asm\x01\x00\x00\x00"), make([]byte, 1<<20)...)
			if err := os.WriteFile(filepath.Join(env.WorkDir, "oversized.wasm"), oversized, 0o600); err != nil {
				return err
			}
			return os.CopyFS(env.WorkDir, os.DirFS("../../kernel/host/wasm/testdata"))
		},
	})
}
