package tla

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed *.tla *.cfg tlc-results.json
var project embed.FS

const (
	recordsFile    = "tlc-results.json"
	recordsVersion = 1
)

// A Configuration is one of the project's own, with the verdict that it must get.
type Configuration struct {
	// Name is that of the .cfg file. Up to any hyphen, it is also the spec's.
	Name     string
	Files    Files
	Expected Verdict
	// Recorded is what TLC found in exactly these files, or nil if it was not run on them.
	Recorded *Recorded
}

// Recorded is a result of TLC that is kept with the files that it was made from.
type Recorded struct {
	Summary
	Checker string `json:"checker"`
	Digest  string `json:"digest"`
}

type records struct {
	Version int                 `json:"version"`
	Results map[string]Recorded `json:"results"`
}

// expectation is the comment by which a configuration says what it must violate.
var expectation = regexp.MustCompile(`(?m)^\\\* VIOLATES (\w+)`)

// Configurations returns the project's own, by name.
func Configurations() ([]Configuration, error) { return configurationsIn(project) }

// Supersession returns the spec of the paper's scope.
func Supersession() Source { return embedded("Supersession.tla") }

// Transition returns the spec of the protocol as it is built.
func Transition() Source { return embedded("Transition.tla") }

// Promotion returns the spec of a plan's gates.
func Promotion() Source { return embedded("Promotion.tla") }

// Settling returns the spec of one step among owners that keep only some promises.
func Settling() Source { return embedded("Settling.tla") }

func embedded(name string) Source {
	source, err := sourceIn(project, name)
	if err != nil {
		panic(err)
	}
	return source
}

func sourceIn(folder fs.FS, name string) (Source, error) {
	text, err := fs.ReadFile(folder, name)
	return Source{Name: name, Text: string(text)}, err
}

func configurationsIn(folder fs.FS) ([]Configuration, error) {
	recorded, err := recordsIn(folder)
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(folder, "*.cfg")
	if err != nil {
		return nil, err
	}
	library := FS(folder)
	configurations := make([]Configuration, len(names))
	for i, name := range names {
		c := &configurations[i]
		c.Name = strings.TrimSuffix(name, ".cfg")
		c.Files.Library = library
		spec, _, _ := strings.Cut(c.Name, "-")
		if c.Files.Spec, err = sourceIn(folder, spec+".tla"); err != nil {
			return nil, err
		}
		if c.Files.Config, err = sourceIn(folder, name); err != nil {
			return nil, err
		}
		if expected := expectation.FindStringSubmatch(c.Files.Config.Text); expected != nil {
			c.Expected = Verdict(expected[1])
		}
		if record := recorded.Results[c.Name]; record.Digest == c.Files.digest() {
			c.Recorded = &record
		}
	}
	return configurations, nil
}

func recordsIn(folder fs.FS) (records, error) {
	var recorded records
	text, err := fs.ReadFile(folder, recordsFile)
	if err == nil {
		err = json.Unmarshal(text, &recorded)
	}
	if err == nil && recorded.Version != recordsVersion {
		err = fmt.Errorf("%s has version %d, and this build reads version %d", recordsFile, recorded.Version, recordsVersion)
	}
	return recorded, err
}

// agrees reports whether a result has TLC's verdict and counts. TLC gives no
// counts when an initial state is at fault, so then only the verdict is compared.
func (r Recorded) agrees(found Summary) bool {
	return r.Summary == found || r.Summary == Summary{Violated: found.Violated} && found.Depth <= 1
}

// A CrossCheck says how a result stands to TLC's recorded one.
type CrossCheck string

// The outcomes of a cross-check. A stale record is no agreement.
const (
	Agrees          CrossCheck = "agrees"
	Differs         CrossCheck = "differs"
	NotCrossChecked CrossCheck = "not cross-checked"
)

// An Outcome sets a result beside what its configuration expects.
type Outcome struct {
	Name     string  `json:"name"`
	Expected Verdict `json:"expected"`
	Summary
	Checker     string     `json:"checker"`
	RecordedTLC CrossCheck `json:"recorded_tlc"`
	// OK is whether the verdict is the expected one, and no record of TLC differs.
	OK bool `json:"ok"`
}

// Judge holds a result against the expected verdict and the recorded one.
func (c Configuration) Judge(result Result) Outcome {
	crossCheck := NotCrossChecked
	if c.Recorded != nil {
		if crossCheck = Differs; c.Recorded.agrees(result.Summary) {
			crossCheck = Agrees
		}
	}
	return Outcome{
		Name: c.Name, Expected: c.Expected, Summary: result.Summary, Checker: result.Checker,
		RecordedTLC: crossCheck, OK: result.Violated == c.Expected && crossCheck != Differs,
	}
}
