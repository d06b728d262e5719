// Package conformance holds a run against the TLA+ specs. It maps each event of a
// trace to a state of a spec, and asks the spec's own text whether it allows the
// step. The mapping knows where a fact goes, and none of the protocol's rules.
package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Invariant holds when a spec allows every step of a run. It is reported beside the oracle's.
const Invariant verdict.Invariant = "conformance"

// Rule is Invariant with its meaning.
var Rule = verdict.Rule{Name: Invariant, HoldsWhen: "each durable step of the kernel's transitions is one that the TLA+ specs allow"}

// Covers reports whether a scenario's runs are transitions and nothing else, which is what the specs describe.
func Covers(scenario string) bool {
	return slices.Contains([]string{"contention", "supersession", "rivals", "mission"}, scenario)
}

// Applies reports whether the run of a resolved setup is held to the specs. They
// describe the kernel, among fixtures that keep their promises.
func Applies(scenario string, setup *world.Setup) bool {
	return Covers(scenario) && setup.Controller.Name == "morphogenesis" && setup.Break == ""
}

// InPaperScope reports whether the run of a resolved setup is also held to
// Supersession.tla, which knows no refusal, expiry, notice, withdrawal or second job.
func InPaperScope(scenario string, setup *world.Setup) bool {
	p := setup.Params
	return Applies(scenario, setup) && scenario == "rivals" && len(setup.Moves) > 0 && len(setup.Rules) == 0 &&
		p["notices"] == 0 && p["late_jobs"] == 0 && p["expires"] == 0 && p["withdraws"] == 0
}

var sharedTransition = sync.OnceValues(func() (*Transition, error) { return NewTransition(tla.Transition()) })

// Check holds the run of a resolved setup to each of the project's specs that applies
// to it. It returns a step that one does not allow, or nil. It is safe for concurrent use.
func Check(scenario string, setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
	if !Applies(scenario, setup) {
		return nil, nil
	}
	transition, err := sharedTransition()
	if err != nil {
		return nil, err
	}
	if found, err := transition.Check(run); found != nil || err != nil || !InPaperScope(scenario, setup) {
		return found, err
	}
	supersession, err := NewSupersession(tla.Supersession(), int(setup.Params["proposals"]))
	if err != nil {
		return nil, err
	}
	return supersession.Check(run)
}

// departure is the violation at an index of a trace.
func departure(index int, detail string) *verdict.Violation {
	return &verdict.Violation{Invariant: Invariant, Event: index + 1, Detail: detail}
}

// refusal says why a spec does not allow a step, or returns "" if it does.
func refusal(spec string, model *tla.Model, from, to tla.State) (string, error) {
	if _, allowed, err := model.Step(from, to); allowed || err != nil {
		return "", err
	}
	before, after := model.Format(from), model.Format(to)
	var changes []string
	for _, variable := range slices.Sorted(maps.Keys(after)) {
		if before[variable] != after[variable] {
			changes = append(changes, fmt.Sprintf("%s from %s to %s", variable, before[variable], after[variable]))
		}
	}
	return fmt.Sprintf("no action of %s takes %s", spec, strings.Join(changes, ", and ")), nil
}

// initialRefusal is refusal for the state in which a run begins.
func initialRefusal(spec string, model *tla.Model, state tla.State) (string, error) {
	if allowed, err := model.Initial(state); allowed || err != nil {
		return "", err
	}
	return fmt.Sprintf("%s does not start in %s", spec, describe(model, state)), nil
}

func describe(model *tla.Model, state tla.State) string {
	values, variables := model.Format(state), model.Variables()
	for i, variable := range variables {
		variables[i] = variable + " = " + values[variable]
	}
	return strings.Join(variables, ", ")
}

// compile reads a spec under some constants. It must have the variables that a mapping fills.
func compile(spec tla.Source, constants string, variables ...string) (*tla.Model, error) {
	config := tla.Source{Name: "conformance", Text: "INIT Init NEXT Next CHECK_DEADLOCK FALSE CONSTANTS " + constants}
	model, err := tla.Compile(tla.Files{Spec: spec, Config: config})
	if err == nil && !slices.Equal(model.Variables(), variables) {
		err = fmt.Errorf("%s has the variables %v, and a run is mapped to %v", spec.Name, model.Variables(), variables)
	}
	return model, err
}

// numbered writes the set of the numbers from low to high, each after a prefix.
func numbered(prefix string, low, high int) string {
	var elements []string
	for n := low; n <= high; n++ {
		elements = append(elements, fmt.Sprint(prefix, n))
	}
	return "{" + strings.Join(elements, ", ") + "}"
}
