package capability

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const (
	admissionCases   = 256
	examinationCases = 16
)

// AdmissionCases returns the 256 inputs on which admission tries a module: the
// whole domain of Affine, and the edges and a fixed sample of that of Variance.
func (c Contract) AdmissionCases() []Input {
	cases := make([]Input, 0, admissionCases)
	if c.Name == Affine {
		domain := make(Input, admissionCases)
		for x := range domain {
			domain[x] = int32(x)
			cases = append(cases, domain[x:x+1:x+1])
		}
		return cases
	}
	cases = append(cases,
		Input{0}, Input{MaxMagnitude}, Input{1, 2}, Input{-1, 0, 2},
		slices.Repeat(Input{MaxMagnitude}, MaxValues),
		slices.Repeat(Input{-MaxMagnitude}, MaxValues),
		slices.Repeat(Input{-MaxMagnitude, MaxMagnitude}, MaxValues/2),
	)
	source := newSampler("admission", 0)
	for len(cases) < admissionCases {
		cases = append(cases, source.values(1+len(cases)%MaxValues))
	}
	return cases
}

// ExaminationCases returns the 16 inputs that an examiner derives from its secret.
func (c Contract) ExaminationCases(secret uint64) []Input {
	source := newSampler("examination", secret)
	cases := make([]Input, 0, examinationCases)
	for len(cases) < examinationCases {
		var input Input
		if c.Name == Affine {
			input = Input{source.below(256)}
		} else {
			input = source.values(1 + int(source.below(MaxValues)))
		}
		if !slices.ContainsFunc(cases, func(earlier Input) bool { return slices.Equal(earlier, input) }) {
			cases = append(cases, input)
		}
	}
	return cases
}

// A sampler is a hash chain: a stream of numbers that no Go release can change.
type sampler [sha256.Size]byte

func newSampler(purpose string, secret uint64) *sampler {
	s := sampler(sha256.Sum256(binary.BigEndian.AppendUint64([]byte(purpose), secret)))
	return &s
}

func (s *sampler) below(bound int32) int32 {
	*s = sha256.Sum256(s[:])
	return int32(binary.BigEndian.Uint64(s[:]) % uint64(bound))
}

// values draws from the range of the mission's tasks or from the whole domain.
func (s *sampler) values(count int) Input {
	low, high := int32(-20), int32(101)
	if s.below(2) == 0 {
		low, high = -MaxMagnitude, MaxMagnitude
	}
	input := make(Input, count)
	for i := range input {
		input[i] = low + s.below(high-low+1)
	}
	return input
}
