package ledger

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file recomputes the digests of signed records from their events, after the
// format in docs/architecture.md and without the code that made them.

// A form is the bytes that a digest covers.
type form struct {
	bytes []byte
}

func (f *form) numbers(numbers ...int64) {
	for _, n := range numbers {
		f.bytes = binary.AppendUvarint(f.bytes, uint64(n<<1)^uint64(n>>63))
	}
}

func (f *form) texts(texts ...string) {
	for _, text := range texts {
		f.numbers(int64(len(text)))
		f.bytes = append(f.bytes, text...)
	}
}

func (f *form) digests(digests ...trace.Digest) {
	for i := range digests {
		f.bytes = append(f.bytes, digests[i][:]...)
	}
}

// start empties the ledger's one form for a new record.
func (f *form) start(tag string) *form {
	f.bytes = f.bytes[:0]
	f.texts(tag)
	return f
}

func (f *form) ofProposal(p *trace.Proposal) trace.Digest {
	f.start("morphsim/proposal/1").texts(p.Name, string(p.Proposer), p.Scope.Tenant, p.Scope.Mission)
	f.numbers(int64(p.ExpectedEpoch))
	f.digests(p.ExpectedHead)
	f.numbers(int64(len(p.Observations)))
	for _, observation := range p.Observations {
		f.texts(observation.Name)
		f.digests(observation.Digest)
		f.numbers(int64(observation.At))
	}
	f.numbers(int64(len(p.Plan)))
	for _, step := range p.Plan {
		f.texts(string(step.Verb), string(step.Owner))
		f.numbers(int64(step.OwnerEpoch))
		f.texts(string(step.Undo))
		f.numbers(step.Units)
		f.digests(step.Input)
	}
	f.numbers(p.Budget, int64(p.Expires))
	return sha256.Sum256(f.bytes)
}

func (f *form) ofDecision(d *trace.Decision) trace.Digest {
	f.start("morphsim/decision/1").texts(string(d.Issuer))
	f.digests(d.Proposal)
	f.texts(d.Scope.Tenant, d.Scope.Mission)
	f.numbers(int64(d.Expires))
	return sha256.Sum256(f.bytes)
}

func (f *form) ofMandate(m *trace.Mandate) trace.Digest {
	f.start("morphsim/mandate/1").texts(string(m.Issuer), string(m.Subject), m.Scope.Tenant, m.Scope.Mission)
	f.numbers(int64(m.Expires))
	return sha256.Sum256(f.bytes)
}

func (f *form) ofHead(h *trace.Swap) trace.Digest {
	f.start("morphsim/head/1").texts(h.Scope.Tenant, h.Scope.Mission)
	f.numbers(int64(h.Epoch))
	f.digests(h.Parent, h.Proposal, h.Decision)
	return sha256.Sum256(f.bytes)
}
