package bundle

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Provenance says when, where and by what a bundle was made. No result depends on it.
type Provenance struct {
	Tool   string `json:"tool"`
	Format int    `json:"format"`
	Maker
	Shard      Shard       `json:"shard,omitzero"`
	Executions []Execution `json:"executions"`
}

// A Maker is all the code that decides a run.
type Maker struct {
	Build    Build             `json:"build"`
	Programs map[string]string `json:"programs,omitempty"` // the version of each controller or policy from outside
	Skipped  []Skipping        `json:"skipped,omitempty"`
	// Inexact names the controllers that are ordinary code, whose runs may differ when they are made again.
	Inexact []string `json:"inexact,omitempty"`
}

// A Skipping lists the invariants that an outside controller's count of violations says nothing about.
type Skipping struct {
	Controller string              `json:"controller"`
	Invariants []verdict.Invariant `json:"invariants"`
}

func (s Skipping) String() string {
	names := make([]string, len(s.Invariants))
	for i, invariant := range s.Invariants {
		names[i] = string(invariant)
	}
	return fmt.Sprintf("Not judged for %s, which keeps no such record: %s.", s.Controller, strings.Join(names, ", "))
}

// Remarks says, a sentence each, what the verdicts on controllers from outside leave out.
func (m Maker) Remarks() (sentences []string) {
	for _, skipping := range m.Skipped {
		sentences = append(sentences, skipping.String())
	}
	for _, name := range m.Inexact {
		sentences = append(sentences, name+" is ordinary code, whose runs may not be made again exactly. They are verified from their stored traces.")
	}
	return sentences
}

func (m Maker) skippedFor(controller string) []verdict.Invariant {
	for _, s := range m.Skipped {
		if s.Controller == controller {
			return s.Invariants
		}
	}
	return nil
}

// A Build identifies a program by its source where it can, and otherwise by its bytes.
type Build struct {
	// Module and Sum are the path@version and go.sum checksum of a program that
	// was built from a downloaded module, as by go install. It has no Revision.
	Module     string `json:"module,omitempty"`
	Sum        string `json:"module_sum,omitempty"`
	Revision   string `json:"revision,omitempty"`
	Modified   bool   `json:"modified,omitempty"` // the source differed from Revision
	Go         string `json:"go"`
	Executable string `json:"executable_sha256"`
}

// An Execution is one process's work on a bundle. Resuming adds one.
type Execution struct {
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Runs     int       `json:"runs"` // 0, like Seconds, if the process was killed
	Host     string    `json:"host"`
	Platform string    `json:"platform"`
	Cores    int       `json:"cores"`
}

func newExecution() Execution {
	host, _ := os.Hostname() // a host without a name is no reason to stop
	return Execution{Started: time.Now(), Host: host, Platform: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.NumCPU()}
}

// ThisBuild identifies the running program.
func ThisBuild() (Build, error) { return thisBuild() }

var thisBuild = sync.OnceValues(func() (Build, error) {
	var build Build
	if info, ok := debug.ReadBuildInfo(); ok {
		build = sourceOf(info)
	}
	build.Go = runtime.Version()
	executable, err := os.Executable()
	if err == nil {
		_, build.Executable, err = hashFile(executable)
	}
	if err != nil {
		return build, fmt.Errorf("identifying this build: %w", err)
	}
	return build, nil
})

func sourceOf(info *debug.BuildInfo) (build Build) {
	// A build in a checkout has a version too, but only a downloaded module has a checksum.
	if info.Main.Sum != "" {
		build.Module, build.Sum = info.Main.Path+"@"+info.Main.Version, info.Main.Sum
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Revision = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	// Neither says anything of a dependency that is replaced, or is a folder of a workspace.
	build.Modified = build.Modified || slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Replace != nil || m.Version == "(devel)" })
	return build
}

func (b Build) committed() bool { return b.Revision != "" && !b.Modified }

func (b Build) downloaded() bool { return b.Sum != "" && !b.Modified }

// Same reports whether two builds are one executable, or come from one unmodified
// revision or one version of a module.
func (b Build) Same(other Build) bool {
	return b.Executable == other.Executable || b.downloadedAt(other) || other.downloadedAt(b) ||
		b.committed() && other.committed() && b.Revision == other.Revision ||
		b.downloaded() && other.downloaded() && b.Module == other.Module && b.Sum == other.Sum
}

// downloadedAt reports whether b has a pseudo-version, which ends in twelve digits of a checkout's revision.
func (b Build) downloadedAt(checkout Build) bool {
	return b.downloaded() && checkout.committed() && strings.HasSuffix(b.Module, fmt.Sprintf("-%.12s", checkout.Revision))
}

func (b Build) String() string {
	switch {
	case b.committed():
		return fmt.Sprintf("revision %.12s", b.Revision)
	case b.downloaded():
		return fmt.Sprintf("module %s (%.15s)", b.Module, b.Sum)
	case b.Executable == "":
		return "unknown"
	}
	return fmt.Sprintf("executable %.12s", b.Executable)
}

// Differences says, a line each, how other is not the same code as m.
func (m Maker) Differences(other Maker) []string {
	var lines []string
	if !m.Build.Same(other.Build) {
		lines = append(lines, fmt.Sprintf("build: %s -> %s", m.Build, other.Build))
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.Programs)), maps.Keys(other.Programs))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch before, after := m.Programs[name], other.Programs[name]; {
		case after == "":
			lines = append(lines, fmt.Sprintf("version of %s: %q -> not given", name, before))
		case before != after:
			lines = append(lines, fmt.Sprintf("version of %s: %q -> %q", name, before, after))
		case !slices.Equal(m.skippedFor(name), other.skippedFor(name)):
			lines = append(lines, fmt.Sprintf("invariants skipped for %s: %v -> %v", name, m.skippedFor(name), other.skippedFor(name)))
		}
	}
	return lines
}

func readProvenance(dir string) (Provenance, error) {
	var p Provenance
	if err := readJSON(filepath.Join(dir, provenanceFile), &p); err != nil {
		return Provenance{}, err
	}
	if p.Tool != toolName {
		return Provenance{}, errors.New("it was not written by morphsim")
	}
	return p, nil
}
