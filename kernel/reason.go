package kernel

// A Reason says why something was refused or given up. The empty Reason is none.
type Reason string

// Reasons that a grant does not hold.
const (
	UntrustedIssuer Reason = "untrusted_issuer"
	BadSignature    Reason = "bad_signature"
	WrongScope      Reason = "wrong_scope"
	WrongPlan       Reason = "wrong_plan"
	WrongSubject    Reason = "wrong_subject"
	ProposalExpired Reason = "proposal_expired"
	DecisionExpired Reason = "decision_expired"
	MandateExpired  Reason = "mandate_expired"
	MandateRevoked  Reason = "mandate_revoked"
)

// Reasons that are an owner's or the store's own.
const (
	StaleEpoch      Reason = "stale_epoch"
	IdentityReused  Reason = "identity_reused"
	Sealed          Reason = "sealed"
	UnknownResource Reason = "unknown_resource"
	OverBudget      Reason = "over_budget"
	AtCapacity      Reason = "at_capacity"
	OwnerDenied     Reason = "owner_denied"
	Conflict        Reason = "conflict"    // the condition of an append or a swap was not met
	Unsupported     Reason = "unsupported" // with Unknown: the owner has no such call
)

// Reasons that are a coordinator's own.
const (
	MalformedPlan      Reason = "malformed_plan"
	UnknownHead        Reason = "unknown_head"
	MissingObservation Reason = "missing_observation"
	StaleObservation   Reason = "stale_observation"
	PolicyDenied       Reason = "policy_denied"
	Withdrawn          Reason = "withdrawn"     // it was told to retire before its intent to commit
	Unsent             Reason = "unsent"        // no request under the identity was let in, and none will be sent
	NeverArrived       Reason = "never_arrived" // it was absent when no request could still take effect
	Unavailable        Reason = "unavailable"   // one identity after another came to nothing
	InDoubt            Reason = "in_doubt"      // the owner's promises cannot settle a step
)
