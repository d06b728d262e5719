// Package overlay has the go command compile the module with some sources replaced.
// The checkout stays as it is.
package overlay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Write puts the new text of some files into a folder, and returns the file that -overlay takes.
func Write(dir string, sources map[string]string) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, source := range sources {
		overlay.Replace[file] = filepath.Join(dir, fmt.Sprintf("%d.go", len(overlay.Replace)))
		if err := os.WriteFile(overlay.Replace[file], []byte(source), 0o666); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(overlay)
	file := filepath.Join(dir, "overlay.json")
	return file, errors.Join(err, os.WriteFile(file, text, 0o666))
}

// Compile makes a program of a package. verb is "build", or "test" and "-c".
func Compile(ctx context.Context, overlay, program, pkg string, verb ...string) error {
	arguments := slices.Concat(verb, []string{"-overlay", overlay, "-buildvcs=false", "-ldflags=-s -w", "-o", program, pkg})
	if output, err := exec.CommandContext(ctx, "go", arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("go %s: %w\n%s", verb[0], err, output)
	}
	return nil
}
