package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// A Store makes values and takes them apart. Slices that it returns must not be
// changed. It is for one goroutine, and Fork makes one for another.
type Store struct {
	Budget
	*contents
	counting [shortRow]Value // 1..n, once it has been made
}

// The contents are what a Store shares with its forks.
type contents struct {
	sets Table // the elements, in order
	// functions holds the domain, and then the result for each of its elements.
	functions Table

	mu      sync.RWMutex
	texts   []string
	numbers map[string]uint32
}

// NewStore returns an empty Store.
func NewStore() *Store {
	return &Store{Budget: Budget{Allowance: &Allowance{}}, contents: &contents{numbers: map[string]uint32{}}}
}

// Fork returns a Store with the same values and the same limits.
func (s *Store) Fork() *Store {
	return &Store{Budget: Budget{Allowance: s.Allowance}, contents: s.contents}
}

type shape struct {
	size    uint32 // counts elements at every level, up to the most that it can hold
	nesting uint32
}

// rowBytes is about what a row takes beside its values.
const rowBytes = 48

func (s *Store) shapeOf(v Value) shape {
	switch v.Kind() {
	case Set:
		return s.sets.entry(uint32(v)).shape
	case Function:
		return s.functions.entry(uint32(v)).shape
	default:
		return shape{}
	}
}

// Size counts the elements of a set or the results of a function, and theirs in turn.
func (s *Store) Size(v Value) int64 { return int64(s.shapeOf(v).size) }

// intern returns the set or function of a row.
func (s *Store) intern(kind Kind, row []Value) Value {
	s.Spend(len(row))
	c, uncounted := &s.sets, 0
	if kind == Function {
		c, uncounted = &s.functions, 1
	}
	hash := hashOf(row)
	if number, found := c.find(row, hash); found {
		return tagged(kind, number)
	}
	var size uint64
	var nesting uint32
	for i, v := range row {
		inner := s.shapeOf(v)
		if nesting = max(nesting, inner.nesting); i >= uncounted {
			size += 1 + uint64(inner.size)
		}
	}
	if nesting >= MaxNesting {
		panic(Limit(fmt.Sprintf("the limit of %d values within each other", MaxNesting)))
	}
	number, added := c.insert(row, hash, shape{uint32(min(size, math.MaxUint32)), nesting + 1})
	if added {
		s.Keep(int64(8*len(row) + rowBytes))
	}
	return tagged(kind, number)
}

// shortRow is the longest row that is built without allocating, and searched by scanning.
const shortRow = 16

// computed marks the number of a string that no spec spells out.
const computed = 1 << 31

func (s *Store) text(kind Kind, text string, mark uint32) Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	number, known := s.numbers[text]
	if !known {
		if mark == computed {
			s.Keep(int64(len(text) + rowBytes))
		}
		number = uint32(len(s.texts)) | mark
		s.texts, s.numbers[text] = append(s.texts, text), number
	}
	return tagged(kind, number)
}

// Computed returns a string that an evaluation has made. New ones sort last, and by
// their text, so that no order depends on which goroutine came first.
func (s *Store) Computed(text string) Value {
	s.Spend(len(text))
	return s.text(String, text, computed)
}

// String returns a string. Strings and model values sort in the order in which their texts were first seen.
func (s *Store) String(text string) Value { return s.text(String, text, 0) }

// Model returns the model value of a name.
func (s *Store) Model(name string) Value { return s.text(Model, name, 0) }

// Text returns the text of a String or the name of a Model value.
func (s *Store) Text(v Value) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.texts[uint32(v)&^computed]
}

// Set returns the set of some elements, which it reorders.
func (s *Store) Set(elements ...Value) Value {
	s.Spend(len(elements))
	slices.SortFunc(elements, s.Compare)
	return s.Ordered(slices.Compact(elements))
}

// Ordered is Set for elements that are already distinct and in order.
func (s *Store) Ordered(elements []Value) Value {
	return s.intern(Set, elements)
}

