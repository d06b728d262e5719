package trace

// The events of this file are the admission chain: who is trusted, and what they signed.

// A Principal is someone who proposes, signs or acts.
type Principal string

// A Scope is a tenant's mission. Each scope has one head.
type Scope struct {
	Tenant  string `json:"tenant"`
	Mission string `json:"mission"`
}

// String returns "tenant/mission".
func (s Scope) String() string { return s.Tenant + "/" + s.Mission }

// An Epoch counts the successors of a head, or the changes of an owner's authority.
type Epoch int64

// An Issuer is a principal whose Ed25519 signatures owners accept.
type Issuer struct {
	Name Principal `json:"name"`
	Key  []byte    `json:"key"`
}

// Trust is the configuration that every owner shares.
type Trust struct {
	Issuers   []Issuer `json:"issuers"`
	SkewBound Time     `json:"skew_bound"`
	// Budget is the most that one tenant may have reserved at once.
	Budget int64 `json:"budget"`
}

// An Observation is evidence on which a proposal rests.
type Observation struct {
	Name   string `json:"name"`
	Digest Digest `json:"digest"`
	At     Time   `json:"at"`
}

// A Step is one effect of a plan. With no Undo it cannot be undone.
type Step struct {
	Verb       Op     `json:"verb"`
	Owner      Actor  `json:"owner"`
	OwnerEpoch Epoch  `json:"owner_epoch,omitempty"`
	Undo       Op     `json:"undo,omitempty"`
	Units      int64  `json:"units,omitempty"`
	Input      Digest `json:"input,omitzero"`
}

// Proposal is a change that someone asks for, with everything that its digest covers.
type Proposal struct {
	Digest        Digest        `json:"digest"`
	Name          string        `json:"name"`
	Proposer      Principal     `json:"proposer"`
	Scope         Scope         `json:"scope"`
	ExpectedEpoch Epoch         `json:"expected_epoch"`
	ExpectedHead  Digest        `json:"expected_head"`
	Observations  []Observation `json:"observations,omitempty"`
	Plan          []Step        `json:"plan"`
	Budget        int64         `json:"budget"`
	Expires       Time          `json:"expires"`
}

// Decision is the signed approval of one proposal.
type Decision struct {
	Digest    Digest    `json:"digest"`
	Issuer    Principal `json:"issuer"`
	Proposal  Digest    `json:"proposal"`
	Scope     Scope     `json:"scope"`
	Expires   Time      `json:"expires"`
	Signature []byte    `json:"signature"`
}

// Mandate is a subject's signed permission to act in a scope.
type Mandate struct {
	Digest    Digest    `json:"digest"`
	Issuer    Principal `json:"issuer"`
	Subject   Principal `json:"subject"`
	Scope     Scope     `json:"scope"`
	Expires   Time      `json:"expires"`
	Signature []byte    `json:"signature"`
}

// Kind implements Body.
func (*Trust) Kind() Kind { return "trust" }

// Kind implements Body.
func (*Proposal) Kind() Kind { return "proposal" }

// Kind implements Body.
func (*Decision) Kind() Kind { return "decision" }

// Kind implements Body.
func (*Mandate) Kind() Kind { return "mandate" }
