package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Store makes values and takes them apart. Slices that it returns must not be
// changed. It is for one goroutine, and the zero Store is ready to use.
type Store struct {
	Budget

	texts   []string
	numbers map[string]uint32
	sets    collection // the elements, in order
	// functions holds the domain, and then the result for each of its elements.
	functions collection
}

// A collection holds the sets, or the functions.
type collection struct {
	Table
	shapes []shape // of each row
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
		return s.sets.shapes[uint32(v)]
	case Function:
		return s.functions.shapes[uint32(v)]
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
	number, added := c.Add(row)
	if !added {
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
	c.shapes = append(c.shapes, shape{uint32(min(size, math.MaxUint32)), nesting + 1})
	if s.Keep(int64(8*len(row) + rowBytes)); nesting >= MaxNesting {
		panic(Limit(fmt.Sprintf("the limit of %d values within each other", MaxNesting)))
	}
	return tagged(kind, number)
}

// shortRow is the longest row that is built without allocating, and searched by scanning.
const shortRow = 16

func (s *Store) text(kind Kind, text string) Value {
	number, known := s.numbers[text]
	if !known {
		if s.numbers == nil {
			s.numbers = map[string]uint32{}
		}
		number = uint32(len(s.texts))
		s.texts, s.numbers[text] = append(s.texts, text), number
	}
	return tagged(kind, number)
}

// String returns a string. Strings and model values sort in the order in which their texts were first seen.
func (s *Store) String(text string) Value { return s.text(String, text) }

// Model returns the model value of a name.
func (s *Store) Model(name string) Value { return s.text(Model, name) }

// Text returns the text of a String or the name of a Model value.
func (s *Store) Text(v Value) string { return s.texts[uint32(v)] }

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

// Index returns the place of v among the elements of a Set, or -1.
func (s *Store) Index(set, v Value) int {
	elements := s.Elements(set)
	if len(elements) <= shortRow {
		return slices.Index(elements, v)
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
	return s.Function(s.Interval(1, int64(len(items))), items)
}

// Parts returns the domain of a Function, and its results in the domain's order.
func (s *Store) Parts(function Value) (domain Value, results []Value) {
	row := s.functions.Row(uint32(function))
	return row[0], row[1:]
}

// With returns a Function that differs from another in the result at one place.
func (s *Store) With(function Value, index int, result Value) Value {
	row := append(make([]Value, 0, shortRow), s.functions.Row(uint32(function))...)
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
