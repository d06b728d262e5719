package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Conformance holds when a scenario's specs allow every step of a run.
const Conformance verdict.Invariant = "conformance"

// ErrNoStep is what a Spec's Check returns for a run that took no step of it, and so shows nothing.
var ErrNoStep = errors.New("the run took no step of the spec")

// A Spec holds runs to a model. Package conformance makes one from a TLA+ spec.
type Spec struct {
	Name string
	// Applies, if set, says which runs the spec describes. Its setup is resolved.
	Applies func(*Setup) bool
	// Check returns the first step that the spec does not allow, or nil. The run need not
	// have ended. It is called from several goroutines at once. An error is no verdict.
	Check func(*Setup, trace.Trace) (*verdict.Violation, error)
	// Actions, if set, names the spec's actions, so that a search can say which it never took.
	Actions func(*Setup) []string
}

// A SpecStep is one step of a spec that a run took. A Spec's Check tells Setup.Took of each.
type SpecStep struct {
	Spec, Action string
	// Class is a hash of the step, the same in every process. A search keeps each run that takes one of a new class.
	Class uint64
	// Event is the index of the event that took it.
	Event int
}

// Describes reports whether the run of a resolved setup is held to the spec.
func (s *Spec) Describes(setup *Setup) bool { return s.Applies == nil || s.Applies(setup) }

// Rubric returns what is measured and checked in the scenario. Conformance comes last, if it has specs.
func (s *Scenario) Rubric() verdict.Rubric {
	rubric := s.Judges.Rubric()
	if rubric.Scenario = s.Name; len(s.Specs) > 0 {
		rubric.Invariants = append(rubric.Invariants, verdict.Rule{Name: Conformance, HoldsWhen: "each step of the run is one that its specs allow"})
	}
	return rubric
}

// Reduces reports whether all that the scenario's runs are held to is Reducible.
func (s *Scenario) Reduces() bool {
	needsAll := func(name string, of verdict.Invariant) bool {
		return !slices.Contains(s.Reducible, name) && !slices.Contains(s.Waived, of)
	}
	return len(s.Reducible) > 0 &&
		!slices.ContainsFunc(s.Judges.Rubric().Invariants, func(r verdict.Rule) bool { return needsAll(string(r.Name), r.Name) }) &&
		!slices.ContainsFunc(s.Specs, func(spec Spec) bool { return needsAll(spec.Name, Conformance) })
}

// CheckSearch reports why no search of the scenario could find anything, with an assumption broken or none.
func (s *Scenario) CheckSearch(broken Assumption) error {
	if !slices.ContainsFunc(s.Rubric().Invariants, func(r verdict.Rule) bool { return !slices.Contains(s.Waived, r.Name) }) {
		return fmt.Errorf("the scenario %s has no invariant that is not waived, so a search could find nothing", s.Name)
	}
	if sought, _ := s.Judges.RestingOn(string(broken)); slices.Contains(s.Waived, sought) {
		return fmt.Errorf("%s rests on %s, and is waived", sought, broken)
	}
	return nil
}

// Waiving returns a copy of the scenario that also waives some invariants.
func (s *Scenario) Waiving(invariants ...verdict.Invariant) *Scenario {
	waiving := *s
	for _, invariant := range invariants {
		if !slices.Contains(waiving.Waived, invariant) {
			waiving.Waived = append(slices.Clip(waiving.Waived), invariant)
		}
	}
	return &waiving
}

// Judge returns the verdict of the scenario's judges on a run, less what is waived.
func (s *Scenario) Judge(run trace.Trace) (verdict.Verdict, error) {
	if err := s.AtHand(); err != nil {
		return verdict.Verdict{}, err
	}
	if begin, err := run.Begin(); err == nil && begin.Scenario != s.Name {
		return verdict.Verdict{}, fmt.Errorf("the trace is of the scenario %q, not of %s", begin.Scenario, s.Name)
	}
	run, err := s.typed(run)
	if err != nil {
		return verdict.Verdict{}, err
	}
	v, err := s.Judges.Judge(run)
	if len(s.Waived) > 0 {
		v.Waived = s.Waived
		v.Violations = slices.DeleteFunc(v.Violations, func(found verdict.Violation) bool { return slices.Contains(s.Waived, found.Invariant) })
		v.Skipped = slices.DeleteFunc(v.Skipped, func(skipped verdict.Invariant) bool { return slices.Contains(s.Waived, skipped) })
	}
	return v, err
}

// typed reads again a trace that was read without the scenario's Events, and so has some that no judge could see into.
func (s *Scenario) typed(run trace.Trace) (trace.Trace, error) {
	if !slices.ContainsFunc(run, trace.Event.IsOpaque) {
		return run, nil
	}
	return s.Events.ParseLines(run.AppendLines(nil))
}

// HoldToSpecs adds conformance to the verdict on a setup's run. It is skipped if the run took no step of a spec that describes it.
func (s *Scenario) HoldToSpecs(setup Setup, run trace.Trace, v *verdict.Verdict) error {
	if len(s.Specs) == 0 || slices.Contains(s.Waived, Conformance) {
		return nil
	}
	run, err := s.typed(run)
	if err != nil {
		return err
	}
	setup, held := s.Resolve(setup), false
	for i := range s.Specs {
		spec := &s.Specs[i]
		if !spec.Describes(&setup) {
			continue
		}
		departure, err := spec.Check(&setup, run)
		if errors.Is(err, ErrNoStep) {
			continue
		}
		if held = true; err != nil {
			return fmt.Errorf("the spec %s: %w", spec.Name, err)
		} else if departure != nil {
			v.Violations = append(v.Violations, verdict.Violation{Invariant: Conformance, Event: departure.Event, Detail: departure.Detail})
			return nil
		}
	}
	if !held {
		v.Skipped = append(v.Skipped, Conformance)
	}
	return nil
}
