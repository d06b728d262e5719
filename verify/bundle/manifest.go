package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
)

// toolName marks the manifest and the provenance as ours, so that another
// program's files of the same names are never taken for a bundle.
const toolName = "morphsim"

type manifest struct {
	Tool     string         `json:"tool"`
	Format   int            `json:"format"`
	Rules    int            `json:"rules,omitempty"` // absent from format 1
	Shard    Shard          `json:"shard,omitzero"`
	Metrics  []study.Metric `json:"metrics"`
	Scenario *outline       `json:"scenario,omitempty"`
	Files    []entry        `json:"files"`
}

func (m manifest) rules() int { return max(m.Rules, 1) }

type entry struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func readManifest(dir string) (m manifest, err error) {
	err = readJSON(filepath.Join(dir, manifestFile), &m)
	if err != nil || m.Tool != toolName {
		_, provenanceErr := readProvenance(dir)
		switch {
		case !exists(dir):
			return m, refuse("%s does not exist", dir)
		case provenanceErr != nil:
			return m, refuse("%s is not a bundle: it has no %s that morphsim wrote", dir, manifestFile)
		case errors.Is(err, fs.ErrNotExist):
			return m, damaged(manifestFile, "is missing, so the bundle is unfinished; the command that began it resumes it")
		case err != nil:
			return m, unreadable(manifestFile, err)
		}
		return m, damaged(manifestFile, "was not written by morphsim")
	}
	if m.Format < firstFormat || m.Format > sampledFormat {
		return m, refuse("%s has bundle format %d, and this build reads formats %d to %d", dir, m.Format, firstFormat, sampledFormat)
	}
	if m.Format == firstFormat && m.Rules != 0 || m.Format > firstFormat && m.Rules <= 1 {
		return m, damaged(manifestFile, "has rules %d, by which no bundle of format %d was judged", m.Rules, m.Format)
	}
	if len(m.Metrics) == 0 || m.Metrics[len(m.Metrics)-1] != (study.Metric{Name: ViolationsColumn}) {
		return m, damaged(manifestFile, "does not end its metrics with %s", ViolationsColumn)
	}
	return m, nil
}

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON[T any](dir, file string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeAtomically(dir, file, append(data, '\n'))
}

// resultFiles lists what a manifest covers, going by what is in the folder.
// Hidden files are left out: file managers, archivers and NFS leave them unasked.
func resultFiles(dir string, format int) ([]string, error) {
	files := []string{studyFile, runsFile}
	if format > firstFormat {
		files = append(files, blocksFile)
	}
	if format >= sampledFormat {
		files = append(files, samplesFile)
	}
	traces, err := os.ReadDir(filepath.Join(dir, tracesFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range traces {
		if !strings.HasPrefix(file.Name(), ".") {
			files = append(files, path.Join(tracesFolder, file.Name()))
		}
	}
	return files, nil
}

func measure(dir, file string) (entry, error) {
	size, sum, err := hashFile(filepath.Join(dir, filepath.FromSlash(file)))
	return entry{Path: file, Size: size, SHA256: sum}, err
}

func hashFile(path string) (size int64, sum string, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, "", err
	}
	hash := sha256.New()
	size, err = io.Copy(hash, f)
	return size, hex.EncodeToString(hash.Sum(nil)), errors.Join(err, f.Close())
}

// Damages compares the folder with the manifest, in both directions, and each
// block with its checksum. It also lists files of traces that belong to no block.
func (b *Bundle) Damages() []*Damage {
	files, err := resultFiles(b.Dir, b.format)
	if err != nil {
		return []*Damage{unreadable(tracesFolder, err)}
	}
	listed := map[string]entry{}
	for _, e := range b.files {
		listed[e.Path] = e
	}
	var damages []*Damage
	for _, file := range files {
		want, isListed := listed[file]
		delete(listed, file)
		if !b.mayHold(file) {
			damages = append(damages, damaged(file, "is an extra file, which holds the traces of no block of this bundle"))
		} else if !isListed {
			damages = append(damages, damaged(file, "is not in the manifest"))
		} else if got, err := measure(b.Dir, file); err != nil {
			damages = append(damages, unreadable(file, err))
		} else if got != want {
			damages = append(damages, damaged(file, "differs from the manifest: %d bytes with SHA-256 %.12s, not %d with %.12s", got.Size, got.SHA256, want.Size, want.SHA256))
		}
	}
	for _, e := range b.files {
		if _, absent := listed[e.Path]; absent {
			damages = append(damages, damaged(e.Path, "is in the manifest, but is missing"))
		}
	}
	if len(damages) == 0 && b.format > firstFormat {
		if damage := b.checkBlocks(); damage != nil {
			damages = append(damages, damage)
		}
	}
	return damages
}

func (b *Bundle) mayHold(file string) bool {
	block, isTraces := blockOfFile(file)
	if !isTraces {
		return file == studyFile || file == runsFile || file == blocksFile || file == samplesFile
	}
	first := block * blockRuns
	return b.Study.Traces != study.KeepNone && first < b.Study.Runs() && b.Shard.holds(first)
}

// CheckFiles returns the first of Damages, if there is one.
func (b *Bundle) CheckFiles() error {
	if damages := b.Damages(); len(damages) > 0 {
		return fmt.Errorf("%s is damaged: %w", b.Dir, damages[0])
	}
	return nil
}
