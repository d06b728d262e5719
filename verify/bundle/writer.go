package bundle

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Target says what bundle a folder is to hold.
type Target struct {
	Study *study.Study
	Shard Shard
	Maker Maker
	Force bool // replace the bundle that is there, rather than resume or refuse it
}

// A Writer holds a folder's lock and appends blocks in order. A block's record
// is written after its traces and rows, so every whole record is a point to resume from.
type Writer struct {
	bundle    Bundle
	lock      *flock.Flock
	rows, log *os.File // nil if the bundle was already finished
	samples   *os.File // nil too if the study has none
	discarded *Damage
	blocks    int
	runs      int
	resumed   int
	finished  bool
}

// Create starts a bundle, or resumes one of the same study, shard and maker.
// The caller closes the writer, whether or not it has called Finish.
func Create(dir string, target Target) (*Writer, error) {
	return create(dir, target, formatOf(target.Study), verdict.Rules)
}

func create(dir string, target Target, format, rules int) (*Writer, error) {
	if dir == "" {
		return nil, refuse("the name of the bundle's folder is empty")
	}
	// Looking before locking keeps even the lock file out of somebody else's folder.
	if _, err := isOurs(dir); err != nil {
		return nil, err
	}
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{lock: lock, bundle: Bundle{
		Dir: dir, Study: target.Study, Shard: target.Shard, Metrics: target.Study.Metrics, Rules: rules, format: format,
		Provenance: Provenance{Tool: toolName, Format: format, Maker: target.Maker, Shard: target.Shard},
	}}
	if err := w.prepare(target); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) beginExecution() error {
	p := &w.bundle.Provenance
	p.Executions = append(p.Executions, newExecution())
	return writeJSON(w.bundle.Dir, provenanceFile, p)
}

func (w *Writer) endExecution() error {
	p := &w.bundle.Provenance
	execution := &p.Executions[len(p.Executions)-1]
	execution.Seconds, execution.Runs = time.Since(execution.Started).Round(time.Millisecond).Seconds(), w.runs-w.resumed
	return writeJSON(w.bundle.Dir, provenanceFile, p)
}

// Runs returns how many runs the folder holds so far.
func (w *Writer) Runs() int { return w.runs }

// Pending yields the blocks that were still to be written when it was called.
func (w *Writer) Pending() iter.Seq[Span] { return w.bundle.Shard.spans(w.bundle.Study, w.blocks) }

// Append writes the next pending block.
func (w *Writer) Append(block Block) error {
	if len(block.traces) > 0 {
		if err := os.MkdirAll(w.bundle.path(tracesFolder), 0o777); err != nil {
			return err
		}
		if err := writeAtomically(w.bundle.Dir, tracesFile(block.span.block()), block.traces); err != nil {
			return err
		}
	}
	return w.appendRows(block)
}

// appendRows writes all of a block but its traces.
func (w *Writer) appendRows(block Block) error {
	if _, err := w.rows.Write(block.rows); err != nil {
		return err
	}
	if len(block.samples) > 0 {
		if _, err := w.samples.Write(block.samples); err != nil {
			return err
		}
	}
	line, err := block.logLine()
	if err == nil {
		_, err = w.log.Write(line)
	}
	if err != nil {
		return err
	}
	w.blocks++
	w.runs += block.span.Len()
	return nil
}

// Finish writes the manifest, once every pending block has been appended. It
// first checks that nothing has changed on disk, which the manifest would vouch for.
func (w *Writer) Finish() (*Bundle, error) {
	b := &w.bundle
	if w.finished {
		return OpenWith(b.Dir, catalogueOf(b.Study))
	}
	if w.runs != b.Runs() {
		return nil, fmt.Errorf("%s holds %d of %d runs", b.Dir, w.runs, b.Runs())
	}
	if err := errors.Join(w.sync(), w.endExecution()); err != nil {
		return nil, err
	}
	err := b.measureFiles()
	if err != nil {
		return nil, err
	}
	if damage := b.changedOnDisk(); damage != nil {
		return nil, fmt.Errorf("%s was changed while it was being written: %w", b.Dir, damage)
	}
	m := manifest{Tool: toolName, Format: b.format, Rules: b.Rules, Shard: b.Shard, Metrics: b.Metrics, Files: b.files}
	if m.Scenario, err = outlineOf(b.Study); err != nil {
		return nil, err
	}
	if b.format == firstFormat {
		m.Rules = 0
		err, w.log = errors.Join(w.log.Close(), remove(b.path(blocksFile))), nil
		if err != nil {
			return nil, err
		}
	}
	if err := writeJSON(b.Dir, manifestFile, m); err != nil {
		return nil, err
	}
	w.finished = true
	return b, nil
}

// measureFiles lists the folder's results as a manifest does.
func (b *Bundle) measureFiles() error {
	files, err := resultFiles(b.Dir, b.format)
	b.files = make([]entry, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		b.files[i], err = measure(b.Dir, files[i])
	}
	return err
}

func (b *Bundle) changedOnDisk() *Damage {
	if !holdsStudy(b.Dir, b.Study) {
		return damaged(studyFile, "is not that of this study")
	}
	for _, e := range b.files {
		if !b.mayHold(e.Path) {
			return damaged(e.Path, "is an extra file")
		}
	}
	return b.checkBlocks()
}

// Close releases the folder. An unfinished bundle can be resumed.
func (w *Writer) Close() error {
	if w.rows != nil && !w.finished {
		_ = w.endExecution() // on a full disk this fails too, and costs only a timing
	}
	return errors.Join(w.closeFiles(), unlockFolder(w.lock))
}

func (w *Writer) sync() error       { return w.eachFile((*os.File).Sync) }
func (w *Writer) closeFiles() error { return w.eachFile((*os.File).Close) }

func (w *Writer) eachFile(do func(*os.File) error) (err error) {
	for _, file := range []*os.File{w.rows, w.samples, w.log} {
		if file != nil {
			err = errors.Join(err, do(file))
		}
	}
	return err
}
