package search

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/internal/atomicfile"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// format is the version of the failure file.
const format = 1

// A document is the YAML form of a Failure, for writing.
type document struct {
	Format       int                   `yaml:"format"`
	Violates     verdict.Invariant     `yaml:"violates"`
	Detail       string                `yaml:"detail,omitempty"`
	Program      string                `yaml:"program,omitempty"`
	Scenario     string                `yaml:"scenario"`
	Controller   string                `yaml:"controller"`
	Policy       string                `yaml:"policy,omitempty"`
	Demand       string                `yaml:"demand,omitempty"`
	Case         string                `yaml:"case,omitempty"`
	Break        world.Assumption      `yaml:"break,omitempty"`
	Waive        []verdict.Invariant   `yaml:"waive,omitempty,flow"`
	FixedFixture bool                  `yaml:"fixed_fixture,omitempty"`
	Seed         uint32                `yaml:"seed"`
	Params       world.Params          `yaml:"params,omitempty,flow"`
	Choices      map[string]*yaml.Node `yaml:"choices,omitempty"`
	Faults       []*yaml.Node          `yaml:"faults"`
	Moves        []*yaml.Node          `yaml:"moves,omitempty"`
}

// oneLine returns the node of a list or a mapping, to be written on one line.
func oneLine[T []uint64 | sim.Move](value T) *yaml.Node {
	n := &yaml.Node{}
	_ = n.Encode(value) // numbers and strings always have a YAML form
	n.Style = yaml.FlowStyle
	return n
}

// Marshal returns the failure as a file holds it.
func (f *Failure) Marshal() []byte {
	d := document{
		Format: format, Violates: f.Violates, Detail: f.Detail, Program: f.Program, Scenario: f.Scenario, Controller: f.Controller,
		Policy: f.Policy, Demand: f.Demand, Case: f.Case, Break: f.Break, Waive: f.Waived, Seed: f.Seed,
		Params: f.Params, Choices: map[string]*yaml.Node{}, Faults: []*yaml.Node{}, FixedFixture: f.FixedFixture,
	}
	for name, choices := range f.Choices {
		d.Choices[name] = oneLine(choices)
	}
	for _, r := range f.Faults {
		written := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for _, field := range r.Fields() {
			written.Content = append(written.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: field.Key}, &yaml.Node{Kind: yaml.ScalarNode, Value: field.Value})
		}
		d.Faults = append(d.Faults, written)
	}
	for _, m := range f.Moves {
		d.Moves = append(d.Moves, oneLine(m))
	}
	text, err := yaml.Dump(&d, yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		panic(fmt.Sprintf("search: a failure has no YAML form: %v", err))
	}
	if f.DrawnFrom.Set {
		text = fmt.Appendf(text, "drawn_from: %d\n", f.DrawnFrom.Value)
	}
	if f.World != "" {
		text = fmt.Appendf(text, "world: %s\n", f.World)
	}
	return append([]byte("# A saved failure. `morphsim replay FILE` makes its run again.\n"), text...)
}

// save writes the failure into a folder, and returns the file's path. The name
// follows from the content, so no failure replaces a different one.
func (f *Failure) save(dir string) (string, error) {
	text := f.Marshal()
	sum := sha256.Sum256(text)
	path := filepath.Join(dir, filepath.Base(fmt.Sprintf("%s-%s-%x.yaml", f.Scenario, f.Violates, sum[:4])))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := atomicfile.Write(path, filepath.Join(dir, "."+rand.Text()), text); err != nil {
		return "", err
	}
	return path, nil
}
