package world

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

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
	// Yields leaves the name to a study that lists it and uses it as $name, as one written before the param was added may.
	Yields bool
	// Words, if set, is how its values are written, in place of numbers.
	Words Words
	// Required says that a setup must give it. Default then only stands in where a world is described.
	Required bool
}

// Words reads and writes the values of a param that are not plain numbers, such as 24h or never.
type Words interface {
	Parse(text string) (int64, error)
	Format(value int64) string
}

// Format writes a value of the param.
func (p *Param) Format(value int64) string {
	if p.Words != nil {
		return p.Words.Format(value)
	}
	return strconv.FormatInt(value, 10)
}

// CheckRequired returns a *ParamError for the first required param that is not among those given.
func (s *Scenario) CheckRequired(given Params) error {
	for _, param := range s.Params {
		if _, has := given[param.Name]; param.Required && !has {
			return &ParamError{Name: param.Name, Err: fmt.Errorf("it has no value; give it one under params, in the world or in a study: %s", param.Summary)}
		}
	}
	return nil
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
