// Package conformance holds a run against the TLA+ specs. It maps each event of a
// trace to a state of a spec, and asks the spec's own text whether it allows the
// step. The mapping knows where a fact goes, and none of the protocol's rules.
package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/tla"
)

// Violated is the name under which a Departure is reported, beside the invariants.
const Violated = "conformance"

// A Departure is the first step of a run that a spec does not allow.
type Departure struct {
	// Event is the step's index in the trace.
	Event int
	// Detail names the spec, and the variables before and after.
	Detail string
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
