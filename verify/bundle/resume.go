package bundle

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
)

// prepare starts, resumes or adopts the bundle, or else refuses the folder.
func (w *Writer) prepare(target Target) error {
	b := &w.bundle
	ours, err := isOurs(b.Dir)
	if err != nil {
		return err
	}
	finished := exists(b.path(manifestFile))
	if !ours || target.Force || !exists(b.path(runsFile)) && !finished {
		return w.start()
	}
	earlier, _ := readProvenance(b.Dir) // without it the build is unknown, which is a difference
	unvouched := earlier.Format == firstFormat && !finished
	if unvouched {
		earlier.Build = target.Maker.Build // nothing of that build's will be kept
	}
	if changes := changesSince(b.Dir, earlier, target, !finished); len(changes) > 0 {
		return refuse("%s holds another bundle. What changed:\n  %s\nChoose another folder, or replace it with --force", b.Dir, strings.Join(changes, "\n  "))
	}
	switch {
	case finished:
		return w.adopt()
	case unvouched:
		w.discarded = damaged(runsFile, "was begun in format %d, which has no checksums to vouch for its rows", firstFormat)
		return w.start()
	}
	b.Provenance = earlier
	if err := writeAtomically(b.Dir, studyFile, b.Study.YAML()); err != nil {
		return err
	}
	return w.resume()
}

// changesSince leaves out the claims, tables and figures if asked, since no row depends on them.
func changesSince(dir string, earlier Provenance, target Target, anyClaims bool) []string {
	changes := earlier.Differences(target.Maker)
	if earlier.Shard != target.Shard {
		changes = append(changes, fmt.Sprintf("shard: %s -> %s", earlier.Shard, target.Shard))
	}
	if holdsStudy(dir, target.Study) {
		return changes
	}
	if before, err := readStudy(dir, catalogueOf(target.Study), judgedMetrics(target.Study)); err == nil {
		differences := before.Differences(target.Study)
		if anyClaims {
			differences = append(before.RunDifferences(target.Study), before.MetricDifferences(target.Study)...)
		}
		if len(differences) > 0 || anyClaims {
			return append(changes, differences...)
		}
	}
	return append(changes, studyFile+" is not that of this study")
}

// judgedMetrics is a study's columns without those that it defines.
func judgedMetrics(s *study.Study) []study.Metric {
	last := len(s.Metrics) - 1
	return slices.Delete(slices.Clone(s.Metrics), last-len(s.OwnColumns()), last)
}

func catalogueOf(s *study.Study) scenarios.Catalogue {
	return scenarios.Catalogue{Scenarios: []*world.Scenario{s.Scenario}}
}

func holdsStudy(dir string, s *study.Study) bool {
	text, err := os.ReadFile(filepath.Join(dir, studyFile))
	return err == nil && bytes.Equal(text, s.YAML())
}

func (w *Writer) start() error {
	b := &w.bundle
	if err := clearResults(b.Dir, b.format); err != nil {
		return err
	}
	if err := w.beginExecution(); err != nil {
		return err
	}
	if err := writeAtomically(b.Dir, studyFile, b.Study.YAML()); err != nil {
		return err
	}
	return w.keep(extent{})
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
	var intact extent
	intact, w.discarded = w.bundle.intactBlocks()
	if err := w.beginExecution(); err != nil {
		return err
	}
	return w.keep(intact)
}

// keep removes all but the first blocks, and opens the files to go on from there.
func (w *Writer) keep(intact extent) (err error) {
	b := &w.bundle
	w.blocks, w.runs, w.resumed = intact.blocks, intact.runs, intact.runs
	if w.log, err = openAt(b.path(blocksFile), intact.logSize); err != nil {
		return err
	}
	files, err := resultFiles(b.Dir, b.format)
	if err != nil {
		return err
	}
	for _, file := range files {
		if block, isTraces := blockOfFile(file); isTraces && (!b.mayHold(file) || block/b.Shard.stride() >= intact.blocks) {
			if err := remove(b.path(file)); err != nil {
				return err
			}
		}
	}
	if b.format >= sampledFormat {
		if w.samples, err = openAt(b.path(samplesFile), intact.sampleBytes); err == nil && intact.sampleBytes == 0 {
			_, err = w.samples.WriteString(samplesHeader)
		}
		if err != nil {
			return err
		}
	}
	if w.rows, err = openAt(b.path(runsFile), intact.rowBytes); err != nil || intact.rowBytes > 0 {
		return err
	}
	_, err = w.rows.WriteString(headerLine(b))
	return err
}

// openAt cuts a file at an offset, to write on from there. The caller closes any file that it returns.
func openAt(path string, end int64) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o666)
	if err == nil {
		err = file.Truncate(end)
	}
	if err == nil {
		_, err = file.Seek(end, 0)
	}
	return file, err
}

// Discarded says why blocks that the folder held are being made again, if any are.
func (w *Writer) Discarded() *Damage { return w.discarded }
