package trace

// The events of this file are what owners did. The actor is the owner.

// The verbs that the oracle gives a meaning of their own.
const (
	OpReserve    Op = "reserve"
	OpActivate   Op = "activate"
	OpAttach     Op = "attach"
	OpCheckpoint Op = "checkpoint"
	OpFence      Op = "fence"
)

// A Reason says why something was refused or given up.
type Reason string

// Admission is an owner accepting the grant for a planned effect, just before the effect.
type Admission struct {
	Operation OperationID `json:"operation"`
	Proposal  Digest      `json:"proposal"`
	Decision  Digest      `json:"decision"`
	Mandate   Digest      `json:"mandate"`
}

// Effect is a material change that an owner made for one step of a plan.
type Effect struct {
	Operation OperationID `json:"operation"`
	Proposal  Digest      `json:"proposal"`
	Scope     Scope       `json:"scope"`
	Step      int         `json:"step"`
	Verb      Op          `json:"verb"`
	// Resource is set for cleanup only: the operation whose effect this acts on.
	Resource OperationID `json:"resource,omitempty"`
	// Input is the digest of the effect's input, if it takes one.
	Input Digest `json:"input,omitzero"`
}

// Refusal is an owner saying no to an operation, for good.
type Refusal struct {
	Operation OperationID `json:"operation"`
	Proposal  Digest      `json:"proposal"`
	Verb      Op          `json:"verb"`
	Resource  OperationID `json:"resource,omitempty"`
	Reason    Reason      `json:"reason"`
}

// Repeat is an owner giving its first answer again, to a request that it has seen or sealed.
type Repeat struct {
	Operation OperationID `json:"operation"`
	Sealed    bool        `json:"sealed,omitempty"`
}

// Seal is an owner refusing, for ever, an identity that it has not seen.
type Seal struct {
	Operation OperationID `json:"operation"`
	Proposal  Digest      `json:"proposal"`
}

// Revocation is an owner recording that a mandate is revoked.
type Revocation struct {
	Mandate Digest `json:"mandate"`
}

// Rotation is an owner moving to a new epoch of its own.
type Rotation struct {
	Epoch Epoch `json:"epoch"`
}

// A JobState is what became of a job.
type JobState string

// The states of a job.
const (
	JobAdmitted JobState = "admitted"
	JobFenced   JobState = "fenced" // refused, because the resource has a fence
	JobEnded    JobState = "ended"
)

// Job is a change in the work that runs on a resource.
type Job struct {
	Proposal Digest      `json:"proposal"`
	Resource OperationID `json:"resource"`
	State    JobState    `json:"state"`
}

// Holdings is an owner's final state: the operations whose effects it still holds.
type Holdings struct {
	Resources []OperationID `json:"resources"`
}

// Kind implements Body.
func (*Admission) Kind() Kind { return "admission" }

// Kind implements Body.
func (*Effect) Kind() Kind { return "effect" }

// Kind implements Body.
func (*Refusal) Kind() Kind { return "refusal" }

// Kind implements Body.
func (*Repeat) Kind() Kind { return "repeat" }

// Kind implements Body.
func (*Seal) Kind() Kind { return "seal" }

// Kind implements Body.
func (*Revocation) Kind() Kind { return "revocation" }

// Kind implements Body.
func (*Rotation) Kind() Kind { return "rotation" }

// Kind implements Body.
func (*Job) Kind() Kind { return "job" }

// Kind implements Body.
func (*Holdings) Kind() Kind { return "holdings" }
