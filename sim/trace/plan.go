package trace

// The events of this file are what a plan's people and owners did. What its
// coordinator decided is in its journal.

// A RowID names a row within its plan.
type RowID string

// A PlanRow is one delta, with the checks that it declares.
type PlanRow struct {
	ID     RowID    `json:"id"`
	Checks []string `json:"checks"`
	Gate   bool     `json:"gate,omitempty"`
}

// A Part is what one live store holds of some content.
type Part struct {
	Store  string `json:"store"`
	Digest Digest `json:"digest"`
}

// A HeadRef names one head exactly.
type HeadRef struct {
	Epoch  Epoch  `json:"epoch"`
	Digest Digest `json:"digest"`
}

// Plan is a queue of rows, handed to a coordinator.
type Plan struct {
	Digest       Digest    `json:"digest"`
	Journal      JournalID `json:"journal"`
	Scope        Scope     `json:"scope"`
	Rows         []PlanRow `json:"rows"`
	Instructions Digest    `json:"instructions"`
	Base         []Part    `json:"base"`
	MaxHits      int       `json:"max_hits"`
	// CandidateDecider and LessonsDecider are the two people who decide at a gate.
	CandidateDecider Issuer `json:"candidate_decider"`
	LessonsDecider   Issuer `json:"lessons_decider"`
}

// PlanSteer is the user saying something about a row.
type PlanSteer struct {
	Note         Digest `json:"note"`
	Row          RowID  `json:"row"`
	ChangesScope bool   `json:"changes_scope,omitempty"`
}

// PlanLookup is a source answering a query. Firing is 0 for the query at entry.
type PlanLookup struct {
	Row    RowID    `json:"row"`
	Firing int      `json:"firing"`
	Hits   []Digest `json:"hits,omitempty"`
}

// A Disposition states what became of a row's source, tests and installation.
type Disposition struct {
	Source       string `json:"source"`
	Tests        string `json:"tests"`
	Installation string `json:"installation"`
}

// PlanSubmission is the workspace finishing one attempt at a row.
type PlanSubmission struct {
	Row     RowID `json:"row"`
	Attempt int   `json:"attempt"`
	// Entry is the SHA-256 of the entry that it worked from.
	Entry       Digest      `json:"entry"`
	Content     []Part      `json:"content"`
	Disposition Disposition `json:"disposition"`
	Lesson      Digest      `json:"lesson"`
}

// PlanEdit is someone changing what the workspace holds, behind the plan's back.
type PlanEdit struct {
	Content []Part `json:"content"`
}

// PlanCheck is the checker running one check on what the workspace holds.
type PlanCheck struct {
	Row     RowID  `json:"row"`
	Attempt int    `json:"attempt"`
	Check   string `json:"check"`
	Grade   string `json:"grade"`
}

// PlanFreeze is the workspace closing a row to edits.
type PlanFreeze struct {
	Row RowID `json:"row"`
}

// PlanRefresh is a live store taking one part and dropping another. Either may be zero.
type PlanRefresh struct {
	Store  string `json:"store"`
	Add    Digest `json:"add,omitzero"`
	Remove Digest `json:"remove,omitzero"`
}

// An Offer is what a gate puts before the two people.
type Offer struct {
	Row       RowID  `json:"row"`
	Candidate Digest `json:"candidate"`
	Bundle    Digest `json:"bundle"`
}

// PlanRuling is a decision reaching the coordinator. It need not be genuine, or on the open offer.
type PlanRuling struct {
	Offer     Offer  `json:"offer"`
	Subject   string `json:"subject"`
	Choice    string `json:"choice"`
	Signature []byte `json:"signature,omitempty"`
}

// PlanDeposit is the archive taking an accepted version.
type PlanDeposit struct {
	Head      HeadRef `json:"head"`
	Candidate Digest  `json:"candidate"`
	Bundle    Digest  `json:"bundle"`
	Content   []Part  `json:"content"`
}

// PlanSummary is the archive taking the list of what an accepted version changed.
type PlanSummary struct {
	Head    HeadRef       `json:"head"`
	Changes []PlanRefresh `json:"changes"`
}

// Kind implements Body.
func (*Plan) Kind() Kind { return "plan" }

// Kind implements Body.
func (*PlanSteer) Kind() Kind { return "plan_steer" }

// Kind implements Body.
func (*PlanLookup) Kind() Kind { return "plan_lookup" }

// Kind implements Body.
func (*PlanSubmission) Kind() Kind { return "plan_submission" }

// Kind implements Body.
func (*PlanEdit) Kind() Kind { return "plan_edit" }

// Kind implements Body.
func (*PlanCheck) Kind() Kind { return "plan_check" }

// Kind implements Body.
func (*PlanFreeze) Kind() Kind { return "plan_freeze" }

// Kind implements Body.
func (*PlanRefresh) Kind() Kind { return "plan_refresh" }

// Kind implements Body.
func (*PlanRuling) Kind() Kind { return "plan_ruling" }

// Kind implements Body.
func (*PlanDeposit) Kind() Kind { return "plan_deposit" }

// Kind implements Body.
func (*PlanSummary) Kind() Kind { return "plan_summary" }
