package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Seeds is a set of seeds in rising order, held as ranges so that its size costs no memory.
type Seeds struct{ ranges []seedRange }

type seedRange struct {
	first, last uint32
	before      int64 // how many seeds the earlier ranges hold
}

// defaultSeeds are those of the published mission study.
var defaultSeeds = Seeds{[]seedRange{{first: 101, last: 132}}}

// ParseSeeds reads seeds and ranges with commas between them, such as "7,101..132".
func ParseSeeds(text string) (Seeds, error) {
	var ranges []seedRange
	for part := range strings.SplitSeq(text, ",") {
		r, err := parseSeedRange(part)
		if err != nil {
			return Seeds{}, err
		}
		ranges = append(ranges, r)
	}
	return joinSeeds(ranges)
}

func readSeeds(n *node, what string) (Seeds, error) {
	items, err := n.Values(what)
	if err != nil {
		return Seeds{}, err
	}
	ranges := make([]seedRange, len(items))
	for i, item := range items {
		text, err := item.Scalar(what)
		if err != nil {
			return Seeds{}, err
		}
		if ranges[i], err = parseSeedRange(text); err != nil {
			return Seeds{}, item.Errorf("%s: %v", what, err)
		}
	}
	seeds, err := joinSeeds(ranges)
	if err != nil {
		return Seeds{}, n.Errorf("%s: %v", what, err)
	}
	return seeds, nil
}

func parseSeedRange(text string) (seedRange, error) {
	s, err := parseSpan(strings.TrimSpace(text))
	if err != nil {
		return seedRange{}, err
	}
	first, last, err := s.Whole(1, math.MaxUint32)
	return seedRange{first: uint32(first), last: uint32(last)}, err
}

// joinSeeds sorts ranges and joins neighbours, so that a set has one form however it was written.
func joinSeeds(ranges []seedRange) (Seeds, error) {
	slices.SortFunc(ranges, func(a, b seedRange) int { return cmp.Compare(a.first, b.first) })
	var joined []seedRange
	var count int64
	for _, r := range ranges {
		r.before = count
		count += int64(r.last-r.first) + 1
		switch end := len(joined) - 1; {
		case end >= 0 && r.first <= joined[end].last:
			return Seeds{}, fmt.Errorf("seed %d is given twice", r.first)
		case end >= 0 && r.first == joined[end].last+1:
			joined[end].last = r.last
		default:
			joined = append(joined, r)
		}
	}
	if count > maxRuns {
		return Seeds{}, fmt.Errorf("%d seeds are more than the limit of %d runs", count, maxRuns)
	}
	return Seeds{joined}, nil
}

// Len returns the number of seeds.
func (s Seeds) Len() int {
	if len(s.ranges) == 0 {
		return 0
	}
	end := s.ranges[len(s.ranges)-1]
	return int(end.before) + int(end.last-end.first) + 1
}

// At returns the seed at a position from 0.
func (s Seeds) At(position int) uint32 {
	r := s.ranges[sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].before > int64(position) })-1]
	return r.first + uint32(int64(position)-r.before)
}

// position is the inverse of At.
func (s Seeds) position(seed uint32) (position int, found bool) {
	i := sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].last >= seed })
	if i == len(s.ranges) || seed < s.ranges[i].first {
		return 0, false
	}
	return int(s.ranges[i].before) + int(seed-s.ranges[i].first), true
}

// String returns what ParseSeeds reads.
func (s Seeds) String() string { return strings.Join(s.parts(), ", ") }

func (s Seeds) parts() []string {
	parts := make([]string, len(s.ranges))
	for i, r := range s.ranges {
		parts[i] = strconv.FormatUint(uint64(r.first), 10)
		if r.last != r.first {
			parts[i] += ".." + strconv.FormatUint(uint64(r.last), 10)
		}
	}
	return parts
}

func (s Seeds) equal(other Seeds) bool { return slices.Equal(s.ranges, other.ranges) }

// covers reports whether every seed of other is in s.
func (s Seeds) covers(other Seeds) bool {
	for _, r := range other.ranges {
		first, hasFirst := s.position(r.first)
		last, hasLast := s.position(r.last)
		if !hasFirst || !hasLast || last-first != int(r.last-r.first) {
			return false
		}
	}
	return true
}
