// Package bundle writes, reads, merges and compares the folders that hold a
// study's results. It touches only the folders that it is given, simulates
// nothing and starts no program.
//
// Every file but provenance.json is a function of the study and the source.
// Runs are grouped in fixed blocks, the unit of compressing, sharding and
// resuming, and manifest.json is written last: a folder without it is unfinished.
package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
)

const (
	firstFormat   = 1 // it has no blocks.jsonl, and was judged by rules 1
	plainFormat   = 2
	sampledFormat = 3 // it also has samples.csv

	studyFile      = "study.yaml"
	runsFile       = "runs.csv"
	samplesFile    = "samples.csv"
	blocksFile     = "blocks.jsonl"
	manifestFile   = "manifest.json"
	provenanceFile = "provenance.json"
	tracesFolder   = "traces"
)

// formatOf is the oldest format that can hold a study's results.
func formatOf(s *study.Study) int {
	if len(s.Sampled()) > 0 {
		return sampledFormat
	}
	return plainFormat
}

// A Refusal says that a folder cannot be used as asked. Nothing was written.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// Damage is a way in which a file of a bundle is not what the bundle says it is.
type Damage struct {
	File  string // relative to the bundle, with slashes
	Cause string
}

func (d *Damage) Error() string { return d.File + ": " + d.Cause }

func damaged(file, format string, args ...any) *Damage {
	return &Damage{File: file, Cause: fmt.Sprintf(format, args...)}
}

// unreadable describes a failure to read a file without repeating its path.
func unreadable(file string, err error) *Damage {
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(file, "is missing")
	}
	return damaged(file, "cannot be read: %v", err)
}

// A Bundle is a finished folder of results, or one finished shard of them.
type Bundle struct {
	Dir        string
	Study      *study.Study
	Shard      Shard
	Metrics    []study.Metric // as recorded, which may not be those of this build
	Provenance Provenance     // zero if the file is missing
	Rules      int            // the version of the rules that judged it, as verdict.Rules counts them

	format int
	files  []entry
}

// Open reads a bundle's manifest, study and provenance. It does not compare
// the files with the manifest; CheckFiles does.
func Open(dir string) (*Bundle, error) { return OpenWith(dir, scenarios.Catalogue{}) }

// OpenWith is Open for a program that has scenarios of its own. The bundle of a scenario
// that it lacks opens too, though none of its runs can be made or judged.
func OpenWith(dir string, catalogue scenarios.Catalogue) (*Bundle, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Dir: dir, Shard: m.Shard, Metrics: m.Metrics, Rules: m.rules(), format: m.Format, files: m.Files}
	if m.Scenario == nil {
		catalogue = scenarios.Catalogue{}
	} else if !catalogue.Adds(m.Scenario.Name) {
		described, err := m.Scenario.scenario()
		if err != nil {
			return nil, unreadable(manifestFile, err)
		}
		catalogue.Scenarios = []*world.Scenario{described}
	}
	if b.Study, err = readStudy(dir, catalogue, m.Metrics); err != nil {
		return nil, err
	}
	if (formatOf(b.Study) >= sampledFormat) != (b.format >= sampledFormat) || !slices.Equal(b.Study.Metrics, b.Metrics) {
		return nil, damaged(studyFile, "does not have the metrics of the manifest")
	}
	if b.Provenance, err = readProvenance(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(provenanceFile, err)
	}
	return b, nil
}

func readStudy(dir string, catalogue scenarios.Catalogue, metrics []study.Metric) (*study.Study, error) {
	s, err := study.Catalogue{Scenarios: catalogue.All()}.LoadRecorded(filepath.Join(dir, studyFile), metrics)
	if err != nil {
		return nil, unreadable(studyFile, err)
	}
	return s, nil
}

// Runs returns how many runs the bundle holds.
func (b *Bundle) Runs() int { return b.Shard.Runs(b.Study) }

func (b *Bundle) path(file string) string { return filepath.Join(b.Dir, filepath.FromSlash(file)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
