package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
)

// draftFolder holds a revision until it is whole.
const draftFolder = ".morphsim.draft"

// Revise gives a finished bundle a study that differs from its own only in the
// description, metrics, claims, tables and figures. Traces and verdicts stay as they
// are. A new metric of events reads each stored trace, and asks remake for any other.
// If it fails before every run is measured, the bundle is as it was.
func (b *Bundle) Revise(ctx context.Context, s *study.Study, remake func(study.Run) (trace.Trace, error)) (revised *Bundle, err error) {
	lock, err := lockFolder(b.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.path(draftFolder)), unlockFolder(lock)) }()
	if err := b.checkRevision(s); err != nil {
		return nil, err
	}
	if holdsStudy(b.Dir, s) {
		return b, nil
	}
	revised = new(*b)
	revised.Study, revised.Metrics = s, s.Metrics
	var replaced []string
	if len(b.Study.MetricDifferences(s)) > 0 {
		revised.format = formatOf(s)
		if replaced, err = b.draft(ctx, revised, remake); err != nil {
			return nil, err
		}
	}
	if err := b.replaceWith(revised, replaced); err != nil {
		return nil, err
	}
	return revised, nil
}

func (b *Bundle) checkRevision(s *study.Study) error {
	differences := b.Study.RunDifferences(s)
	if !slices.Equal(judgedMetrics(b.Study), judgedMetrics(s)) {
		differences = append(differences, "the scenario's metrics")
	}
	switch err := b.CheckFiles(); {
	case b.format < sampledFormat && formatOf(s) >= sampledFormat && exists(b.path(samplesFile)):
		return foreignFile(b.Dir, samplesFile)
	case err != nil:
		return refuse("%v", err)
	case len(differences) > 0:
		return refuse("%s holds other runs than the study describes. What changed:\n  %s", b.Dir, strings.Join(differences, "\n  "))
	case b.format == firstFormat && len(b.Study.MetricDifferences(s)) > 0:
		return refuse("%s has bundle format %d, to which no metric can be added; run the study again", b.Dir, firstFormat)
	}
	return nil
}

// draft writes the revised rows, samples and checksums to the draft folder, and lists those files.
func (b *Bundle) draft(ctx context.Context, revised *Bundle, remake func(study.Run) (trace.Trace, error)) (files []string, err error) {
	w := &Writer{bundle: *revised}
	w.bundle.Dir = b.path(draftFolder)
	if err := os.MkdirAll(w.bundle.Dir, 0o777); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.closeFiles()) }()
	packer, err := NewPacker(revised.Study)
	if err := cmp.Or(err, w.keep(extent{})); err != nil {
		return nil, err
	}
	nextFired, stop := iter.Pull2(b.Fired())
	defer stop()
	for rows, err := range b.SampledBlocks() {
		fired, firedErr, _ := nextFired()
		if err := cmp.Or(err, firedErr, ctx.Err()); err != nil {
			return nil, err
		}
		if err := b.remeasure(rows, revised.Study, remake); err != nil {
			return nil, err
		}
		block, err := b.repack(rows, fired, packer)
		if err != nil {
			return nil, err
		}
		if err := w.appendRows(block); err != nil {
			return nil, err
		}
	}
	if revised.format >= sampledFormat {
		files = append(files, samplesFile)
	}
	return append(files, runsFile, blocksFile), w.sync()
}

func (b *Bundle) remeasure(rows []Row, s *study.Study, remake func(study.Run) (trace.Trace, error)) error {
	i := 0
	for stored, err := range b.Traces(rows) {
		if err != nil {
			return err
		}
		rows[i].Values, rows[i].Samples, err = s.Remeasure(b.Study, stored.Run, stored.Values, stored.Samples, func() (trace.Trace, error) {
			if stored.Trace != nil {
				return stored.Decode()
			}
			events, err := remake(stored.Run)
			if err == nil && events.Digest().String() != stored.Digest {
				err = errors.New("its trace is not stored, and this build makes it differently")
			}
			return events, err
		})
		if err != nil {
			return fmt.Errorf("run %s: %w", stored.ID, err)
		}
		i++
	}
	return nil
}

// replaceWith removes the manifest first and moves the checksums last, so that
// a kill midway leaves an unfinished bundle in which no stale row is vouched for.
func (b *Bundle) replaceWith(revised *Bundle, files []string) error {
	m, err := readManifest(b.Dir)
	if err := cmp.Or(err, ClearReport(b.Dir)); err != nil {
		return err
	}
	stale := []string{manifestFile}
	if len(files) > 0 {
		stale = append(stale, blocksFile)
		if b.format >= sampledFormat {
			stale = append(stale, samplesFile)
		}
	}
	for _, file := range stale {
		if err := remove(b.path(file)); err != nil {
			return err
		}
	}
	if err := writeAtomically(b.Dir, studyFile, revised.Study.YAML()); err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Rename(filepath.Join(b.path(draftFolder), file), b.path(file)); err != nil {
			return err
		}
	}
	if revised.format != b.format && revised.Provenance.Tool != "" {
		revised.Provenance.Format = revised.format
		if err := writeJSON(b.Dir, provenanceFile, revised.Provenance); err != nil {
			return err
		}
	}
	if err := revised.measureFiles(); err != nil {
		return err
	}
	m.Format, m.Metrics, m.Files = revised.format, revised.Metrics, revised.files
	return writeJSON(b.Dir, manifestFile, m)
}
