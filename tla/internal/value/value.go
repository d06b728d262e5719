// Package value holds TLA+ values in a compact form. Every value is one word, and
// a Store keeps each set and function once, so equal values are equal words. It
// touches nothing else.
package value

// A Kind is the sort of a value. Tuples, sequences and records are functions.
type Kind uint8

// The kinds, in the order in which a mixed set lists them.
const (
	None Kind = iota
	Model
	Boolean
	Integer
	String
	Set
	Function
)

func (k Kind) String() string {
	return [...]string{"nothing", "a model value", "a boolean", "an integer", "a string", "a set", "a function"}[k]
}

// A Value has its kind in its high half. The low half is the value itself, or
// its number in the Store that made it. The zero Value stands for no value.
type Value uint64

// The booleans.
const (
	False = Value(Boolean) << 32
	True  = False + 1
)

// integerBias makes integers sort as their words do.
const integerBias = 1 << 31

func tagged(kind Kind, low uint32) Value { return Value(kind)<<32 | Value(low) }

// Kind returns the sort of v.
func (v Value) Kind() Kind { return Kind(v >> 32) }

// Int returns the number that an Integer holds.
func (v Value) Int() int64 { return int64(uint32(v)) - integerBias }

// Int returns n as a value.
func Int(n int32) Value { return tagged(Integer, uint32(int64(n)+integerBias)) }

// Bool returns b as a value.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}
