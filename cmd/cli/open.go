package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// loadStudy is study.Load, given up when ctx ends: checking millions of cells takes many seconds.
func loadStudy(ctx context.Context, name string, catalogue study.Catalogue) (*study.Study, error) {
	type loaded struct {
		study *study.Study
		err   error
	}
	done := make(chan loaded, 1)
	go func() {
		s, err := study.Load(name, catalogue)
		done <- loaded{s, err}
	}()
	select {
	case l := <-done:
		return l.study, l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readBundle opens a finished bundle. Only verify takes damage as a finding; to
// every other command it is bad input.
func readBundle(cmd *cobra.Command, dir string) (*bundle.Bundle, error) {
	b, err := bundle.OpenWith(dir, catalogueOf(cmd))
	if _, isDamage := errors.AsType[*bundle.Damage](err); isDamage {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return b, err
}

// openBundle is readBundle, and also requires every file to match the manifest.
func openBundle(cmd *cobra.Command, dir string) (*bundle.Bundle, error) {
	b, err := readBundle(cmd, dir)
	if err != nil {
		return nil, err
	}
	return b, b.CheckFiles()
}

// unreadRun gives its exit code to the failure to read a run or to make it again.
func unreadRun(err error) error {
	_, refused := errors.AsType[*bundle.Refusal](err)
	_, isDamage := errors.AsType[*bundle.Damage](err)
	if refused || isDamage || errors.Is(err, bundle.ErrNoTrace) {
		return err
	}
	if lacking, ok := errors.AsType[*runner.LackingError](err); ok {
		err = fmt.Errorf("%w; %s", err, execAdvice(lacking.Name))
	}
	return noVerdict(err)
}
