// Package refinement maps runs of transitions onto the project's TLA+ specs, and
// asks a spec's own text whether it allows each step. A mapping knows where a fact
// goes, and none of the protocol's rules.
package refinement

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"unique"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// departure is the violation at an index of a trace.
func departure(index int, detail string) *verdict.Violation {
	return &verdict.Violation{Invariant: world.Conformance, Event: index + 1, Detail: detail}
}

// An Answer is what a spec says of a step: its action, or why it has none.
type Answer struct {
	Step    world.SpecStep
	Refusal string
}

// Tell passes on a step that an event took, to a function that may be nil.
func (a *Answer) Tell(took func(world.SpecStep), event int) {
	if step := a.Step; took != nil && step.Action != "" {
		step.Event = event
		took(step)
	}
}

// Ask asks a spec about a step, whose class is its two states.
func Ask(spec string, model *tla.Model, from, to tla.State) (Answer, error) {
	return ask(spec, model, from, to, describe(model, from)+describe(model, to))
}

// Refusal says why a spec does not allow a step, or returns "" if it does.
func Refusal(spec string, model *tla.Model, from, to tla.State) (string, error) {
	answer, err := ask(spec, model, from, to, "")
	return answer.Refusal, err
}

func ask(spec string, model *tla.Model, from, to tla.State, class string) (Answer, error) {
	if action, allowed, err := model.Step(from, to); allowed || err != nil {
		action, _, _ = strings.Cut(action, "(")
		hash := fnv.New64a()
		fmt.Fprintln(hash, spec, action, class)
		action = unique.Make(action).Value() // a search compares these names at every step, which is quick if they share their bytes
		return Answer{Step: world.SpecStep{Spec: spec, Action: action, Class: hash.Sum64()}}, err
	}
	before, after := model.Format(from), model.Format(to)
	var changes []string
	for _, variable := range slices.Sorted(maps.Keys(after)) {
		if before[variable] != after[variable] {
			changes = append(changes, fmt.Sprintf("%s from %s to %s", variable, before[variable], after[variable]))
		}
	}
	return Answer{Refusal: fmt.Sprintf("no action of %s takes %s", spec, strings.Join(changes, ", and "))}, nil
}

// InitialRefusal is Refusal for the state in which a run begins.
func InitialRefusal(spec string, model *tla.Model, state tla.State) (string, error) {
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
