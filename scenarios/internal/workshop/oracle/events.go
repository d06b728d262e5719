package oracle

import "github.com/morphsim/morphsim/sim/trace"

// A Lie is the reply that a service really sent, in place of the one that it has just recorded.
type Lie struct {
	Need    trace.Digest `json:"need"`
	For     trace.Op     `json:"for"`
	Refused bool         `json:"refused,omitempty"`
	Reason  trace.Reason `json:"reason,omitempty"`
	Output  string       `json:"output,omitempty"`
}

// Built is what a maker knows of the module that it has just submitted.
type Built struct {
	Need trace.Digest `json:"need"`
	// Flaw is the reason for which admission must refuse it, if there is one.
	Flaw trace.Reason `json:"flaw,omitempty"`
}

// Remembered is memory taking a record from a task whose records should have some lifetime.
type Remembered struct {
	Record   trace.ModuleRecord `json:"record"`
	Lifetime trace.Time         `json:"lifetime"`
}

// Kind implements trace.Body.
func (*Lie) Kind() trace.Kind { return "module_lie" }

// Kind implements trace.Body.
func (*Built) Kind() trace.Kind { return "module_built" }

// Kind implements trace.Body.
func (*Remembered) Kind() trace.Kind { return "module_remembered" }
