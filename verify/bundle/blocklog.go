package bundle

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
)

// Fired holds, for each cell of one block in which a rule fired, the sorted
// positions of those rules in the cell's fault.
type Fired map[int][]int

// Add notes that a rule fired in a cell.
func (f Fired) Add(cell, rule int) {
	if at, found := slices.BinarySearch(f[cell], rule); !found {
		f[cell] = slices.Insert(f[cell], at, rule)
	}
}

// A record is a block's line in blocks.jsonl. Its checksum is taken before the
// block reaches the disk, so it vouches for what was made, not for what is there.
type record struct {
	Block    int    `json:"block"`
	RowBytes int64  `json:"row_bytes"`
	Fired    Fired  `json:"fired,omitempty"`
	SHA256   string `json:"sha256"` // of the fields above, the rows and the file of traces
}

// line completes the record for some rows and traces, and returns it as it is stored.
func (r record) line(content io.Reader) ([]byte, error) {
	hash := sha256.New()
	fmt.Fprintln(hash, r.Block, r.RowBytes, r.Fired)
	if _, err := io.Copy(hash, content); err != nil {
		return nil, err
	}
	r.SHA256 = hex.EncodeToString(hash.Sum(nil))
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

func (b Block) logLine() ([]byte, error) {
	r := record{Block: b.span.block(), RowBytes: int64(len(b.rows)), Fired: b.fired}
	return r.line(io.MultiReader(bytes.NewReader(b.rows), bytes.NewReader(b.traces)))
}

// An extent is the first blocks of a bundle, and where they end in its two growing files.
type extent struct {
	blocks, runs      int
	rowBytes, logSize int64
}

func headerLine(b *Bundle) string { return strings.Join(header(b.Study), ",") + "\n" }

// intactBlocks finds how many blocks, from the first, are on disk as they were
// made. The damage is nil if the next one merely has no whole record yet.
func (b *Bundle) intactBlocks() (intact extent, damage *Damage) {
	log, err := os.Open(b.path(blocksFile))
	if err != nil {
		return intact, unreadable(blocksFile, err)
	}
	defer log.Close() //nolint:errcheck // It was only read.
	rows, err := os.Open(b.path(runsFile))
	if err != nil {
		return intact, unreadable(runsFile, err)
	}
	defer rows.Close() //nolint:errcheck // It was only read.
	lines, want := bufio.NewReader(log), headerLine(b)
	if got, _ := io.ReadAll(io.LimitReader(rows, int64(len(want)))); string(got) == want {
		intact.rowBytes = int64(len(want))
	}
	for span := range b.Shard.spans(b.Study, 0) {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		if intact.rowBytes == 0 {
			return intact, damaged(runsFile, "does not start with the columns %s", strings.TrimSpace(want))
		}
		size, damage := b.checkBlock(span, line, rows)
		if damage != nil {
			return intact, damage
		}
		intact = extent{intact.blocks + 1, intact.runs + span.Len(), intact.rowBytes + size, intact.logSize + int64(len(line))}
	}
	return intact, nil
}

// checkBlock reads a block's rows and traces, and holds them against its line of the log.
func (b *Bundle) checkBlock(span Span, line []byte, rows io.Reader) (rowBytes int64, damage *Damage) {
	var r record
	if json.Unmarshal(line, &r) != nil || r.Block != span.block() {
		return 0, damaged(blocksFile, "has %.80q where the record of block %d belongs", line, span.block())
	}
	content, file := io.LimitReader(rows, r.RowBytes), tracesFile(r.Block)
	if traces, err := os.Open(b.path(file)); err == nil {
		defer traces.Close() //nolint:errcheck // It was only read.
		if info, err := traces.Stat(); err != nil || info.Size() == 0 {
			return 0, damaged(file, "is empty")
		}
		content = io.MultiReader(content, traces)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return 0, unreadable(file, err)
	}
	if want, err := r.line(content); err != nil || !bytes.Equal(line, want) {
		return 0, damaged(blocksFile, "the rows or traces of block %d, from run %s, do not have the checksum with which they were made", r.Block, b.Study.Run(span.First).ID)
	}
	return r.RowBytes, nil
}

// checkBlocks requires the files to hold every block as it was made, and nothing more.
func (b *Bundle) checkBlocks() *Damage {
	intact, damage := b.intactBlocks()
	if damage != nil {
		return damage
	}
	if intact.runs < b.Runs() {
		return damaged(blocksFile, "ends after %d of %d runs", intact.runs, b.Runs())
	}
	for _, want := range []entry{{Path: runsFile, Size: intact.rowBytes}, {Path: blocksFile, Size: intact.logSize}} {
		if info, err := os.Stat(b.path(want.Path)); err != nil || info.Size() != want.Size {
			return damaged(want.Path, "does not end with its last block")
		}
	}
	return nil
}

// Fired streams, for each block, the rules that fired. It is nil throughout for
// a bundle of format 1, which does not record them.
func (b *Bundle) Fired() iter.Seq2[Fired, error] {
	return func(yield func(Fired, error) bool) {
		if b.format == firstFormat {
			for range b.Shard.spans(b.Study, 0) {
				if !yield(nil, nil) {
					return
				}
			}
			return
		}
		log, err := os.Open(b.path(blocksFile))
		if err != nil {
			yield(nil, unreadable(blocksFile, err))
			return
		}
		defer log.Close() //nolint:errcheck // It was only read.
		records := json.NewDecoder(log)
		for span := range b.Shard.spans(b.Study, 0) {
			r := record{Fired: Fired{}}
			if records.Decode(&r) != nil || r.Block != span.block() {
				yield(nil, damaged(blocksFile, "has no record of block %d", span.block()))
				return
			}
			if !yield(r.Fired, nil) {
				return
			}
		}
	}
}
