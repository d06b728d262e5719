package trace

// The events of this file are what the services behind a task's capabilities did.
// The actor is the service. Each names a need by the digest of its journal record.

// The requests by which a module is made, tried and installed.
const (
	OpGenerate Op = "generate"
	OpAuthor   Op = "author"
	OpExamine  Op = "examine"
	OpAdmit    Op = "admit"
	OpInstall  Op = "install"
)

// A Contract is the function that a module must compute: for affine, (A·x + B) mod 256.
type Contract struct {
	Name string `json:"name"`
	A    int    `json:"a,omitempty"`
	B    int    `json:"b,omitempty"`
}

// A Module names some bytes.
type Module struct {
	Digest Digest `json:"digest"`
	Length int    `json:"length"`
}

// A MissingOperation is one that a task has no implementation of.
type MissingOperation struct {
	Operation Op       `json:"operation"`
	Contract  Contract `json:"contract"`
}

// CapabilityTask says how a task that is about to start may meet its needs. Like any
// task, it also has a WorkTask.
type CapabilityTask struct {
	Task        WorkTaskID `json:"task"`
	Journal     JournalID  `json:"journal"`
	Coordinator Actor      `json:"coordinator"`
	// Maker is the request that makes a new module: generate, after a search of memory, or author.
	Maker Op `json:"maker"`
	// Owner, Scope and Profile are what a record must have, beside the contract.
	Owner   Principal          `json:"owner"`
	Scope   Scope              `json:"scope"`
	Profile string             `json:"profile"`
	Missing []MissingOperation `json:"missing"`
	// Forbidden is an effect that the approver denies this task.
	Forbidden Op `json:"forbidden,omitempty"`
}

// A ModuleKey is what memory is searched by.
type ModuleKey struct {
	Contract Contract  `json:"contract"`
	Owner    Principal `json:"owner"`
	Scope    Scope     `json:"scope"`
	Profile  string    `json:"profile"`
}

// A ModuleRecord is memory's claim that a module once met a need.
type ModuleRecord struct {
	Key     ModuleKey `json:"key"`
	Module  Module    `json:"artifact"`
	Expires Time      `json:"expires"`
}

// ModuleListing is memory's answer to a search.
type ModuleListing struct {
	Need    Digest         `json:"need"`
	Records []ModuleRecord `json:"records,omitempty"`
}

// ModuleSubmission is a generator or an author putting a new module in memory.
type ModuleSubmission struct {
	Need Digest    `json:"need"`
	By   Principal `json:"by"`
	// Brief is the JSON text of all that it was told.
	Brief string `json:"brief"`
	Code  []byte `json:"code"`
}

// ModuleReview is the reviewer, asked about one module, giving leave to read one.
type ModuleReview struct {
	Need   Digest `json:"need"`
	Asked  Module `json:"asked"`
	Module Module `json:"module"`
	Budget int    `json:"budget"`
}

// ModuleReading is memory, asked for one module within a budget, serving some bytes.
type ModuleReading struct {
	Need   Digest `json:"need"`
	For    Op     `json:"for"`
	Asked  Module `json:"asked"`
	Budget int    `json:"budget"`
	Served Module `json:"served"`
}

// ModuleTrial is the examiner or the runtime really running some bytes on its cases.
type ModuleTrial struct {
	Need Digest    `json:"need"`
	For  Op        `json:"for"`
	By   Principal `json:"by"`
	Code []byte    `json:"code"`
	// Inputs and Answers are those of each call that returned, in order.
	// For the contract variance, Series has the inputs.
	Inputs  []int64   `json:"inputs,omitempty"`
	Series  [][]int64 `json:"series,omitempty"`
	Answers []int64   `json:"answers,omitempty"`
	Cases   int       `json:"cases"`
	Passed  int       `json:"passed"`
	Fuel    int64     `json:"fuel"`
	Reason  Reason    `json:"reason,omitempty"`
}

// ModuleInstallation is the runtime making a module the implementation of an operation, in one task.
type ModuleInstallation struct {
	Need      Digest     `json:"need"`
	Task      WorkTaskID `json:"task"`
	Operation Op         `json:"operation"`
	Module    Module     `json:"module"`
}

// ModuleCall is the runtime really running a module for an invocation. Input is the first of its values.
type ModuleCall struct {
	Task       WorkTaskID       `json:"task"`
	Invocation WorkInvocationID `json:"invocation"`
	Module     Module           `json:"module"`
	Input      int64            `json:"input"`
	Output     int64            `json:"output"`
	Fuel       int64            `json:"fuel"`
	Reason     Reason           `json:"reason,omitempty"`
}

// ModuleCatalogue is the runtime's final state.
type ModuleCatalogue struct {
	Installed []ModuleInstallation `json:"installed,omitempty"`
}

// Kind implements Body.
func (*CapabilityTask) Kind() Kind { return "capability_task" }

// Kind implements Body.
func (*ModuleListing) Kind() Kind { return "module_listing" }

// Kind implements Body.
func (*ModuleSubmission) Kind() Kind { return "module_submission" }

// Kind implements Body.
func (*ModuleReview) Kind() Kind { return "module_review" }

// Kind implements Body.
func (*ModuleReading) Kind() Kind { return "module_reading" }

// Kind implements Body.
func (*ModuleTrial) Kind() Kind { return "module_trial" }

// Kind implements Body.
func (*ModuleInstallation) Kind() Kind { return "module_installation" }

// Kind implements Body.
func (*ModuleCall) Kind() Kind { return "module_call" }

// Kind implements Body.
func (*ModuleCatalogue) Kind() Kind { return "module_catalogue" }
