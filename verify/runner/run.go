// Package runner makes the runs of a study, has the oracle judge each, and
// writes or verifies their bundle. It works for any scenario.
//
// A run is single-threaded, and blocks of runs spread over goroutines. Nothing
// that is written depends on how many there are.
package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
)

// Options say how runs are made. The zero value runs a whole study on every core.
type Options struct {
	Jobs  int // 0 for one a core
	Shard bundle.Shard
	Force bool // replace the bundle in the folder
	// Catalogue supplies the scenarios, controllers and policies that are not built in.
	Catalogue  scenarios.Catalogue
	Extensions []Extension
	// Programs has the NAME=COMMAND of each outside program in the catalogue, for the commands that a report prints.
	Programs []string
	// Progress is called once before any work, with the runs that are already
	// done, and again after each block. The calls never overlap.
	Progress func(done, total int)
	// Discarded, if set, is told before any work why a resumed bundle does not keep all that it held.
	Discarded func(*bundle.Damage)
}

func (o Options) jobs() int {
	if o.Jobs > 0 {
		return o.Jobs
	}
	return runtime.GOMAXPROCS(0)
}

func (o Options) progress(done, total int) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}

// Run writes a study's bundle to dir, or finishes or revises the one that is there. If it
// returns a *bundle.Refusal, nothing was written; after any other error, the
// same call resumes.
func Run(ctx context.Context, s *study.Study, dir string, options Options) (finished *bundle.Bundle, err error) {
	maker, err := options.maker(s)
	if err != nil {
		return nil, err
	}
	target := bundle.Target{Study: s, Shard: options.Shard, Maker: maker, Force: options.Force}
	if err := reviseIfFinished(ctx, dir, target, options); err != nil {
		return nil, err
	}
	w, err := bundle.Create(dir, target)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if damage := w.Discarded(); damage != nil && options.Discarded != nil {
		options.Discarded(damage)
	}
	total := options.Shard.Runs(s)
	options.progress(w.Runs(), total)
	err = inOrder(ctx, options.jobs(), w.Pending(),
		func() stage[bundle.Span, bundle.Block] { return newBlockMaker(s, options) },
		func(block bundle.Block) error {
			if err := w.Append(block); err != nil {
				return err
			}
			options.progress(w.Runs(), total)
			return nil
		})
	if err != nil {
		return nil, err
	}
	return w.Finish()
}

type blockMaker struct {
	*simulator
	packer *bundle.Packer
}

func newBlockMaker(s *study.Study, options Options) *blockMaker {
	m := new(blockMaker)
	m.simulator = newSimulator(s, options.observing(func(cell, rule int) { m.packer.AddFired(cell, rule) }))
	return m
}

func (m *blockMaker) process(ctx context.Context, span bundle.Span) (block bundle.Block, err error) {
	if m.packer == nil {
		if m.packer, err = bundle.NewPacker(m.study); err != nil {
			return block, err
		}
	}
	for index := span.First; index < span.End; index++ {
		run := m.grid.Run(index)
		row, lines, err := m.row(ctx, run)
		if err != nil {
			return block, err
		}
		if err := m.packer.Add(row, lines); err != nil {
			return block, fmt.Errorf("run %s: %w", run.ID, err)
		}
	}
	return m.packer.Seal(span)
}
