package work

import (
	"strconv"

	"github.com/morphsim/morphsim/kernel"
)

// A Type names what a value means. An output binds only to an input of its type.
type Type string

// The types that the kernel itself reads.
const (
	TypeInteger Type = "integer"
	TypeProblem Type = "problem" // a seating.Problem
	TypeAnswer  Type = "answer"  // a seating.Answer
)

// A Value is typed UTF-8 text. Two values are the same only if their bytes are.
type Value struct {
	Type Type   `json:"type"`
	Data string `json:"data"`
}

// Digest covers the type and the data.
func (v Value) Digest() kernel.Digest { return digestOf("value", v) }

// Integer returns the value of a number.
func Integer(n int64) Value { return Value{Type: TypeInteger, Data: strconv.FormatInt(n, 10)} }

// Integer returns the number that v holds, if it holds one.
func (v Value) Integer() (int64, bool) {
	n, err := strconv.ParseInt(v.Data, 10, 64)
	return n, err == nil && v.Type == TypeInteger
}

// Encode returns a value whose data is the JSON form of content.
func Encode[T any](of Type, content T) Value {
	return Value{Type: of, Data: string(kernel.Encode(content))}
}

// Decode reads what Encode wrote, if v is of the wanted type.
func Decode[T any](v Value, want Type) (content T, ok bool) {
	content, err := kernel.Decode[T](kernel.Payload(v.Data))
	return content, err == nil && v.Type == want
}

// digestOf covers the JSON form of content, after a tag that says what it is.
func digestOf[T any](tag string, content T) kernel.Digest {
	return kernel.DigestOf([]byte("morphsim/work/" + tag + "/1\n" + string(kernel.Encode(content))))
}
