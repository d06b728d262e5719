package trace

// The types of this file are the Data of a task's journal records, for readers that
// have a trace and no kernel.

// The records of a task, and the type of each one's Data.
const (
	RecordWorkRevision   RecordType = "work_revision"   // WorkRevision
	RecordWorkVerdict    RecordType = "work_verdict"    // WorkVerdict
	RecordWorkInvocation RecordType = "work_invocation" // WorkInvocation
	RecordWorkApproval   RecordType = "work_approval"   // WorkApproval
	RecordWorkResult     RecordType = "work_result"     // WorkResult
	RecordWorkFailure    RecordType = "work_failure"    // WorkFailure
	RecordWorkNeed       RecordType = "work_need"       // WorkNeed
	RecordWorkInstall    RecordType = "work_install"    // WorkInstall
	RecordWorkEnd        RecordType = "work_end"        // WorkVerdict, with a refusal at most
)

type (
	// A WorkTaskID names a task.
	WorkTaskID string
	// A WorkItemID names an item within its task.
	WorkItemID string
	// A WorkChangeID names a change within its task.
	WorkChangeID string
	// A WorkInvocationID names one attempt at an item.
	WorkInvocationID string
	// A WorkResource is something outside a task that an item reads or drives.
	WorkResource string
)

// A WorkValue is typed text.
type WorkValue struct {
	Type string `json:"type"`
	Data string `json:"data"`
}

// A WorkGraph is the work of one revision.
type WorkGraph struct {
	Items []WorkItem `json:"items"`
}

// A WorkItem is one piece of work. After lists its edges.
type WorkItem struct {
	ID        WorkItemID   `json:"id"`
	Operation Op           `json:"operation"`
	Inputs    []WorkInput  `json:"inputs,omitempty"`
	Outputs   []WorkPort   `json:"outputs,omitempty"`
	After     []WorkItemID `json:"after,omitempty"`
	Uses      []WorkUse    `json:"uses,omitempty"`
	Cost      int64        `json:"cost"`
	Effect    bool         `json:"effect,omitempty"`
}

// A WorkPort is a named, typed input or output.
type WorkPort struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// A WorkInput is a literal or a binding.
type WorkInput struct {
	WorkPort
	Literal *string      `json:"literal,omitempty"`
	From    *WorkBinding `json:"from,omitempty"`
}

// A WorkBinding names an output of another item. An empty Task is the graph's own.
type WorkBinding struct {
	Task   WorkTaskID `json:"task,omitempty"`
	Item   WorkItemID `json:"item"`
	Output string     `json:"output"`
}

// A WorkUse is an item's dependence on a resource.
type WorkUse struct {
	Resource  WorkResource `json:"resource"`
	Essential bool         `json:"essential,omitempty"`
}

// A WorkRevision is work that began or changed. Graph is nil if it stays the same.
type WorkRevision struct {
	Number    int          `json:"number"`
	Parent    Digest       `json:"parent,omitzero"`
	Cause     Observation  `json:"cause,omitzero"`
	Change    WorkChangeID `json:"change,omitempty"`
	Way       WorkWay      `json:"way,omitempty"`
	Graph     *WorkGraph   `json:"graph,omitempty"`
	Lost      WorkResource `json:"lost,omitempty"`
	Recompute []WorkItemID `json:"recompute,omitempty"`
}

// A WorkVerdict is what became of a change that made no revision.
type WorkVerdict struct {
	Change  WorkChangeID     `json:"change"`
	Way     WorkWay          `json:"way"`
	Refusal *WorkRefusal     `json:"refusal,omitempty"`
	Answer  WorkInvocationID `json:"answer,omitempty"`
}

// A WorkRefusal gives a reason and names what is at fault.
type WorkRefusal struct {
	Reason Reason   `json:"reason"`
	Names  []string `json:"names,omitempty"`
}

// A WorkImplementation is what carries out an operation.
type WorkImplementation struct {
	Worker    Actor  `json:"worker"`
	Artifact  Digest `json:"artifact"`
	Admission Digest `json:"admission"`
}

// A WorkNeed is an item that could run, with its inputs resolved, but has no implementation.
type WorkNeed struct {
	Task      WorkTaskID     `json:"task"`
	Revision  int            `json:"revision"`
	Graph     Digest         `json:"graph"`
	Item      WorkItemID     `json:"item"`
	Operation Op             `json:"operation"`
	Arguments []WorkArgument `json:"arguments,omitempty"`
}

// A WorkInstall adds an implementation to a task's catalogue.
type WorkInstall struct {
	Operation Op `json:"operation"`
	WorkImplementation
}

// A WorkInvocation is one attempt at an item, with its inputs resolved.
type WorkInvocation struct {
	ID        WorkInvocationID `json:"id"`
	Task      WorkTaskID       `json:"task"`
	Revision  int              `json:"revision"`
	Item      WorkItemID       `json:"item"`
	Operation Op               `json:"operation"`
	WorkImplementation
	Arguments []WorkArgument `json:"arguments,omitempty"`
	Uses      []WorkResource `json:"uses,omitempty"`
	Lost      []WorkResource `json:"lost,omitempty"`
	Cost      int64          `json:"cost"`
}

// A WorkArgument is a resolved input. Source is zero for a literal.
type WorkArgument struct {
	Name string `json:"name"`
	WorkValue
	Source   WorkProvenance `json:"source,omitzero"`
	Retained bool           `json:"retained,omitempty"`
}

// A WorkApproval is the grant for one effect, of which its issuer has published the rest.
type WorkApproval struct {
	Decision struct {
		Proposal Digest `json:"proposal"`
	} `json:"decision"`
}

// A WorkProvenance is all that a result is bound to.
type WorkProvenance struct {
	Task       WorkTaskID       `json:"task"`
	Revision   int              `json:"revision"`
	Item       WorkItemID       `json:"item"`
	Invocation WorkInvocationID `json:"invocation"`
	Result     Digest           `json:"result"`
	Admission  Digest           `json:"admission"`
	Artifact   Digest           `json:"artifact"`
}

// A WorkResult is the outputs of an invocation that succeeded.
type WorkResult struct {
	WorkProvenance
	Outputs []WorkValue `json:"outputs,omitempty"`
}

// A WorkFailure is an attempt that gave no result or, with no invocation, a need that was not met.
type WorkFailure struct {
	Item       WorkItemID       `json:"item"`
	Invocation WorkInvocationID `json:"invocation,omitempty"`
	Reason     Reason           `json:"reason"`
	Passing    bool             `json:"passing,omitempty"`
}
