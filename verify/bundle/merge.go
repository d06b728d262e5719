package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Merge joins all the shards of a study into the bundle that one run would have
// written. Before it writes anything, it refuses with a list of every shard that
// is missing, given twice, unfinished, damaged or from another study or build.
func Merge(ctx context.Context, dir string, shardDirs []string, force bool) (merged *Bundle, err error) {
	shards, err := openShards(dir, shardDirs)
	if err != nil {
		return nil, err
	}
	w, err := Create(dir, Target{Study: shards[0].Study, Maker: shards[0].Provenance.Maker, Force: force})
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
func openShards(out string, dirs []string) ([]*Bundle, error) {
	var shards []*Bundle
	var problems []string
	for _, dir := range dirs {
		shard, err := Open(dir)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", dir, err))
			continue
		}
		shards = append(shards, shard)
		for _, problem := range shardProblems(shard, shards[0], out) {
			problems = append(problems, fmt.Sprintf("%s: %s", dir, problem))
		}
		if len(problems) == 0 {
			shard.Study = shards[0].Study // one copy serves thousands of shards
		}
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

func shardProblems(shard, first *Bundle, out string) []string {
	var problems []string
	for _, damage := range shard.Damages() {
		problems = append(problems, damage.Error())
	}
	differences := append(first.Study.Differences(shard.Study), first.Provenance.Differences(shard.Provenance.Maker)...)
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
	cursors := make([]*Cursor, len(shards))
	for i, shard := range shards {
		if cursors[i], err = shard.Cursor(); err != nil {
			return fmt.Errorf("%s: %w", shard.Dir, err)
		}
		defer cursors[i].Close()
	}
	for span := range w.Pending() {
		i := span.block() % len(shards)
		block, err := shards[i].repack(cursors[i], packer, span)
		if err != nil {
			return fmt.Errorf("%s: %w", shards[i].Dir, err)
		}
		if err := errors.Join(ctx.Err(), w.Append(block)); err != nil {
			return err
		}
	}
	return nil
}

// repack reads a block back. Its traces stay compressed.
func (b *Bundle) repack(c *Cursor, packer *Packer, span Span) (Block, error) {
	rows, err := c.span(span)
	if err != nil {
		return Block{}, err
	}
	for _, row := range rows {
		if err := packer.addRow(row); err != nil {
			return Block{}, err
		}
	}
	block, err := packer.Seal(span)
	if err != nil || !keepsAny(b.Study, rows) {
		return block, err
	}
	file := tracesFile(span.block())
	if block.traces, err = os.ReadFile(b.path(file)); err != nil {
		return block, unreadable(file, err)
	}
	return block, nil
}