// Union returns the elements of two sets together.
func (s *Store) Union(a, b Value) Value {
	x, y := s.Elements(a), s.Elements(b)
	if len(x) < len(y) {
		a, x, y = b, y, x
	}
	merged, size := make([]Value, 0, 4*shortRow), len(x)
	s.Spend(size)
	for _, v := range y {
		at, found := slices.BinarySearchFunc(x, v, s.Compare)
		if merged, x = append(merged, x[:at]...), x[at:]; !found {
			merged = append(merged, v)
		}
	}
	if len(merged)+len(x) == size {
		return a
	}
	return s.Ordered(append(merged, x...))
}

// Interval returns the set of the integers from low to high.
func (s *Store) Interval(low, high int64) Value {
	elements := make([]Value, 0, shortRow)
	for n := low; n <= high; n++ {
		elements = append(elements, Int(int32(n)))
	}
	return s.Ordered(elements)
}

// Elements returns the elements of a Set, in order.
func (s *Store) Elements(set Value) []Value { return s.sets.Row(uint32(set)) }

// scannedSet is the largest set in which comparing every word is faster than ordering a few sets or functions.
const scannedSet = 256

// Index returns the place of v among the elements of a Set, or -1.
func (s *Store) Index(set, v Value) int {
	elements := s.Elements(set)
	if len(elements) <= shortRow || v.Kind() >= Set && len(elements) <= scannedSet {
		return slices.Index(elements, v)
	}
	if at := uint64(v - elements[0]); at < uint64(len(elements)) && elements[at] == v { // as in an interval
		return int(at)
	}
	if at, found := slices.BinarySearchFunc(elements, v, s.Compare); found {
		return at
	}
	return -1
}

// Function returns the function that has one result for each element of a Set, in order.
func (s *Store) Function(domain Value, results []Value) Value {
	return s.intern(Function, append(append(make([]Value, 0, shortRow), domain), results...))
}

// Pairs returns the function that maps each of some distinct keys to the result beside it.
func (s *Store) Pairs(keys, results []Value) Value {
	domain := s.Set(append(make([]Value, 0, shortRow), keys...)...)
	ordered := append(make([]Value, 0, shortRow), results...)
	for i, key := range keys {
		ordered[s.Index(domain, key)] = results[i]
	}
	return s.Function(domain, ordered)
}

// Tuple returns the sequence of some items.
func (s *Store) Tuple(items ...Value) Value {
	n := len(items)
	if n >= shortRow {
		return s.Function(s.Interval(1, int64(n)), items)
	}
	if s.counting[n] == 0 {
		s.counting[n] = s.Interval(1, int64(n))
	}
	return s.Function(s.counting[n], items)
}

// Parts returns the domain of a Function, and its results in the domain's order.
func (s *Store) Parts(function Value) (domain Value, results []Value) {
	row := s.functions.Row(uint32(function))
	return row[0], row[1:]
}

// With returns a Function that differs from another in the result at one place.
func (s *Store) With(function Value, index int, result Value) Value {
	old := s.functions.Row(uint32(function))
	if old[1+index] == result {
		return function
	}
	row := append(make([]Value, 0, shortRow), old...)
	row[1+index] = result
	return s.intern(Function, row)
}

// Items returns the items of v, if it is a sequence.
func (s *Store) Items(v Value) (items []Value, isSequence bool) {
	if v.Kind() != Function {
		return nil, false
	}
	domain, items := s.Parts(v)
	keys := s.Elements(domain)
	return items, len(keys) == 0 || keys[0] == Int(1) && keys[len(keys)-1] == Int(int32(len(keys)))
}

// Compare orders values as TLC lists them: smaller collections first, then part by part.
func (s *Store) Compare(a, b Value) int {
	if a.Kind() == String && b.Kind() == String && a&b&computed != 0 {
		return cmp.Compare(s.Text(a), s.Text(b))
	}
	if a == b || a.Kind() != b.Kind() || a.Kind() < Set {
		return cmp.Compare(a, b)
	}
	rows := &s.sets
	if a.Kind() == Function {
		rows = &s.functions
	}
	x, y := rows.Row(uint32(a)), rows.Row(uint32(b))
	if len(x) != len(y) {
		return cmp.Compare(len(x), len(y))
	}
	s.Spend(1 + len(x)/shortRow)
	return slices.CompareFunc(x, y, s.Compare)
}
