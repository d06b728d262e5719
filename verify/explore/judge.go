package explore

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A judge is a scenario's judges, and the specs that apply to a search of its histories.
type judge struct {
	scenario *world.Scenario
	// sought is the only invariant that counts, if there is one.
	sought       verdict.Invariant
	transition   *refinement.Transition
	supersession *refinement.Supersession
}

func newJudge(options *Options, setup *world.Setup) (j judge, err error) {
	j.scenario = options.scenario()
	j.sought, _ = j.scenario.Judges.RestingOn(string(options.Break))
	if j.describes(tla.Transition(), setup) {
		j.transition, err = refinement.NewTransition(cmp.Or(options.Transition, tla.Transition()))
	}
	if err == nil && j.describes(tla.Supersession(), setup) {
		j.supersession, err = refinement.NewSupersession(cmp.Or(options.Supersession, tla.Supersession()), options.Bounds.Proposals)
	}
	return j, err
}

func (j *judge) specNames() []string {
	names := []string{}
	if j.transition != nil {
		names = append(names, "Transition")
	}
	if j.supersession != nil {
		names = append(names, "Supersession")
	}
	return names
}

// first returns the earliest violation of a run that need not have ended, or nil.
func (j *judge) first(run trace.Trace) (*verdict.Violation, error) {
	// The oracle blames an unfinished trace on its last event, so that is a spare one.
	last, padded := run[len(run)-1], run
	if _, ended := last.Body.(*trace.End); !ended {
		padded = append(run, trace.Event{Time: last.Time, Body: &trace.Calm{}}) //nolint:gocritic // run is wanted without it
	}
	judged, err := j.scenario.Judge(padded)
	found := slices.DeleteFunc(judged.Violations, func(v verdict.Violation) bool {
		return v.Event > len(run) || j.sought != "" && v.Invariant != j.sought
	})
	hold := func(check func(trace.Trace) (*verdict.Violation, error)) {
		departure, specErr := check(run)
		if err = cmp.Or(err, specErr); departure != nil {
			found = append(found, *departure)
		}
	}
	if j.transition != nil {
		hold(j.transition.Check)
	}
	if j.supersession != nil {
		hold(j.supersession.Check)
	}
	if len(found) == 0 {
		return nil, err
	}
	earliest := slices.MinFunc(found, func(a, b verdict.Violation) int { return cmp.Compare(a.Event, b.Event) })
	return &earliest, err
}

// describes reports whether the explored scenario holds the run of a setup to one of the project's specs.
func (j *judge) describes(source tla.Source, setup *world.Setup) bool {
	return !slices.Contains(j.scenario.Waived, world.Conformance) &&
		slices.ContainsFunc(j.scenario.Specs, func(spec world.Spec) bool { return spec.Name == source.Name && spec.Describes(setup) })
}
