package sim

import "math/bits"

// A Source is where every choice of a run comes from. Its streams are named and
// independent, so a new stream shifts no other. By convention 0 is the plainest
// answer to any choice, which is what shrinking moves towards.
type Source interface {
	// Stream opens a stream. A run opens each name once, and keeps what it got.
	Stream(name string) Stream
}

// A Stream is one sequence of choices.
type Stream interface {
	// Below returns a number from 0 to n-1. It needs n > 0.
	Below(n uint64) uint64
}

// Between draws a number from low to high, both included.
func Between[T ~int | ~int64](s Stream, low, high T) T {
	return low + T(s.Below(uint64(high-low)+1))
}

// Pick draws one element.
func Pick[T any](s Stream, from []T) T { return from[s.Below(uint64(len(from)))] }

// OneIn is true once in n draws, and false for the plainest choice.
func OneIn(s Stream, n uint64) bool { return s.Below(n) == n-1 }

// Seed is the Source of a simulation: SplitMix64 streams, keyed by name.
type Seed uint64

// Stream implements Source.
func (s Seed) Stream(name string) Stream {
	state := uint64(s.Derive(0))
	for i := range len(name) {
		state = mix(state + golden + uint64(name[i]))
	}
	return (*splitMix)(&state)
}

// Derive returns the nth of a family of unrelated seeds.
func (s Seed) Derive(n uint64) Seed { return Seed(mix(mix(uint64(s)+golden) + n*golden)) }

type splitMix uint64

const golden = 0x9e3779b97f4a7c15

// Below scales a 64-bit draw. Its bias is under n/2⁶⁴, and it always takes exactly
// one draw, so runs that differ only in n stay paired.
func (s *splitMix) Below(n uint64) uint64 {
	*s += golden
	high, _ := bits.Mul64(mix(uint64(*s)), n)
	return high
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Choices is a Source that replays written-out streams. A choice that it does not
// list is 0, and one that is too large is the largest allowed.
type Choices map[string][]uint64

// Stream implements Source.
func (c Choices) Stream(name string) Stream {
	rest := listed(c[name])
	return &rest
}

type listed []uint64

func (l *listed) Below(n uint64) uint64 {
	if len(*l) == 0 {
		return 0
	}
	choice := min((*l)[0], n-1)
	*l = (*l)[1:]
	return choice
}

// A Recorder is a Source that writes down what another one chose.
type Recorder struct {
	From Source
	Made Choices
}

// Stream implements Source.
func (r Recorder) Stream(name string) Stream {
	return recording{from: r.From.Stream(name), made: r.Made, name: name}
}

type recording struct {
	from Stream
	made Choices
	name string
}

func (r recording) Below(n uint64) uint64 {
	choice := r.from.Below(n)
	r.made[r.name] = append(r.made[r.name], choice)
	return choice
}
