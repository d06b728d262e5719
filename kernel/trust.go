package kernel

import (
	"cmp"
	"crypto/ed25519"
)

// An Issuer is a principal whose signatures count.
type Issuer struct {
	Name Principal
	Key  ed25519.PublicKey
}

// Trust is what a coordinator or an owner needs in order to check a grant.
// Each check returns the reason to refuse, or the empty Reason.
type Trust struct {
	Issuers []Issuer
	// SkewBound is the furthest that any clock is from the true time.
	SkewBound Time
	// Verify replaces ed25519.Verify, for example with a cache in front of it.
	Verify func(key ed25519.PublicKey, signed Digest, signature Signature) bool `sim:"-"`
}

// Lapsed reports whether an expiry may have come, allowing for a slow clock.
// Expiry is exclusive.
func (t *Trust) Lapsed(expires, clock Time) bool {
	return clock >= max(expires, -Never)-t.SkewBound // the least of times would wrap around
}

// CheckDecision checks that a trusted issuer approved exactly this proposal. It
// ignores time, and is all that reconciling, sealing and cleanup need.
func (t *Trust) CheckDecision(g *Grant) Reason {
	decision := &g.Decision
	if reason := t.checkSignature(g, decision.Issuer, decision.Digest(), decision.Signature); reason != "" {
		return reason
	}
	switch {
	case decision.Scope != g.Proposal.Scope:
		return WrongScope
	case decision.Proposal != g.Proposal.Digest():
		return WrongPlan
	}
	return ""
}

// CheckMandate checks that a trusted issuer lets the proposer act in the proposal's scope.
func (t *Trust) CheckMandate(g *Grant) Reason {
	mandate := &g.Mandate
	if reason := t.checkSignature(g, mandate.Issuer, mandate.Digest(), mandate.Signature); reason != "" {
		return reason
	}
	switch {
	case mandate.Scope != g.Proposal.Scope:
		return WrongScope
	case mandate.Subject != g.Proposal.Proposer:
		return WrongSubject
	}
	return ""
}

// CheckApprovalTime checks that neither the proposal nor its decision has lapsed.
func (t *Trust) CheckApprovalTime(g *Grant, clock Time) Reason {
	switch {
	case t.Lapsed(g.Proposal.Expires, clock):
		return ProposalExpired
	case t.Lapsed(g.Decision.Expires, clock):
		return DecisionExpired
	}
	return ""
}

// CheckTime checks that no part of a grant has lapsed.
func (t *Trust) CheckTime(g *Grant, clock Time) Reason {
	reason := t.CheckApprovalTime(g, clock)
	if reason == "" && t.Lapsed(g.Mandate.Expires, clock) {
		return MandateExpired
	}
	return reason
}

// Check checks a whole grant, as it stands at some time.
func (t *Trust) Check(g *Grant, clock Time) Reason {
	return cmp.Or(t.CheckDecision(g), t.CheckMandate(g), t.CheckTime(g, clock))
}

func (t *Trust) checkSignature(g *Grant, name Principal, signed Digest, signature Signature) Reason {
	for _, issuer := range t.Issuers {
		if issuer.Name != name || name == g.Proposal.Proposer {
			continue
		}
		if t.Verifies(issuer.Key, signed, signature) {
			return ""
		}
		return BadSignature
	}
	return UntrustedIssuer
}

// Verifies reports whether a signature of a digest was made with a key.
func (t *Trust) Verifies(key ed25519.PublicKey, signed Digest, signature Signature) bool {
	if t.Verify != nil {
		return t.Verify(key, signed, signature)
	}
	message := signed
	return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, message[:], signature)
}
