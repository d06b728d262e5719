package ledger

import (
	"crypto/ed25519"
	"sync/atomic"

	"github.com/morphsim/morphsim/sim/trace"
)

// A signed is everything on which a signature's validity depends.
type signed struct {
	key       [ed25519.PublicKeySize]byte
	digest    trace.Digest
	signature [ed25519.SignatureSize]byte
}

// genuine holds signatures that the oracle itself has verified, for all runs at
// once. A newer one takes an older one's place, which changes speed and nothing else.
var genuine [1 << 16]atomic.Pointer[signed]

// Verifies reports whether a signature of a digest was made with an Ed25519 key.
func Verifies(key []byte, digest trace.Digest, signature []byte) bool {
	if len(key) != ed25519.PublicKeySize || len(signature) != ed25519.SignatureSize {
		return false
	}
	claim := signed{[ed25519.PublicKeySize]byte(key), digest, [ed25519.SignatureSize]byte(signature)}
	slot := &genuine[int(signature[0])<<8|int(signature[1])]
	if known := slot.Load(); known != nil && *known == claim {
		return true
	}
	checked := claim
	if !ed25519.Verify(key, checked.digest[:], signature) {
		return false
	}
	slot.Store(&checked)
	return true
}

// SignedBy reports whether a digest bears the signature of a trusted issuer.
func (l *Ledger) SignedBy(name trace.Principal, digest trace.Digest, signature []byte) bool {
	return signedBy(&l.Trust, name, digest, signature)
}

func signedBy(trust *trace.Trust, name trace.Principal, digest trace.Digest, signature []byte) bool {
	for _, issuer := range trust.Issuers {
		if issuer.Name == name {
			return Verifies(issuer.Key, digest, signature)
		}
	}
	return false
}
