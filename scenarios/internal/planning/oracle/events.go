package oracle

import "github.com/morphsim/morphsim/sim/trace"

// The events of this file are only in the traces of searches, and of runs with bends.

// Terms follows the plan, with the rest of its coordinator's configuration.
type Terms struct {
	Proposer trace.Principal `json:"proposer"`
	Timeout  trace.Time      `json:"timeout"`
}

// Brief is the workspace being told, for its latest attempt, of the steers and hits since the entry.
type Brief struct {
	Steers []trace.Digest `json:"steers,omitempty"`
	Hits   []trace.Digest `json:"hits,omitempty"`
}

// FalseReport is what the checker says, in place of the truth, of the check that it has just run.
type FalseReport struct {
	Check   string       `json:"check"`
	Content trace.Digest `json:"content"`
	Grade   string       `json:"grade"`
}

// Intrude is the verb of a stranger's record in the plan's journal. The planner does not read it.
const Intrude trace.Op = "intrude"

// The points at which an owner's ruling on an effect is bent, and at which it is kept from answering a query.
const (
	EffectRuling trace.What = "plan_effect"
	Hindrance    trace.What = "plan_answer"
)

// Kind implements trace.Body.
func (*Terms) Kind() trace.Kind { return "plan_terms" }

// Kind implements trace.Body.
func (*Brief) Kind() trace.Kind { return "plan_brief" }

// Kind implements trace.Body.
func (*FalseReport) Kind() trace.Kind { return "plan_false_report" }
