package tla

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/tla/internal/syntax"
)

// ITF writes the counterexample in Apalache's Informal Trace Format. Each state's
// "#meta" has its action. A model value is written as the string of its name.
func (r Result) ITF(source string) ([]byte, error) {
	if len(r.Counterexample) == 0 {
		return nil, errors.New("there is no counterexample")
	}
	type object = map[string]any
	states := make([]object, len(r.Counterexample))
	for i, step := range r.Counterexample {
		states[i] = object{"#meta": object{"index": i, "action": step.Action}}
		for _, variable := range slices.Sorted(maps.Keys(step.State)) {
			written, err := syntax.ParseValue(variable, step.State[variable])
			if err != nil {
				return nil, fmt.Errorf("%s in state %d is too large or too deep to write: %w", variable, i+1, err)
			}
			states[i][variable] = itfValue(written)
		}
	}
	trace := object{
		"#meta":  object{"format": "ITF", "source": source, "description": source + " " + r.Violated.String()},
		"vars":   slices.Sorted(maps.Keys(r.Counterexample[0].State)),
		"states": states,
	}
	if r.Loop > 0 {
		trace["loop"] = r.Loop - 1
	}
	text, err := json.MarshalIndent(trace, "", "  ")
	return append(text, '\n'), err
}

// itfValue converts a value as either checker writes it.
func itfValue(e *syntax.Expr) any {
	parts := make([]any, len(e.Args))
	for i, arg := range e.Args {
		parts[i] = itfValue(arg)
	}
	switch e.Op {
	case "TRUE", "FALSE":
		return e.Op == "TRUE"
	case syntax.Number:
		return map[string]string{"#bigint": strconv.Itoa(e.Int)}
	case syntax.Tuple, ":>":
		return parts
	case syntax.Set:
		return map[string]any{"#set": parts}
	case "@@":
		return map[string]any{"#map": parts}
	case syntax.Record:
		record := map[string]any{}
		for i, field := range e.Fields {
			record[field] = parts[i]
		}
		return record
	default:
		return e.Text
	}
}
