package world

import (
	"fmt"
	"maps"
	"slices"

	"github.com/morphsim/morphsim/faults"
)

// A ParamName names one of a scenario's params.
type ParamName string

// Params holds values of a scenario's params.
type Params map[ParamName]int64

// A Param is a whole number that shapes a scenario's world.
type Param struct {
	Name    ParamName
	Summary string
	// Range holds the values allowed.
	Range faults.Span
	// Default may depend on the params listed before this one.
	Default func(Params) int64
	// Search, if it is not zero, is the range from which a search draws the param.
	// Shrinking moves it towards Search.From.
	Search faults.Span
}

// Constant is a Default that depends on nothing.
func Constant(n int64) func(Params) int64 { return func(Params) int64 { return n } }

// WithDefaults returns a value for every param of the scenario, and keeps those given.
func (s *Scenario) WithDefaults(given Params) Params {
	all := make(Params, len(s.Params))
	maps.Copy(all, given)
	for i := range s.Params {
		param := &s.Params[i]
		if _, ok := all[param.Name]; !ok {
			all[param.Name] = param.Default(all)
		}
	}
	return all
}

func (s *Scenario) checkParams(params Params) error {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if _, err := Find("param", string(name), s.Params, func(p Param) string { return string(p.Name) }); err != nil {
			return err
		}
	}
	for _, param := range s.Params {
		if value := params[param.Name]; !param.Range.Contains(value) {
			return &ParamError{Name: param.Name, Err: fmt.Errorf("%d is outside %s", value, param.Range)}
		}
	}
	return nil
}

// A ParamError says which param a scenario cannot take.
type ParamError struct {
	Name ParamName
	Err  error
}

func (e *ParamError) Error() string { return fmt.Sprintf("%s: %v", e.Name, e.Err) }
func (e *ParamError) Unwrap() error { return e.Err }
