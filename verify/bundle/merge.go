package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
)

// Merge joins all the shards of a study into the bundle that one run would have
// written. Before it writes anything, it refuses with a list of every shard that
// is missing, given twice, unfinished, damaged or from another study or build.
// The result has the shards' format and rules, whatever this build's are.
func Merge(ctx context.Context, dir string, shardDirs []string, force bool) (merged *Bundle, err error) {
	shards, err := openShards(ctx, dir, shardDirs)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	w, err := create(dir, Target{Study: first.Study, Maker: first.Provenance.Maker, Force: force}, first.format, first.Rules)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := copyBlocks(ctx, w, shards); err != nil {
		return nil, err
	}
	var executions []Execution
	for _, shard := range shards {
		executions = append(executions, shard.Provenance.Executions...)
	}
	w.bundle.Provenance.Executions = append(executions, w.bundle.Provenance.Executions...)
	w.resumed = w.runs // the shards' executions made these runs, and this one made none
	return w.Finish()
}

// openShards returns the shards in the order of their indices.
func openShards(ctx context.Context, out string, dirs []string) ([]*Bundle, error) {
	var shards []*Bundle
	var problems []string
	for _, dir := range dirs {
		shard, err := Open(dir)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", dir, err))
			continue
		}
		shards = append(shards, shard)
		for _, problem := range shardProblems(ctx, shard, shards[0], out) {
			problems = append(problems, fmt.Sprintf("%s: %s", dir, problem))
		}
		if len(problems) == 0 {
			shard.Study = shards[0].Study // one copy serves thousands of shards
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(shards) > 0 {
		problems = append(problems, coverageProblems(shards)...)
	}
	if len(problems) > 0 || len(shards) == 0 {
		return nil, refuse("cannot merge:\n  %s", strings.Join(problems, "\n  "))
	}
	slices.SortFunc(shards, func(a, b *Bundle) int { return a.Shard.index - b.Shard.index })
	return shards, nil
}

func shardProblems(ctx context.Context, shard, first *Bundle, out string) []string {
	var problems []string
	for _, damage := range shard.Damages() {
		problems = append(problems, damage.Error())
	}
	if len(problems) == 0 && shard.format == firstFormat {
		if err := shard.checkTraces(ctx); err != nil {
			problems = append(problems, err.Error())
		}
	}
	differences := append(first.Study.Differences(shard.Study), makerDifferences(first, shard)...)
	if !slices.Equal(first.Metrics, shard.Metrics) {
		differences = append(differences, "the metrics")
	}
	for _, difference := range differences {
		problems = append(problems, fmt.Sprintf("differs from %s in %s", first.Dir, difference))
	}
	outInfo, outErr := os.Stat(out)
	if info, err := os.Stat(shard.Dir); err == nil && outErr == nil && os.SameFile(info, outInfo) {
		problems = append(problems, "is also the folder to write to")
	}
	return problems
}

// checkTraces reads every row, and holds each stored trace to its row's digest.
// In format 1 the manifest may vouch for a block that was damaged before a resumption.
func (b *Bundle) checkTraces(ctx context.Context) error {
	for rows, err := range b.Blocks() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for stored, err := range b.Traces(rows) {
			if err == nil && stored.Trace != nil {
				err = stored.checkDigest()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// coverageProblems lists gaps and duplicates, going by the first shard's count.
func coverageProblems(shards []*Bundle) []string {
	var problems []string
	first := shards[0]
	holders := make([][]string, first.Shard.stride())
	for _, b := range shards {
		if b.Shard.count != first.Shard.count {
			problems = append(problems, fmt.Sprintf("%s: is shard %s, and %s is shard %s; shards of different counts overlap or leave gaps", b.Dir, b.Shard, first.Dir, first.Shard))
			continue
		}
		holders[b.Shard.index] = append(holders[b.Shard.index], b.Dir)
	}
	for index, dirs := range holders {
		shard := Shard{index, first.Shard.count}
		if len(dirs) == 0 {
			problems = append(problems, fmt.Sprintf("gap: shard %s (%d runs) is missing", shard, shard.Runs(first.Study)))
		} else if len(dirs) > 1 {
			problems = append(problems, fmt.Sprintf("duplicate: shard %s is in %s", shard, strings.Join(dirs, " and ")))
		}
	}
	return problems
}

func copyBlocks(ctx context.Context, w *Writer, shards []*Bundle) error {
	packer, err := NewPacker(shards[0].Study)
	if err != nil {
		return err
	}
	blocks, fired := make([]func() ([]Row, error, bool), len(shards)), make([]func() (Fired, error, bool), len(shards))
	for i, shard := range shards {
		var stop func()
		blocks[i], stop = iter.Pull2(shard.SampledBlocks())
		defer stop()
		fired[i], stop = iter.Pull2(shard.Fired())
		defer stop()
	}
	for span := range w.bundle.Shard.spans(w.bundle.Study, 0) {
		i := span.block() % len(shards)
		rows, err, _ := blocks[i]()
		rules, firedErr, _ := fired[i]()
		if err := cmp.Or(err, firedErr); err != nil {
			return fmt.Errorf("%s: %w", shards[i].Dir, err)
		} else if span.block() < w.blocks {
			continue // an earlier merge wrote it
		}
		block, err := shards[i].repack(rows, rules, packer)
		if err != nil {
			return fmt.Errorf("%s: %w", shards[i].Dir, err)
		}
		if err := errors.Join(ctx.Err(), w.Append(block)); err != nil {
			return err
		}
	}
	return nil
}

// repack makes a block of rows that were read back. Its traces stay compressed.
func (b *Bundle) repack(rows []Row, fired Fired, packer *Packer) (Block, error) {
	for _, row := range rows {
		if err := packer.addRow(row); err != nil {
			return Block{}, err
		}
	}
	span := Span{rows[0].Index, rows[0].Index + len(rows)}
	block, err := packer.Seal(span)
	if block.fired = fired; err != nil || !keepsAny(b.Study, rows) {
		return block, err
	}
	file := tracesFile(span.block())
	if block.traces, err = os.ReadFile(b.path(file)); err != nil {
		return block, unreadable(file, err)
	}
	return block, nil
}
