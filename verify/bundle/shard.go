package bundle

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
)

const (
	blockRuns = 128 // part of the format: it decides which trace is in which file
	maxShards = 10_000
)

// A Span is the consecutive runs of one block, from First up to but not including End.
type Span struct{ First, End int }

func (s Span) block() int { return s.First / blockRuns }

// Len returns the number of runs.
func (s Span) Len() int { return s.End - s.First }

// A Shard is every Nth block of a study, so that cheap and dear cells spread
// evenly. The zero value is the whole study.
type Shard struct{ index, count int }

// ParseShard reads "I/N", with I from 0.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || countErr != nil:
		return Shard{}, fmt.Errorf("shard %q is not of the form I/N, as in 0/4", text)
	case count < 1 || count > maxShards:
		return Shard{}, fmt.Errorf("shard %q: N must be from 1 to the limit of %d", text, maxShards)
	case index < 0 || index >= count:
		return Shard{}, fmt.Errorf("shard %q: I counts from 0; valid values: 0..%d", text, count-1)
	case count == 1:
		return Shard{}, nil
	}
	return Shard{index, count}, nil
}

// Whole reports whether the shard is the entire study.
func (s Shard) Whole() bool { return s.count == 0 }

// Part returns I and N.
func (s Shard) Part() (index, count int) { return s.index, s.stride() }

func (s Shard) stride() int { return max(s.count, 1) }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.index, s.stride()) }

// MarshalText writes the shard as "I/N".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Shard) UnmarshalText(text []byte) (err error) {
	*s, err = ParseShard(string(text))
	return err
}

// Runs returns how many of a study's runs are in the shard.
func (s Shard) Runs(of *study.Study) int {
	runs := 0
	for span := range s.spans(of, 0) {
		runs += span.Len()
	}
	return runs
}

// spans yields the shard's blocks in order, after skipping some.
func (s Shard) spans(of *study.Study, skip int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		runs := of.Runs()
		for first := (s.index + skip*s.stride()) * blockRuns; first < runs; first += s.stride() * blockRuns {
			if !yield(Span{first, min(first+blockRuns, runs)}) {
				return
			}
		}
	}
}

func (s Shard) holds(run int) bool { return run/blockRuns%s.stride() == s.index }
