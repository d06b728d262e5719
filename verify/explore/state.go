package explore

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// A state is a world, as the numbers of its parts.
type state struct {
	history historyID
	left    [faultKinds]uint8 // how many more of each fault may strike
	locals  []localID         // one for each process that there is so far
	flight  []eventID         // the messages in flight, sorted
	// urgent holds what happens before anything else, oldest first. A state is kept only with none.
	urgent []eventID
}

func (s *state) copy(from *state) {
	s.history, s.left = from.history, from.left
	s.locals = append(s.locals[:0], from.locals...)
	s.flight = append(s.flight[:0], from.flight...)
	s.urgent = append(s.urgent[:0], from.urgent...)
}

// remove takes away one copy of a message.
func (s *state) remove(e eventID) {
	if at := slices.Index(s.urgent, e); at >= 0 {
		s.urgent = slices.Delete(s.urgent, at, at+1)
	} else if at := slices.Index(s.flight, e); at >= 0 {
		s.flight = slices.Delete(s.flight, at, at+1)
	}
}

func (s *state) launch(e eventID) {
	at, _ := slices.BinarySearch(s.flight, e)
	s.flight = slices.Insert(s.flight, at, e)
}

func (s *state) encode(to []byte) []byte {
	to = binary.AppendUvarint(append(append(to, s.left[:]...), byte(len(s.locals))), uint64(s.history))
	return appendNumbers(appendNumbers(to, s.locals), s.flight)
}

func (s *state) decode(encoded []byte) {
	encoded = encoded[copy(s.left[:], encoded):]
	processes, encoded := encoded[0], encoded[1:]
	next := func() uint64 {
		n, size := binary.Uvarint(encoded)
		encoded = encoded[size:]
		return n
	}
	s.history, s.locals, s.flight, s.urgent = historyID(next()), s.locals[:0], s.flight[:0], s.urgent[:0]
	for range processes {
		s.locals = append(s.locals, localID(next()))
	}
	s.flight = appendDecoded(s.flight, encoded)
}

func appendDecoded[T ~uint32](to []T, encoded []byte) []T {
	for len(encoded) > 0 {
		n, size := binary.Uvarint(encoded)
		to, encoded = append(to, T(n)), encoded[size:]
	}
	return to
}

func appendNumbers[T ~uint32](to []byte, numbers []T) []byte {
	for _, n := range numbers {
		to = binary.AppendUvarint(to, uint64(n))
	}
	return to
}

// A node is the number of a state, in the order of discovery.
type node uint32

// A stateSet numbers encoded states. It compares them whole, so two are never
// confused, and holds no pointers, which spares the collector.
type stateSet struct {
	bytes   []byte
	ends    []int
	buckets []node // open addressing; a node plus one, or 0 for none
	seed    maphash.Seed
}

func newStateSet() *stateSet { return &stateSet{buckets: make([]node, 1024), seed: maphash.MakeSeed()} }

func (s *stateSet) len() int { return len(s.ends) }

func (s *stateSet) at(n node) []byte {
	if n == 0 {
		return s.bytes[:s.ends[0]]
	}
	return s.bytes[s.ends[n-1]:s.ends[n]]
}

func (s *stateSet) add(encoded []byte) (n node, added bool) {
	bucket := s.bucket(encoded)
	if *bucket != 0 {
		return *bucket - 1, false
	}
	s.bytes = append(s.bytes, encoded...)
	s.ends = append(s.ends, len(s.bytes))
	if *bucket = node(s.len()); 2*s.len() > len(s.buckets) {
		s.buckets = make([]node, 2*len(s.buckets))
		for n := range node(s.len()) {
			*s.bucket(s.at(n)) = n + 1
		}
	}
	return node(s.len() - 1), true
}

// bucket returns the place that holds a state, or else the empty one that would.
func (s *stateSet) bucket(encoded []byte) *node {
	for at := maphash.Bytes(s.seed, encoded); ; at++ {
		bucket := &s.buckets[at&uint64(len(s.buckets)-1)]
		if *bucket == 0 || bytes.Equal(s.at(*bucket-1), encoded) {
			return bucket
		}
	}
}

// A catalogue numbers the distinct keys that it is given, and keeps a value for each.
type catalogue[ID ~uint32, K comparable, V any] struct {
	ids    map[K]ID
	values []V
}

// intern calls value only for a new key.
func (c *catalogue[ID, K, V]) intern(key K, value func() V) ID {
	id, known := c.ids[key]
	if !known {
		if c.ids == nil {
			c.ids = map[K]ID{}
		}
		id = ID(len(c.values))
		c.ids[key], c.values = id, append(c.values, value())
	}
	return id
}
