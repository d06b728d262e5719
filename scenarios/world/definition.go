package world

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var plainName = regexp.MustCompile(`^\pL[\pL\pN_.-]{0,63}$`)

// CheckName reports why a scenario, or something in one, cannot have a name. Names go into run ids, columns and files.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("the name %.80q must be a letter, and then up to 63 letters, digits and _ . -", name)
	}
	return nil
}

// checkWord is CheckName for what files may spell in any letter case.
func checkWord(name string) error {
	if name != strings.ToLower(name) {
		return fmt.Errorf("the name %.80q must be in lower case", name)
	}
	return CheckName(name)
}

// Names that the harness gives to its own columns of runs.csv, and to what it requires of every run.
var (
	reservedColumns    = []string{"run", "scenario", "controller", "policy", "demand", "case", "fault", "seed", "violations", "trace_digest"}
	reservedInvariants = []string{"deterministic", "no-panic", "finishes"}
)

// Complete returns a copy of the scenario that has a controller and the schedule
// "none", if it had not, or an error that says what is wrong in its definition.
func (s *Scenario) Complete() (*Scenario, error) {
	whole := *s
	if len(s.Controllers) == 0 {
		whole.Controllers = []Controller{{Name: "default"}}
	}
	if none := NoFaults(); !slices.ContainsFunc(s.Faults, func(f NamedFaults) bool { return f.Name == none.Name }) {
		whole.Faults = slices.Concat([]NamedFaults{none}, s.Faults)
	}
	if err := cmp.Or(checkWord(s.Name), whole.checkWorld(), whole.checkJudges(), s.Events.Check()); err != nil {
		return nil, fmt.Errorf("the scenario %.80q: %w", s.Name, err)
	}
	return &whole, nil
}

func (s *Scenario) checkWorld() error {
	if s.Build == nil || s.Surface == nil {
		return errors.New("it needs a Build and a Surface")
	}
	for _, param := range s.Params {
		switch searched := param.Search != (faults.Span{}); {
		case strings.ContainsAny(string(param.Name), "-."):
			return fmt.Errorf("the param %s must join its words with _, since a study refers to it as $name", param.Name)
		case param.Default == nil:
			return fmt.Errorf("the param %s has no Default", param.Name)
		case searched && (param.Search.From > param.Search.To || !param.Range.Contains(param.Search.From) || !param.Range.Contains(param.Search.To)):
			return fmt.Errorf("the param %s is searched in %s, which is not within its range %s", param.Name, param.Search, param.Range)
		}
	}
	if at := slices.IndexFunc(s.Faults, func(f NamedFaults) bool { return f.Rules == nil }); at >= 0 {
		return fmt.Errorf("the schedule %s has no Rules", s.Faults[at].Name)
	}
	defaults := s.Resolve(Setup{})
	surface := s.Surface(&defaults)
	names := fmt.Sprint(surface.Coordinators, surface.Owners, surface.Others, surface.Ops)
	if names != strings.ToLower(names) {
		return fmt.Errorf("rules are read in any letter case, so the processes and ops of its Surface must be in lower case: %s", names)
	}
	return cmp.Or(
		distinct("assumption", nil, s.Assumptions, Assumption.String),
		distinct("controller", nil, s.Controllers, func(c Controller) string { return c.Name }),
		distinct("case", nil, s.Cases, func(name string) string { return name }),
		distinct("schedule", nil, s.Faults, func(f NamedFaults) string { return f.Name }),
		distinct("param", reservedColumns, s.Params, func(p Param) string { return string(p.Name) }),
	)
}

func (s *Scenario) checkJudges() error {
	rubric, columns := s.Rubric(), slices.Clone(reservedColumns)
	for _, param := range s.Params {
		columns = append(columns, string(param.Name))
	}
	err := cmp.Or(
		distinct("metric", columns, rubric.Metrics, func(m verdict.Metric) string { return string(m.Name) }),
		distinct("invariant", reservedInvariants, rubric.Invariants, ruleName),
	)
	for _, metric := range rubric.Metrics {
		_, unknown := Find("kind of metric", string(metric.Kind), []verdict.Kind{verdict.Flag, verdict.Count, verdict.Ticks, verdict.Text},
			func(k verdict.Kind) string { return string(k) })
		err = cmp.Or(err, unknown)
	}
	for _, assumption := range s.Assumptions {
		invariant, _ := s.Judges.RestingOn(string(assumption))
		if _, unknown := Find("invariant", string(invariant), rubric.Invariants, ruleName); unknown != nil {
			err = cmp.Or(err, fmt.Errorf("no judge's RestsOn gives one of its invariants for the assumption %s", assumption))
		}
	}
	for _, waived := range s.Waived {
		_, unknown := Find("invariant", string(waived), rubric.Invariants, ruleName)
		err = cmp.Or(err, unknown)
	}
	switch {
	case len(s.Judges) == 0:
		return errors.New("it has no judge")
	case slices.ContainsFunc(s.Judges, func(j judge.Judge) bool { return j.Read == nil }):
		return errors.New("a judge has no Read")
	case slices.ContainsFunc(s.Specs, func(spec Spec) bool { return spec.Check == nil }):
		return errors.New("a spec has no Check")
	}
	return err
}

func ruleName(rule verdict.Rule) string { return string(rule.Name) }

// distinct reports a name that is not plain, or is taken.
func distinct[T any](what string, taken []string, among []T, nameOf func(T) string) error {
	taken, check := slices.Clip(taken), checkWord
	if what == "controller" {
		check = CheckName
	}
	for _, t := range among {
		name := nameOf(t)
		if err := check(name); err != nil {
			return fmt.Errorf("a %s: %w", what, err)
		}
		if slices.Contains(taken, name) {
			return fmt.Errorf("the %s %q has a name that is taken", what, name)
		}
		taken = append(taken, name)
	}
	return nil
}

// An ElsewhereError says that this program knows a scenario only from what was stored of it.
type ElsewhereError struct{ Scenario, Program string }

func (e *ElsewhereError) Error() string {
	return fmt.Sprintf("the code of the scenario %s is in another program: %q makes and judges its runs", e.Scenario, e.Program)
}

// AtHand returns an *ElsewhereError for a scenario that has no code.
func (s *Scenario) AtHand() error {
	if s.Build == nil {
		return &ElsewhereError{Scenario: s.Name, Program: s.Program}
	}
	return nil
}
