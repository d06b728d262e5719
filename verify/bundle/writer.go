package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/morphsim/morphsim/scenarios/study"
)

// A Target says what bundle a folder is to hold.
type Target struct {
	Study *study.Study
	Shard Shard
	Maker Maker
	Force bool // replace the bundle that is there, rather than resume or refuse it
}

// A Writer holds a folder's lock and appends blocks in order. A block's traces
// reach the disk before its rows, so every whole block of rows is a point to resume from.
type Writer struct {
	bundle   Bundle
	lock     *flock.Flock
	rows     *os.File // nil if the bundle was already finished
	blocks   int
	runs     int
	resumed  int
	finished bool
}

// Create starts a bundle, or resumes one of the same study, shard and maker.
// The caller closes the writer, whether or not it has called Finish.
func Create(dir string, target Target) (*Writer, error) {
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
		Dir: dir, Study: target.Study, Shard: target.Shard, Metrics: target.Study.Metrics,
		Provenance: Provenance{Tool: toolName, Format: formatVersion, Maker: target.Maker, Shard: target.Shard},
	}}
	if err := w.prepare(target); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) prepare(target Target) error {
	b := &w.bundle
	ours, err := isOurs(b.Dir)
	if err != nil {
		return err
	}
	if !ours || target.Force || !exists(b.path(runsFile)) && !exists(b.path(manifestFile)) {
		return w.start()
	}
	earlier, _ := readProvenance(b.Dir) // without it the build is unknown, which is a difference
	if changes := changesSince(b.Dir, earlier, target); len(changes) > 0 {
		return refuse("%s holds another bundle. What changed:\n  %s\nChoose another folder, or replace it with --force", b.Dir, strings.Join(changes, "\n  "))
	}
	b.Provenance = earlier
	if exists(b.path(manifestFile)) {
		return w.adopt()
	}
	return w.resume()
}

func changesSince(dir string, earlier Provenance, target Target) []string {
	changes := earlier.Differences(target.Maker)
	if earlier.Shard != target.Shard {
		changes = append(changes, fmt.Sprintf("shard: %s -> %s", earlier.Shard, target.Shard))
	}
	if text, err := os.ReadFile(filepath.Join(dir, studyFile)); err == nil && bytes.Equal(text, target.Study.YAML()) {
		return changes
	}
	if before, err := readStudy(dir, target.Study.Metrics); err == nil {
		if differences := before.Differences(target.Study); len(differences) > 0 {
			return append(changes, differences...)
		}
	}
	return append(changes, studyFile+" is not that of this study")
}

func (w *Writer) start() error {
	b := &w.bundle
	if err := clearResults(b.Dir); err != nil {
		return err
	}
	if err := w.beginExecution(); err != nil {
		return err
	}
	if err := writeAtomically(b.Dir, studyFile, b.Study.YAML()); err != nil {
		return err
	}
	return w.openRows(0)
}

// adopt accepts a bundle that is already finished.
func (w *Writer) adopt() error {
	b, err := Open(w.bundle.Dir)
	if err == nil {
		err = b.CheckFiles()
	}
	if err != nil {
		return refuse("%v; replace it with --force", err)
	}
	w.runs, w.resumed, w.finished = b.Runs(), b.Runs(), true
	for range b.Shard.spans(b.Study, 0) {
		w.blocks++
	}
	return nil
}

func (w *Writer) resume() error {
	end := w.skipWholeBlocks()
	w.resumed = w.runs
	if err := w.beginExecution(); err != nil {
		return err
	}
	return w.openRows(end)
}

// skipWholeBlocks counts the blocks that are entirely on disk, and returns where their rows end.
func (w *Writer) skipWholeBlocks() (end int64) {
	b := &w.bundle
	c, err := b.Cursor()
	if err != nil {
		return 0
	}
	defer c.Close()
	for span := range b.Shard.spans(b.Study, 0) {
		rows, err := c.span(span)
		if err != nil || !c.atLineEnd() || keepsAny(b.Study, rows) && !exists(b.path(tracesFile(span.block()))) {
			break
		}
		end = c.offset()
		w.blocks++
		w.runs += span.Len()
	}
	return end
}

// atLineEnd tells a whole row from one that was cut within its last field.
func (c *Cursor) atLineEnd() bool {
	var last [1]byte
	_, err := c.file.ReadAt(last[:], c.offset()-1)
	return err == nil && last[0] == '\n'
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

// openRows cuts runs.csv at an offset, and gives it a header if nothing is left.
func (w *Writer) openRows(end int64) (err error) {
	if w.rows, err = os.OpenFile(w.bundle.path(runsFile), os.O_CREATE|os.O_WRONLY, 0o666); err != nil {
		return err
	}
	if err := w.rows.Truncate(end); err != nil {
		return err
	}
	if _, err := w.rows.Seek(end, 0); err != nil || end > 0 {
		return err
	}
	_, err = w.rows.WriteString(strings.Join(header(w.bundle.Study), ",") + "\n")
	return err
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
	if _, err := w.rows.Write(block.rows); err != nil {
		return err
	}
	w.blocks++
	w.runs += block.span.Len()
	return nil
}

// Finish writes the manifest, once every pending block has been appended.
func (w *Writer) Finish() (*Bundle, error) {
	b := &w.bundle
	if w.finished {
		return Open(b.Dir)
	}
	if w.runs != b.Runs() {
		return nil, fmt.Errorf("%s holds %d of %d runs", b.Dir, w.runs, b.Runs())
	}
	if err := errors.Join(w.rows.Sync(), w.endExecution()); err != nil {
		return nil, err
	}
	files, err := resultFiles(b.Dir)
	if err != nil {
		return nil, err
	}
	b.files = make([]entry, len(files))
	for i, file := range files {
		if b.files[i], err = measure(b.Dir, file); err != nil {
			return nil, err
		}
	}
	if err := writeJSON(b.Dir, manifestFile, manifest{Tool: toolName, Format: formatVersion, Shard: b.Shard, Metrics: b.Metrics, Files: b.files}); err != nil {
		return nil, err
	}
	w.finished = true
	return b, nil
}

// Close releases the folder. An unfinished bundle can be resumed.
func (w *Writer) Close() (err error) {
	if w.rows != nil {
		if !w.finished {
			_ = w.endExecution() // on a full disk this fails too, and costs only a timing
		}
		err = w.rows.Close()
	}
	return errors.Join(err, unlockFolder(w.lock))
}
