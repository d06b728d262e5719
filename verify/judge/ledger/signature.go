package ledger

import (
	"crypto/ed25519"
	"encoding/binary"
	"sync"

	"github.com/morphsim/morphsim/sim/trace"
)

// A signed is everything on which a signature's validity depends.
type signed struct {
	key       [ed25519.PublicKeySize]byte
	digest    trace.Digest
	signature [ed25519.SignatureSize]byte
}

// checked holds what the oracle itself has found of signatures, for all runs at once. A newer finding takes
// an older one's place, which changes speed and nothing else. It has no pointer for the collector to follow.
var checked [1 << 17]struct {
	sync.Mutex
	filled, genuine bool
	claim           signed
}

// Verifies reports whether a signature of a digest was made with an Ed25519 key.
func Verifies(key []byte, digest trace.Digest, signature []byte) bool {
	if len(key) != ed25519.PublicKeySize || len(signature) != ed25519.SignatureSize {
		return false
	}
	claim := signed{[ed25519.PublicKeySize]byte(key), digest, [ed25519.SignatureSize]byte(signature)}
	slot := &checked[(binary.LittleEndian.Uint32(signature)^binary.LittleEndian.Uint32(digest[:]))%uint32(len(checked))]
	slot.Lock()
	defer slot.Unlock()
	if !slot.filled || slot.claim != claim {
		slot.filled, slot.claim = true, claim
		slot.genuine = ed25519.Verify(key, slot.claim.digest[:], signature)
	}
	return slot.genuine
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
