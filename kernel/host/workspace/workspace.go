// Package workspace gives an inventory the real file system, confined to one
// directory. It reads listings and metadata, and never opens a file or writes.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/morphsim/morphsim/kernel/inventory"
)

// Measure counts the directory at path, which is absolute or relative to the
// workspace. The path may pass through links and "..", so long as it ends
// inside the workspace; otherwise the error is [inventory.ErrOutside].
func Measure(ctx context.Context, workspace, path string, limits inventory.Limits) (inventory.Result, error) {
	if workspace == "" {
		return inventory.Result{}, errors.New(`the workspace's path is empty; the current directory is "."`)
	}
	workspace, err := resolve(workspace)
	if err != nil {
		return inventory.Result{}, fmt.Errorf("workspace: %w", err)
	}
	root, err := os.OpenRoot(asDirectory(workspace))
	if err != nil {
		return inventory.Result{}, fmt.Errorf("workspace %q: %w", workspace, cause(err))
	}
	top := directory{ctx, root}
	defer top.Close()
	inside, err := locate(workspace, path)
	if err != nil {
		return inventory.Result{}, err
	}
	result, err := inventory.Measure(top, filepath.ToSlash(inside), limits)
	if ctx.Err() != nil {
		return inventory.Result{}, ctx.Err()
	}
	return result, err
}

// resolve returns the absolute path, free of links, of something that exists.
// It joins without cleaning, since "link/.." is not the directory that holds the link.
func resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		current, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = current + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// locate turns a path as the user wrote it into one below the workspace with no
// link in it. It grants nothing: the walk opens each element again, and refuses
// one that has since become a link.
func locate(workspace, path string) (string, error) {
	if path == "" {
		return "", errors.New(`the path is empty; the workspace itself is "."`)
	}
	full := path
	if !filepath.IsAbs(path) {
		full = workspace + string(filepath.Separator) + path
	}
	target, err := resolve(full)
	if blocked, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrPermission) {
		// The walk meets the same refusal, and reports it as the reason for an incomplete result.
		target, err = blocked.Path, nil
	}
	if err != nil {
		return "", fmt.Errorf("%q, taken from the workspace %q: %w", path, workspace, cause(err))
	}
	inside, err := filepath.Rel(workspace, target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%q is %w %q", path, inventory.ErrOutside, workspace)
	}
	return inside, nil
}
