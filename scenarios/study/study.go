// Package study reads study files: the axes of a grid of runs, the user's own
// demands, faults and params, and claims about the results. It numbers and names
// the runs, and evaluates the claims. It reads only the file that it is given and
// its world, and a study holds names, never programs.
package study

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/world"
)

// The columns that say which run a row is, other than params.
const (
	controllerColumn = "controller"
	policyColumn     = "policy"
	demandColumn     = "demand"
	faultColumn      = "fault"
	caseColumn       = "case"
	breakColumn      = "break"
	seedColumn       = "seed"
)

// A Study is a grid of runs, each of its cells with each of its seeds, with claims
// about them. Make one with Load or Parse. It is safe for concurrent reading.
type Study struct {
	Name        string
	Description string
	Published   string // where the claims' figures come from, if they were published
	Scenario    *world.Scenario
	// Axes are the controller; then the policy, demand, fault and case, where the
	// study has them; then each param, by name. The first is the slowest, and seeds are the fastest.
	Axes    []Axis
	Seeds   Seeds
	Traces  Keep
	Metrics []Metric
	Claims  []Claim
	// Conformance says that each run is also held to the scenario's specs.
	Conformance bool

	waived     []string  // by the study itself
	claimSeeds Seeds     // the seeds for which the claims were made
	linked     []factor  // axes of which the grid does not take the full product
	design     []setting // the keys that link them, as YAML
	taken      []string  // names of the scenario's params that it has for params of its own
	ownMetrics []*ownMetric
	exhibits   []*exhibit
}

// An Axis is one dimension of the grid.
type Axis struct {
	Name    string   `json:"name"`
	Values  []string `json:"values"`
	Numeric bool     `json:"numeric,omitempty"` // a param, whose values are exact decimals

	positions   map[string]int         // by key
	definitions map[string]*definition // of the values that are the user's own
	words       world.Words            // of a param whose values are not numbers
}

// IsParam reports whether the axis is a param, of numbers or of words such as 24h.
func (a Axis) IsParam() bool { return a.Numeric || a.words != nil }

func newAxis(name string, numeric bool) Axis {
	return Axis{Name: name, Numeric: numeric, positions: map[string]int{}, definitions: map[string]*definition{}}
}

func (a *Axis) add(value string) {
	a.positions[a.key(value)] = len(a.Values)
	a.Values = append(a.Values, value)
}

func (a Axis) key(value string) string {
	if a.Numeric {
		return value
	}
	return yamltree.Fold(a.spelled(value))
}

func (a Axis) position(value string) (int, bool) {
	position, found := a.positions[a.key(value)]
	return position, found
}

// optional reports whether the axis appears in a run's id only when it is not at its default.
func (a Axis) optional() bool { return a.IsParam() || a.Name == policyColumn || a.Name == breakColumn }

// axis returns the axis of a name, which has no values if the study lacks it.
func (s *Study) axis(name string) Axis {
	if i := slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Name == name }); i >= 0 {
		return s.Axes[i]
	}
	return Axis{Name: name}
}

func (s *Study) axisNames() []string {
	names := make([]string, len(s.Axes))
	for i, axis := range s.Axes {
		names[i] = axis.Name
	}
	return names
}

// metricNamed returns the position of a metric, or -1.
func (s *Study) metricNamed(name string) int {
	return slices.IndexFunc(s.Metrics, func(m Metric) bool { return m.Name == name })
}

// Uses reports whether name is one of the study's controllers or policies.
func (s *Study) Uses(name string) bool {
	return slices.Contains(s.axis(controllerColumn).Values, name) || slices.Contains(s.axis(policyColumn).Values, name)
}

// SetSeeds replaces the study's seeds. A claim is evaluated only for the seeds
// that its file gave, unless it says that it holds for any.
func (s *Study) SetSeeds(seeds Seeds) error {
	if runs := int64(s.Cells()) * int64(seeds.Len()); runs < 1 || runs > maxRuns {
		return fmt.Errorf("%d cells x %d seeds are %d runs, and the limit is %d", s.Cells(), seeds.Len(), runs, maxRuns)
	}
	s.Seeds = seeds
	return nil
}

// Keep says which traces a bundle stores.
type Keep string

// The choices of traces to store.
const (
	KeepAll    Keep = "all"
	KeepFailed Keep = "failed" // the runs with a violation
	KeepNone   Keep = "none"
)

// ParseKeep reads a Keep in any letter case.
func ParseKeep(text string) (Keep, error) {
	choices := []string{string(KeepAll), string(KeepFailed), string(KeepNone)}
	if i := yamltree.IndexFolded(choices, text); i >= 0 {
		return Keep(choices[i]), nil
	}
	return "", fmt.Errorf("unknown choice of traces %.80q; valid choices: %s", text, yamltree.ListChoices(choices))
}

// A Catalogue is what a study file may name.
type Catalogue struct {
	Scenarios []*world.Scenario
	Metrics   func(*world.Scenario) []Metric
	// Controllers and Policies come from outside, and add to every scenario's own.
	Controllers, Policies []string

	// recorded marks a study that has already run, whose controllers and
	// policies need not be at hand and whose cells need no checking.
	recorded bool
}
