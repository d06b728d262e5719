package trace

// The events of this file are what coordinators were told, and what they said.
// The oracle holds what they say against what owners and the store did.

// Launch is a coordinator being started. One that carries out a transition names
// its proposal and grant; one that runs another protocol names none.
type Launch struct {
	Coordinator Actor  `json:"coordinator"`
	Proposal    Digest `json:"proposal,omitzero"`
	Decision    Digest `json:"decision,omitzero"`
	Mandate     Digest `json:"mandate,omitzero"`
	// Policy is what it is told to demand of the proposal before admitting it.
	Policy AdmissionPolicy `json:"policy,omitzero"`
	// Trust is its own, if it is not given the owners'.
	Trust *Trust `json:"trust,omitempty"`
	// OwnVerbs lists the owners that its terms name, whom the vocabulary does not bind.
	OwnVerbs []Actor `json:"own_verbs,omitempty"`
}

// An AdmissionPolicy is what an organization demands of a proposal, beyond a valid grant.
type AdmissionPolicy struct {
	// Observations names those that it must rest on, and MaxAge is how old each may be.
	Observations []string `json:"observations,omitempty"`
	MaxAge       Time     `json:"max_age,omitempty"`
	// MaxBudget is the largest budget allowed, if it is not 0.
	MaxBudget int64 `json:"max_budget,omitempty"`
}

// A Stage is where a coordinator says it stands.
type Stage string

// The stages of a coordinator.
const (
	Working Stage = "working"
	Blocked Stage = "blocked" // an owner cannot say what became of an operation
	Holding Stage = "holding" // it has done its part, and waits to be told more
	Ended   Stage = "ended"
)

// Status is a coordinator's process, the event's actor, reporting a new stage.
type Status struct {
	Stage Stage `json:"stage"`
	// Resource is the specialist or team whose receipt it holds.
	Resource OperationID `json:"resource,omitempty"`
}

// Retire is the order to a coordinator to close what it began.
type Retire struct {
	Coordinator Actor `json:"coordinator"`
}

// Kind implements Body.
func (*Launch) Kind() Kind { return "launch" }

// Kind implements Body.
func (*Status) Kind() Kind { return "status" }

// Kind implements Body.
func (*Retire) Kind() Kind { return "retire" }
