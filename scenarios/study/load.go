package study

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"syscall"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

//go:embed starter.yaml
var starter string

// weakerOwners holds its own world, and so comes with no scenario.
//
//go:embed weaker-owners.yaml
var weakerOwners string

// Starter returns a commented study file that runs as it is.
func Starter() string { return starter }

// Builtins returns the names of the built-in studies, sorted.
func Builtins() []string { return Catalogue{Scenarios: scenarios.All()}.Studies() }

// BuiltinText returns the file of a built-in study.
func BuiltinText(name string) (string, error) {
	return Catalogue{Scenarios: scenarios.All()}.Text(name)
}

// Studies returns the names of the studies that are built in or come with the scenarios, sorted.
func (c Catalogue) Studies() []string { return slices.Sorted(maps.Keys(c.texts())) }

// texts holds each study by its name. Of two scenarios that use one, the first has it.
func (c Catalogue) texts() map[string]string {
	texts := map[string]string{"weaker-owners": weakerOwners}
	for _, scenario := range slices.Backward(c.Scenarios) {
		maps.Copy(texts, scenario.Studies)
	}
	return texts
}

// Text returns the file of a study that comes with a scenario.
func (c Catalogue) Text(name string) (string, error) {
	names := c.Studies()
	if i := yamltree.IndexFolded(names, name); i >= 0 {
		return c.texts()[names[i]], nil
	}
	return "", fmt.Errorf("unknown built-in study %q; valid choices: %s", name, yamltree.ListChoices(names))
}

// Load reads the study of that name that comes with a scenario, or else the file at that path.
func Load(name string, catalogue Catalogue) (*Study, error) {
	if text, err := catalogue.Text(name); err == nil {
		return Parse(name, []byte(text), catalogue)
	}
	data, err := yamltree.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is neither a file nor a built-in study; valid choices: %s", name, yamltree.ListChoices(catalogue.Studies()))
	case errors.Is(err, syscall.EISDIR):
		return nil, fmt.Errorf("%s is a folder; name a study file, such as a bundle's study.yaml", name)
	case err != nil:
		return nil, err
	}
	return Parse(name, data, catalogue)
}

// LoadRecorded reads the study of a bundle with the metrics that the bundle
// recorded. It accepts any name for a controller or a policy.
func LoadRecorded(file string, metrics []Metric) (*Study, error) {
	return Catalogue{Scenarios: scenarios.All()}.LoadRecorded(file, metrics)
}

// LoadRecorded is the function of that name, for a study of one of the catalogue's scenarios.
func (c Catalogue) LoadRecorded(file string, metrics []Metric) (*Study, error) {
	data, err := yamltree.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data, Catalogue{Scenarios: c.Scenarios, Metrics: func(*world.Scenario) []Metric { return metrics }, recorded: true})
}
