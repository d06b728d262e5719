package tla

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// An Error is a fault in a spec or configuration, with its file, line and column.
type Error = syntax.Error

// A Value is a TLA+ value. Two values of one Model are equal exactly if they are ==.
type Value = value.Value

// A State holds a value for each of [Model.Variables], in that order.
type State []Value

// A Model is a spec compiled under a configuration. It is for one goroutine.
type Model struct{ spec *eval.Spec }

// Compile reads a spec and its configuration. An error is an *[Error], or
// an ErrNoVerdict if the constants alone pass a limit.
func Compile(files Files) (model *Model, err error) {
	config, err := syntax.ParseConfig(files.Config.Name, files.Config.Text)
	if err != nil {
		return nil, err
	}
	module, err := syntax.Link(files.Spec.Name, files.Spec.Text, config, files.find)
	if err != nil {
		return nil, err
	}
	defer syntax.Recover(&err)
	defer recoverLimit(&err)
	return &Model{spec: eval.Compile(module, config, value.NewStore())}, nil
}

// Variables returns the spec's variables, in the order of their declaration.
func (m *Model) Variables() []string { return slices.Clone(m.spec.Variables) }

// Bool returns TRUE or FALSE.
func Bool(b bool) Value { return value.Bool(b) }

// Int returns an integer.
func Int(n int32) Value { return value.Int(n) }

// String returns a string.
func (m *Model) String(text string) Value { return m.spec.Store.String(text) }

// ModelValue returns the model value of a name.
func (m *Model) ModelValue(name string) Value { return m.spec.Store.Model(name) }

// Set returns the set of some elements.
func (m *Model) Set(elements ...Value) Value { return m.spec.Store.Set(slices.Clone(elements)...) }

// Tuple returns the sequence of some items.
func (m *Model) Tuple(items ...Value) Value { return m.spec.Store.Tuple(items...) }

// Function returns the function that maps each of some distinct keys to the
// result at the same index. A record is a function whose keys are strings.
func (m *Model) Function(keys, results []Value) Value { return m.spec.Store.Pairs(keys, results) }

// Format writes each variable of a state as TLC does.
func (m *Model) Format(state State) map[string]string {
	formatted := make(map[string]string, len(state))
	for i, v := range state {
		formatted[m.spec.Variables[i]] = m.spec.Store.Format(v)
	}
	return formatted
}

// Initial reports whether the spec may start in a state.
func (m *Model) Initial(state State) (allowed bool, err error) {
	_, allowed, err = m.between(m.spec.Init, state, state)
	return allowed, err
}

// Step reports whether the spec's next-state relation allows one step, and names
// the action that does, such as "Commit(p1)". A step that changes nothing is
// always allowed, and has no name.
func (m *Model) Step(from, to State) (action string, allowed bool, err error) {
	if slices.Equal(from, to) {
		return "", true, nil
	}
	return m.between(m.spec.Next, from, to)
}

// Actions names the alternatives of the next-state relation, such as "Commit", in the spec's order.
func (m *Model) Actions() []string {
	if m.spec.Next == nil {
		return nil
	}
	return m.spec.Next.Names()
}

func (m *Model) between(relation *eval.Action, from, to State) (action string, allowed bool, err error) {
	for _, state := range []State{from, to} {
		if relation == nil || len(state) != len(m.spec.Variables) || slices.Contains(state, 0) {
			return "", false, fmt.Errorf("a state needs a value for each of the variables %v", m.spec.Variables)
		}
	}
	defer syntax.Recover(&err)
	defer recoverLimit(&err)
	m.spec.Store.Renew()
	action, allowed = relation.Between(from, to)
	return action, allowed, nil
}
