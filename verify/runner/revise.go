package runner

import (
	"context"
	"errors"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
)

// Revise gives a finished bundle the metrics, claims, tables and figures of a study
// that describes the same runs. It makes a run again only if a new metric needs
// its trace, and the bundle does not store that.
func Revise(ctx context.Context, b *bundle.Bundle, s *study.Study, options Options) (*bundle.Bundle, error) {
	m := newSimulator(s, options)
	revised, err := b.Revise(ctx, s, func(run study.Run) (trace.Trace, error) { return m.simulate(ctx, run) })
	return revised, errors.Join(err, m.close())
}

// reviseIfFinished revises the folder's bundle if that is all that a run would change. What it passes over, bundle.Create explains.
func reviseIfFinished(ctx context.Context, dir string, target bundle.Target, options Options) error {
	if b, err := bundle.OpenWith(dir, options.Catalogue); err == nil && !target.Force && b.Shard == target.Shard &&
		len(b.Provenance.Differences(target.Maker))+len(b.Study.RunDifferences(target.Study)) == 0 && len(b.Study.Differences(target.Study)) > 0 {
		_, err = Revise(ctx, b, target.Study, options)
		return err
	}
	return nil
}
