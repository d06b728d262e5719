package bundle

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	tracesFileFormat = tracesFolder + "/%06d.jsonl.zst"
	// maxTraceBytes keeps a small file that unpacks to a huge one from filling memory.
	maxTraceBytes = 512 << 20
)

// ErrNoTrace says that a bundle does not store the trace that was asked for.
var ErrNoTrace = errors.New("the bundle does not store this run's trace")

// A heading is the line before each run's trace in a file of traces.
type heading struct {
	Run   string `json:"run"`
	Lines int    `json:"lines"`
}

func tracesFile(block int) string { return fmt.Sprintf(tracesFileFormat, block) }

func blockOfFile(file string) (block int, isTraces bool) {
	_, err := fmt.Sscanf(file, tracesFileFormat, &block)
	return block, err == nil && block >= 0 && file == tracesFile(block)
}

func keeps(s *study.Study, row Row) bool {
	return s.Traces == study.KeepAll || s.Traces == study.KeepFailed && row.Violations() > 0
}

// Stores reports whether the bundle holds the trace of a row.
func (b *Bundle) Stores(row Row) bool { return keeps(b.Study, row) }

func keepsAny(s *study.Study, rows []Row) bool {
	return slices.ContainsFunc(rows, func(row Row) bool { return keeps(s, row) })
}

// A Stored is a row with its trace as JSON Lines, which is nil if the study does not keep it.
type Stored struct {
	Row
	Trace []byte

	kinds trace.Kinds
}

// Traces pairs the rows of one block with their stored traces. It ends with an
// error unless the block's file holds exactly the traces that the study keeps.
func (b *Bundle) Traces(block []Row) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		name := tracesFile(block[0].Index / blockRuns)
		file := &traceReader{name: name, path: b.path(name)}
		defer file.close()
		for _, row := range block {
			stored := Stored{Row: row, kinds: b.Study.Scenario.Events}
			var err error
			if keeps(b.Study, row) {
				stored.Trace, err = file.next(row.ID)
			}
			if !yield(stored, err) || err != nil {
				return
			}
		}
		if err := file.end(); err != nil {
			yield(Stored{}, err)
		}
	}
}

// Trace returns a run's stored trace, after checking it against the row's digest.
func (b *Bundle) Trace(run study.Run) (trace.Trace, error) {
	c, err := b.Cursor()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if row, err := c.At(run.Index); err != nil {
		return nil, err
	} else if !keeps(b.Study, row) {
		return nil, ErrNoTrace
	}
	block, err := c.span(Span{run.Index - run.Index%blockRuns, run.Index + 1})
	if err != nil {
		return nil, err
	}
	for stored, err := range b.Traces(block) {
		if err != nil {
			return nil, err
		}
		if stored.Index == run.Index {
			return stored.Decode()
		}
	}
	return nil, ErrNoTrace
}

// Row returns one run's row.
func (b *Bundle) Row(run study.Run) (Row, error) {
	c, err := b.Cursor()
	if err != nil {
		return Row{}, err
	}
	defer c.Close()
	return c.At(run.Index)
}

func (s Stored) checkDigest() error {
	if digest := trace.DigestLines(s.Trace).String(); digest != s.Digest {
		return damaged(tracesFile(s.Index/blockRuns), "the trace of run %s has digest %s, and its row says %s", s.ID, digest, s.Digest)
	}
	return nil
}

// Decode reads the stored trace, provided that it has the row's digest.
func (s Stored) Decode() (trace.Trace, error) {
	if err := s.checkDigest(); err != nil {
		return nil, err
	}
	decoded, err := s.kinds.ParseLines(s.Trace)
	if err != nil {
		return nil, damaged(tracesFile(s.Index/blockRuns), "the trace of run %s cannot be read: %v", s.ID, err)
	}
	return decoded, nil
}

// A traceReader opens its file when the first trace is asked for.
type traceReader struct {
	name, path string
	file       *os.File
	decoder    *zstd.Decoder
	lines      *bufio.Scanner
}

func (r *traceReader) open() (err error) {
	if r.file, err = os.Open(r.path); err != nil {
		return err
	}
	if r.decoder, err = zstd.NewReader(r.file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err != nil {
		return err
	}
	r.lines = bufio.NewScanner(r.decoder)
	r.lines.Buffer(nil, maxTraceBytes)
	return nil
}

func (r *traceReader) close() {
	if r.decoder != nil {
		r.decoder.Close()
	}
	if r.file != nil {
		_ = r.file.Close() // it was only read
	}
}

func (r *traceReader) next(run string) ([]byte, error) {
	if r.file == nil {
		if err := r.open(); err != nil {
			return nil, damaged(r.name, "%s; it should hold the trace of run %s", unreadable(r.name, err).Cause, run)
		}
	}
	var h heading
	if !r.lines.Scan() {
		return nil, r.cutShort(run)
	}
	if json.Unmarshal(r.lines.Bytes(), &h) != nil || h.Run != run || h.Lines < 1 {
		return nil, damaged(r.name, "has %.200q where the trace of run %s should start", r.lines.Bytes(), run)
	}
	var text bytes.Buffer
	for range h.Lines {
		if !r.lines.Scan() {
			return nil, r.cutShort(run)
		}
		text.Write(r.lines.Bytes())
		text.WriteByte('\n')
		if text.Len() > maxTraceBytes {
			return nil, damaged(r.name, "the trace of run %s is larger than the limit of %d MiB", run, maxTraceBytes>>20)
		}
	}
	return text.Bytes(), nil
}

func (r *traceReader) cutShort(run string) error {
	cause := r.lines.Err()
	if cause == nil {
		cause = io.ErrUnexpectedEOF
	}
	return damaged(r.name, "cannot be read as far as the trace of run %s: %v", run, cause)
}

// end checks that nothing is left, which also has the decoder check its checksum.
func (r *traceReader) end() error {
	switch {
	case r.file == nil && exists(r.path):
		return damaged(r.name, "is an extra file: the study keeps no trace of its block")
	case r.file == nil:
		return nil
	case r.lines.Scan():
		return damaged(r.name, "goes on after its last trace with %.200q", r.lines.Bytes())
	case r.lines.Err() != nil:
		return unreadable(r.name, r.lines.Err())
	}
	return nil
}
