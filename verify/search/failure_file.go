package search

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/internal/atomicfile"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// format is the version of the failure file.
const format = 1

const maxFileBytes = 4 << 20

// errFormat is the error of a failure file of another version.
var errFormat = errors.New("another version of the failure format")

// A document is the YAML form of a Failure.
type document struct {
	Format       decimal                     `yaml:"format"`
	Violates     word                        `yaml:"violates"`
	Detail       string                      `yaml:"detail,omitempty"`
	Scenario     word                        `yaml:"scenario"`
	Controller   string                      `yaml:"controller"`
	Policy       string                      `yaml:"policy,omitempty"`
	Demand       word                        `yaml:"demand,omitempty"`
	Case         word                        `yaml:"case,omitempty"`
	Break        word                        `yaml:"break,omitempty"`
	FixedFixture bool                        `yaml:"fixed_fixture,omitempty"`
	Seed         decimal                     `yaml:"seed"`
	Params       map[world.ParamName]decimal `yaml:"params,omitempty,flow"`
	Choices      map[string]stream           `yaml:"choices,omitempty"`
	Faults       []rule                      `yaml:"faults"`
	Moves        []move                      `yaml:"moves,omitempty"`
}

// Marshal returns the failure as a file holds it.
func (f *Failure) Marshal() []byte {
	d := document{
		Format: format, Violates: word(f.Violates), Detail: f.Detail, Scenario: word(f.Scenario), Controller: f.Controller,
		Policy: f.Policy, Demand: word(f.Demand), Case: word(f.Case), Break: word(f.Break), Seed: decimal(f.Seed),
		Params: map[world.ParamName]decimal{}, Choices: map[string]stream{}, Faults: []rule{}, FixedFixture: f.FixedFixture,
	}
	for name, value := range f.Params {
		d.Params[name] = decimal(value)
	}
	for name, choices := range f.Choices {
		d.Choices[name] = choices
	}
	for _, r := range f.Faults {
		d.Faults = append(d.Faults, rule(r))
	}
	for _, m := range f.Moves {
		d.Moves = append(d.Moves, move(m))
	}
	text, err := yaml.Dump(&d, yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		panic(fmt.Sprintf("search: a failure has no YAML form: %v", err))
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

// ReadFailure reads a failure file. Its errors name the file and the line.
func ReadFailure(path string) (*Failure, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for a failure file", path, maxFileBytes>>20)
	}
	f, err := parseFailure(text)
	if located, ok := locate(err); ok {
		return nil, fmt.Errorf("%s:%d: %s", path, located.line, located.cause)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func parseFailure(data []byte) (*Failure, error) {
	text, err := study.PlainText(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("not a failure file: it is empty")
	}
	// The version comes first, since another one may have keys that this one lacks.
	var head struct {
		Format *decimal `yaml:"format"`
	}
	if err := yaml.Load(text, &head); err != nil {
		return nil, err
	}
	if head.Format == nil {
		return nil, errors.New(`not a failure file: it has no "format"; ` + "`morphsim check` writes them")
	}
	if *head.Format != format {
		return nil, fmt.Errorf("%w: the file is of version %d, and this build reads %d", errFormat, *head.Format, format)
	}
	var d document
	if err := yaml.Load(text, &d, yaml.WithKnownFields()); err != nil {
		return nil, err
	}
	if d.Violates == "" || d.Scenario == "" || d.Controller == "" {
		return nil, errors.New(`a failure needs "violates", "scenario" and "controller"`)
	}
	if d.Seed != decimal(uint32(d.Seed)) {
		return nil, fmt.Errorf("the seed %d is not from 0 to 4294967295", d.Seed)
	}
	f := &Failure{
		Violates: verdict.Invariant(d.Violates), Detail: d.Detail, Scenario: string(d.Scenario), Controller: d.Controller,
		Policy: d.Policy, Demand: string(d.Demand), Case: string(d.Case), Break: world.Assumption(d.Break), Seed: uint32(d.Seed),
		Params: world.Params{}, Choices: sim.Choices{}, FixedFixture: d.FixedFixture,
	}
	for name, value := range d.Params {
		f.Params[name] = int64(value)
	}
	for name, choices := range d.Choices {
		f.Choices[name] = choices
	}
	for _, r := range d.Faults {
		f.Faults = append(f.Faults, faults.Rule(r))
	}
	for _, m := range d.Moves {
		f.Moves = append(f.Moves, sim.Move(m))
	}
	return f, nil
}
