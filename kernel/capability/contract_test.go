package capability_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/kernel/capability"
)

var variance = capability.Contract{Name: capability.Variance}

func TestAffineIsTriedOnItsWholeDomain(t *testing.T) {
	assert.EqualValues(t, 100, capability.DefaultAffine.Expected(capability.Input{31}))
	cases := capability.DefaultAffine.AdmissionCases()
	assert.Len(t, cases, 256)
	for x, input := range cases {
		assert.Equal(t, capability.Input{int32(x)}, input)
	}
}

func TestVarianceIsTheMeanSquaredDeviation(t *testing.T) {
	for _, input := range variance.AdmissionCases() {
		n := int64(len(input))
		mean, want := new(big.Rat), new(big.Rat)
		for _, x := range input {
			mean.Add(mean, big.NewRat(int64(x), n))
		}
		for _, x := range input {
			deviation := new(big.Rat).Sub(big.NewRat(int64(x), 1), mean)
			want.Add(want, deviation.Mul(deviation, deviation))
		}
		assert.Equal(t, want.Quo(want, big.NewRat(n, 1)).String(), big.NewRat(variance.Expected(input), n*n).String())
		assert.Less(t, variance.Expected(input), int64(1)<<53)
	}
}

func TestCasesFollowFromTheSecretAndLieInTheDomain(t *testing.T) {
	for _, contract := range []capability.Contract{capability.DefaultAffine, variance} {
		hidden := contract.ExaminationCases(1)
		assert.Len(t, hidden, 16)
		assert.Equal(t, hidden, contract.ExaminationCases(1))
		assert.NotEqual(t, hidden, contract.ExaminationCases(2))
		for _, input := range slices.Concat(hidden, contract.AdmissionCases()) {
			assert.True(t, contract.Covers(input), "%s on %v", contract, input)
		}
	}
}

func TestDomainsEndWhereStated(t *testing.T) {
	for _, input := range []capability.Input{nil, {-1}, {256}, {1, 2}} {
		assert.False(t, capability.DefaultAffine.Covers(input), "%v", input)
	}
	for _, input := range []capability.Input{nil, {1_000_001}, {-1_000_001}, make(capability.Input, 65)} {
		assert.False(t, variance.Covers(input), "%v", input)
	}
	assert.False(t, capability.Contract{Name: "median"}.Covers(capability.Input{1}))
}
