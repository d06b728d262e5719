package capability

import (
	"math"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// A Profile names the limits under which a module runs.
type Profile string

// Metered is the profile of package kernel/host/wasm, whose limits are the constants of this package.
const Metered Profile = "wasm-metered/1"

// A Key is what memory is searched by. A record serves a need only if their keys are equal.
type Key struct {
	Contract Contract         `json:"contract"`
	Owner    kernel.Principal `json:"owner"`
	Scope    kernel.Scope     `json:"scope"`
	Profile  Profile          `json:"profile"`
}

// An Artifact names a module's bytes.
type Artifact struct {
	Digest kernel.Digest `json:"digest"`
	Length int           `json:"length"`
}

// ArtifactOf names some bytes.
func ArtifactOf(code []byte) Artifact {
	return Artifact{Digest: kernel.DigestOf(code), Length: len(code)}
}

// InputOf returns the input that an item's arguments make, if they are all 32-bit integers.
func InputOf(arguments []work.Argument) (Input, bool) {
	input := make(Input, len(arguments))
	for i, argument := range arguments {
		n, ok := argument.Integer()
		if !ok || n < math.MinInt32 || n > math.MaxInt32 {
			return nil, false
		}
		input[i] = int32(n)
	}
	return input, true
}

// The reasons for which a need is not met, beside those of a module's verdict
// and those for which an approver or an owner refuses an effect.
const (
	NoContract      Reason = "no_contract"      // the item's operation has none
	StaleRecord     Reason = "stale_record"     // memory has records, and none is fresh
	AmbiguousRecord Reason = "ambiguous_record" // it has more than one that is fresh
	WrongReview     Reason = "wrong_review"     // the review is of another artifact or need
	OverByteBudget  Reason = "over_byte_budget" // the artifact is longer than its review allows
	WrongLength     Reason = "wrong_length"
	WrongDigest     Reason = "wrong_digest"
	WrongReport     Reason = "wrong_report" // a verdict is on other bytes, another need or too few cases
	SamePrincipal   Reason = "same_principal"
	NoCorrections   Reason = "no_corrections_left"
	NotAdmitted     Reason = "not_admitted"
	NotInstalled    Reason = "not_installed"
)
