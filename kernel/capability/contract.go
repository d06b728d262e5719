package capability

import (
	"fmt"
	"slices"
)

// A ContractName names a family of contracts that share an interface.
type ContractName string

// The contracts that a module can be held to.
const (
	// Affine is (A·x + B) mod 256, for x in 0..255.
	Affine ContractName = "affine"
	// Variance is the exact population variance of n values, times n² so that
	// it is an integer.
	Variance ContractName = "variance"
)

// The domain of Variance. Its largest result is below 2⁵³, so JSON keeps it exact.
const (
	MaxValues    = 64
	MaxMagnitude = 1_000_000
)

// A Contract is the function that a module must compute. Contracts that differ
// in any field are different contracts.
type Contract struct {
	Name ContractName `json:"name"`
	// A and B are the coefficients of Affine, and zero otherwise.
	A uint8 `json:"a,omitempty"`
	B uint8 `json:"b,omitempty"`
}

// DefaultAffine is the affine contract with its default coefficients.
var DefaultAffine = Contract{Name: Affine, A: 3, B: 7}

func (c Contract) String() string {
	if c.Name == Affine {
		return fmt.Sprintf("%s(a=%d,b=%d)", c.Name, c.A, c.B)
	}
	return string(c.Name)
}

// Known reports whether c is one of the contracts above.
func (c Contract) Known() bool { return c.Name == Affine || c == Contract{Name: Variance} }

// An Input is the argument of one call: x alone for Affine, the values for Variance.
type Input []int32

// Covers reports whether input lies in the contract's domain. Admission says
// nothing about any other input.
func (c Contract) Covers(input Input) bool {
	if c.Name == Affine {
		return len(input) == 1 && 0 <= input[0] && input[0] <= 255
	}
	return c.Known() && 1 <= len(input) && len(input) <= MaxValues &&
		-MaxMagnitude <= slices.Min(input) && slices.Max(input) <= MaxMagnitude
}

// Expected is the right result for an input that the contract covers.
func (c Contract) Expected(input Input) int64 {
	if c.Name == Affine {
		return (int64(c.A)*int64(input[0]) + int64(c.B)) % 256
	}
	// n² times the variance is the sum of the squared differences of all pairs.
	var sum int64
	for i, x := range input {
		for _, y := range input[:i] {
			sum += int64(x-y) * int64(x-y)
		}
	}
	return sum
}
