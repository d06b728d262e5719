package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// bugsDir holds one file for each mutant. Like every path here, it starts at the module's root.
const bugsDir = "verify/mutants/bugs"

// A mutant is one plausible bug, as edits to the source.
type mutant struct {
	Name string `yaml:"-"`
	// Bug says in a sentence what the mutated code does wrong.
	Bug      string `yaml:"bug"`
	Scenario string `yaml:"scenario"`
	// Runs is the longest search that it may take to catch it. 0 is defaultRuns.
	Runs int `yaml:"runs"`
	// Quick puts it among the handful that every change is tried against.
	Quick bool   `yaml:"quick"`
	Edits []edit `yaml:"edits"`
}

// An edit replaces the one place in a file that reads as Find, whatever its spacing.
type edit struct {
	File    string `yaml:"file"`
	Find    string `yaml:"find"`
	Replace string `yaml:"replace"`
}

// load reads the mutants whose names match a pattern of path.Match.
func load(pattern string) ([]mutant, error) {
	files, err := filepath.Glob(path.Join(bugsDir, pattern+".yaml"))
	if err != nil || len(files) == 0 {
		return nil, errors.Join(err, fmt.Errorf("no file in %s is named %s.yaml", bugsDir, pattern))
	}
	mutants := make([]mutant, len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		m := &mutants[i]
		if err := yaml.Load(text, m, yaml.WithKnownFields()); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if m.Bug == "" || m.Scenario == "" || len(m.Edits) == 0 {
			return nil, fmt.Errorf(`%s: a mutant needs "bug", "scenario" and "edits"`, file)
		}
		m.Name = strings.TrimSuffix(filepath.Base(file), ".yaml")
	}
	return mutants, nil
}

// sources returns the mutated text of each file that the mutant changes.
func (m *mutant) sources() (map[string]string, error) {
	sources := map[string]string{}
	for _, e := range m.Edits {
		source, edited := sources[e.File]
		if !edited {
			text, err := os.ReadFile(e.File)
			if err != nil {
				return nil, err
			}
			source = string(text)
		}
		source, err := e.apply(source)
		if err != nil {
			return nil, err
		}
		sources[e.File] = source
	}
	return sources, nil
}

func (e *edit) apply(source string) (string, error) {
	words := strings.Fields(regexp.QuoteMeta(e.Find))
	places := regexp.MustCompile(strings.Join(words, `\s+`)).FindAllStringIndex(source, -1)
	if len(places) != 1 {
		return "", fmt.Errorf("%s has %d places, not one, that read %q", e.File, len(places), strings.TrimSpace(e.Find))
	}
	return source[:places[0][0]] + strings.TrimSpace(e.Replace) + source[places[0][1]:], nil
}
