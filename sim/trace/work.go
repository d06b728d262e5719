package trace

// The events of this file are what happened around a task: what it was given and
// asked, and what advisers, workers and owners really did for it.

// WorkTask is a task being started, with all that it is made from.
type WorkTask struct {
	Task        WorkTaskID                `json:"task"`
	Coordinator Actor                     `json:"coordinator"`
	Journal     JournalID                 `json:"journal"`
	Scope       Scope                     `json:"scope"`
	Graph       WorkGraph                 `json:"graph"`
	Limits      WorkLimits                `json:"limits"`
	Catalogue   map[Op]WorkImplementation `json:"catalogue"`
}

// WorkLimits bound a task over its whole life.
type WorkLimits struct {
	Budget    int64 `json:"budget"`
	Revisions int   `json:"revisions"`
	Retries   int   `json:"retries"`
	// MaxAge is how old the observation of a loss may be.
	MaxAge Time `json:"max_age"`
}

// A WorkWay is a kind of change.
type WorkWay string

// The ways in which a task can be asked to change.
const (
	WayAmendment    WorkWay = "amendment"
	WayValidation   WorkWay = "validation"
	WayContinuation WorkWay = "continuation"
	WayRetention    WorkWay = "retained"
)

// WorkChange is a request to a running task.
type WorkChange struct {
	Task  WorkTaskID   `json:"task"`
	ID    WorkChangeID `json:"id"`
	Way   WorkWay      `json:"way"`
	Cause Observation  `json:"cause,omitzero"`

	// Of an amendment or a validation.
	Item   WorkItemID       `json:"item,omitempty"`
	Wish   string           `json:"wish,omitempty"`
	Answer WorkInvocationID `json:"answer,omitempty"`

	// Of a retention.
	Graph  *WorkGraph   `json:"graph,omitempty"`
	Redo   []WorkItemID `json:"redo,omitempty"`
	Retain []WorkResult `json:"retain,omitempty"`
}

// WorkAdvice is the adviser's answer to a change. Consulted is the digest of the
// problem that it was shown. Request and Problem are what it says that it answers.
type WorkAdvice struct {
	Task       WorkTaskID         `json:"task"`
	Change     WorkChangeID       `json:"change"`
	Consulted  Digest             `json:"consulted"`
	Request    Digest             `json:"request"`
	Problem    Digest             `json:"problem"`
	Objective  string             `json:"objective"`
	Amendments []SeatingAmendment `json:"amendments,omitempty"`
}

// A SeatingAmendment adds a condition, or replaces the added one of the same name.
type SeatingAmendment struct {
	Edit      string           `json:"edit"`
	Condition SeatingCondition `json:"condition"`
}

// A SeatingCondition keeps guests together or apart, or pins them to a table.
type SeatingCondition struct {
	Name   string `json:"name"`
	Rule   string `json:"rule"`
	Guests []int  `json:"guests"`
	Table  int    `json:"table,omitempty"`
}

// WorkRun is a worker or an owner carrying out an invocation. Input is the digest of the
// invocation as it arrived. A repeated request gets the first answer, and is no run.
type WorkRun struct {
	Task       WorkTaskID       `json:"task"`
	Invocation WorkInvocationID `json:"invocation"`
	Input      Digest           `json:"input"`
	Outputs    []WorkValue      `json:"outputs,omitempty"`
	Failure    Reason           `json:"failure,omitempty"`
	Passing    bool             `json:"passing,omitempty"`
}

// WorkPlayed is the player showing frames, and writing their samples to the sink.
type WorkPlayed struct {
	Task       WorkTaskID       `json:"task"`
	Invocation WorkInvocationID `json:"invocation"`
	Frames     []string         `json:"frames"`
	Samples    int              `json:"samples"`
}

// WorkLoss is a resource dying.
type WorkLoss struct {
	Resource WorkResource `json:"resource"`
}

// WorkReport is what a task at rest says of itself, after some number of records.
type WorkReport struct {
	Task    WorkTaskID       `json:"task"`
	Records int              `json:"records"`
	Spent   int64            `json:"spent"`
	Items   []WorkItemReport `json:"items,omitempty"`
}

// A WorkItemReport is how one item stands.
type WorkItemReport struct {
	ID       WorkItemID `json:"id"`
	State    WorkState  `json:"state"`
	Retained bool       `json:"retained,omitempty"`
}

// A WorkState is where an item stands.
type WorkState string

// The states of an item in a task at rest.
const (
	ItemDone     WorkState = "done"
	ItemFailed   WorkState = "failed"
	ItemPaused   WorkState = "paused"
	ItemWaiting  WorkState = "waiting"
	ItemInNeed   WorkState = "needs_capability"
	ItemUnfunded WorkState = "over_budget"
)

// Kind implements Body.
func (*WorkTask) Kind() Kind { return "work_task" }

// Kind implements Body.
func (*WorkChange) Kind() Kind { return "work_change" }

// Kind implements Body.
func (*WorkAdvice) Kind() Kind { return "work_advice" }

// Kind implements Body.
func (*WorkRun) Kind() Kind { return "work_run" }

// Kind implements Body.
func (*WorkPlayed) Kind() Kind { return "work_played" }

// Kind implements Body.
func (*WorkLoss) Kind() Kind { return "work_loss" }

// Kind implements Body.
func (*WorkReport) Kind() Kind { return "work_report" }
