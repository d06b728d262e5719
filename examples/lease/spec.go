package lease

import (
	_ "embed"

	"example.com/lease/rules"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
)

//go:embed Lease.tla
var spec string

// state has a field for each variable of Lease.tla.
type state struct {
	Held          bool
	Token, Stored int
}

var mapping = conformance.Mapping[state]{
	Source: tla.Source{Name: "Lease.tla", Text: spec},
	Config: func(*world.Setup) string { return "SPECIFICATION Spec CONSTANT Leases = 10000" },
	Start:  func(*world.Setup) state { return state{} },
	Apply: func(s *state, event trace.Event) {
		switch body := event.Body.(type) {
		case *rules.Granted:
			s.Held, s.Token = true, body.Token
		case *rules.Expired:
			s.Held = false
		case *rules.Written:
			if body.Accepted {
				s.Stored = body.Token
			}
		}
	},
}
