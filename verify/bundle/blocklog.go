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
	Block       int    `json:"block"`
	RowBytes    int64  `json:"row_bytes"`
	SampleBytes int64  `json:"sample_bytes,omitempty"`
	Fired       Fired  `json:"fired,omitempty"`
	SHA256      string `json:"sha256"` // of the block, row_bytes and fired, the rows, the samples and the file of traces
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
	r := record{Block: b.span.block(), RowBytes: int64(len(b.rows)), SampleBytes: int64(len(b.samples)), Fired: b.fired}
	return r.line(io.MultiReader(bytes.NewReader(b.rows), bytes.NewReader(b.samples), bytes.NewReader(b.traces)))
}

// An extent is the first blocks of a bundle, and where they end in its growing files.
type extent struct {
	blocks, runs                   int
	rowBytes, sampleBytes, logSize int64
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
	samples := io.MultiReader()
	if b.format >= sampledFormat {
		file, err := os.Open(b.path(samplesFile))
		if err != nil {
			return extent{}, unreadable(samplesFile, err)
		}
		defer file.Close() //nolint:errcheck // It was only read.
		if got, _ := io.ReadAll(io.LimitReader(file, int64(len(samplesHeader)))); string(got) != samplesHeader {
			return extent{}, damaged(samplesFile, "does not start with the columns %s", strings.TrimSpace(samplesHeader))
		}
		samples, intact.sampleBytes = file, int64(len(samplesHeader))
	}
	for span := range b.Shard.spans(b.Study, 0) {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		if intact.rowBytes == 0 {
			return intact, damaged(runsFile, "does not start with the columns %s", strings.TrimSpace(want))
		}
		r, damage := b.checkBlock(span, line, rows, samples)
		if damage != nil {
			return intact, damage
		}
		intact = extent{intact.blocks + 1, intact.runs + span.Len(), intact.rowBytes + r.RowBytes, intact.sampleBytes + r.SampleBytes, intact.logSize + int64(len(line))}
	}
	return intact, nil
}

// checkBlock reads a block's rows and traces, and holds them against its line of the log.
func (b *Bundle) checkBlock(span Span, line []byte, rows, samples io.Reader) (r record, damage *Damage) {
	if json.Unmarshal(line, &r) != nil || r.Block != span.block() {
		return r, damaged(blocksFile, "has %.80q where the record of block %d belongs", line, span.block())
	}
	content, file := io.MultiReader(io.LimitReader(rows, r.RowBytes), io.LimitReader(samples, r.SampleBytes)), tracesFile(r.Block)
	if traces, err := os.Open(b.path(file)); err == nil {
		defer traces.Close() //nolint:errcheck // It was only read.
		if info, err := traces.Stat(); err != nil || info.Size() == 0 {
			return r, damaged(file, "is empty")
		}
		content = io.MultiReader(content, traces)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return r, unreadable(file, err)
	}
	if want, err := r.line(content); err != nil || !bytes.Equal(line, want) {
		return r, damaged(blocksFile, "the rows or traces of block %d, from run %s, do not have the checksum with which they were made", r.Block, b.Study.Run(span.First).ID)
	}
	return r, nil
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
	sizes := []entry{{Path: runsFile, Size: intact.rowBytes}, {Path: blocksFile, Size: intact.logSize}}
	if b.format >= sampledFormat {
		sizes = append(sizes, entry{Path: samplesFile, Size: intact.sampleBytes})
	}
	for _, want := range sizes {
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
