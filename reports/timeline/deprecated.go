package timeline

import (
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/sim/trace"
)

func ofBuiltIns() (l Timeline) {
	for _, scenario := range scenarios.All() {
		l.tellers = append(l.tellers, scenario.Sentences...)
	}
	return l
}

// Tell is Timeline.Tell for any built-in scenario.
//
// Deprecated: Use Of.
func Tell(t trace.Trace, marks ...Mark) Story { return ofBuiltIns().Tell(t, marks...) }

// Brief is Timeline.Brief for any built-in scenario.
//
// Deprecated: Use Of.
func Brief(t trace.Trace, finding Mark) Story { return ofBuiltIns().Brief(t, finding) }

// Sentences is Timeline.Sentences for any built-in scenario.
//
// Deprecated: Use Of.
func Sentences(t trace.Trace) []string { return ofBuiltIns().Sentences(t) }
