package oracle

import "github.com/morphsim/morphsim/sim/trace"

// An Answer is a reply as it was sent, where no other event says what it held: a
// refusal, a lie, or something that cannot be read.
type Answer struct {
	Task trace.WorkTaskID `json:"task"`
	// It is about one of these.
	Invocation trace.WorkInvocationID `json:"invocation,omitempty"`
	Change     trace.WorkChangeID     `json:"change,omitempty"`

	Refused bool         `json:"refused,omitempty"`
	Reason  trace.Reason `json:"reason,omitempty"`
	Output  string       `json:"output,omitempty"`
}

// An Offer is an Answer of the approver's, other than the grant that it was asked for.
type Offer struct {
	Answer
	// Asked and Scope are what a grant had to be for.
	Asked trace.Step  `json:"asked"`
	Scope trace.Scope `json:"scope"`
	// Published says that the output is the grant which has just been published.
	Published bool `json:"published,omitempty"`
}

// Garbled names an item of a task's first graph with a literal that is not UTF-8, and so is in no trace.
type Garbled struct {
	Task trace.WorkTaskID `json:"task"`
	Item trace.WorkItemID `json:"item"`
}

// An Account is the whole of a task's last report.
type Account struct {
	Task     trace.WorkTaskID    `json:"task"`
	Records  int                 `json:"records"`
	Revision int                 `json:"revision"`
	Spent    int64               `json:"spent"`
	Items    []ItemAccount       `json:"items,omitempty"`
	Verdicts []trace.WorkVerdict `json:"verdicts,omitempty"`
	Complete bool                `json:"complete,omitempty"`
	// Error is the message of its refusal, if it never began.
	Error string `json:"error,omitempty"`
}

// An ItemAccount is how one item ended.
type ItemAccount struct {
	trace.WorkItemReport
	Result *trace.WorkResult `json:"result,omitempty"`
	Reason trace.Reason      `json:"reason,omitempty"`
}

// Kind implements trace.Body.
func (*Answer) Kind() trace.Kind { return "work_answer" }

// Kind implements trace.Body.
func (*Offer) Kind() trace.Kind { return "work_offer" }

// Kind implements trace.Body.
func (*Garbled) Kind() trace.Kind { return "work_garbled" }

// Kind implements trace.Body.
func (*Account) Kind() trace.Kind { return "work_account" }
