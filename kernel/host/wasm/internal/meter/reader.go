package meter

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"unicode/utf8"

	"github.com/morphsim/morphsim/kernel/capability"
)

// A reader decodes code[at:end]. It keeps its first refusal, and from then on
// yields zeros and empty vectors, so callers need not check after each read.
type reader struct {
	code    []byte
	at, end int
	refusal *capability.Refusal
}

func (r *reader) refuse(reason capability.Reason, format string, args ...any) {
	if r.refusal == nil {
		r.refusal = capability.Refuse(reason, "%s (at byte %#x)", fmt.Sprintf(format, args...), r.at)
	}
}

func (r *reader) malformed(format string, args ...any) {
	r.refuse(capability.NotWebAssembly, format, args...)
}

func (r *reader) more() bool { return r.refusal == nil && r.at < r.end }

// has reports whether size more bytes can be read, and refuses if not.
func (r *reader) has(size uint32) bool {
	if int64(size) > int64(r.end-r.at) {
		r.malformed("it is cut short")
	}
	return r.refusal == nil
}

func (r *reader) take(size uint32) []byte {
	if !r.has(size) {
		return nil
	}
	r.at += int(size)
	return r.code[r.at-int(size) : r.at]
}

func (r *reader) byte() byte {
	if taken := r.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

// number returns the bytes of a LEB128 number that is at most limit bytes long.
func (r *reader) number(limit int) []byte {
	start := r.at
	for r.byte()&0x80 != 0 {
		if r.at-start == limit {
			r.malformed("a number is too long")
		}
	}
	return r.code[start:r.at]
}

func (r *reader) u32() uint32 {
	value, _ := binary.Uvarint(r.number(binary.MaxVarintLen32))
	if value > math.MaxUint32 {
		r.malformed("a number is too large")
	}
	if r.refusal != nil {
		return 0
	}
	return uint32(value)
}

// index reads an index into a space of the given size.
func (r *reader) index(space string, size uint32) uint32 {
	index := r.u32()
	if index >= size {
		r.malformed("there is no %s %d", space, index)
	}
	return index
}

func (r *reader) name() string {
	name := r.take(r.u32())
	if !utf8.Valid(name) {
		r.malformed("a name is not UTF-8")
	}
	return string(name)
}

// vector reads a count, and yields once for each element that the caller must read.
func (r *reader) vector() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := range r.u32() {
			if !r.has(1) || !yield(i) {
				return
			}
		}
	}
}

// sized reads a size, and requires read to consume exactly that many bytes.
func (r *reader) sized(read func()) {
	size := r.u32()
	if !r.has(size) {
		return
	}
	outer := r.end
	r.end = r.at + int(size)
	read()
	if r.more() {
		r.malformed("%d bytes are left over", r.end-r.at)
	}
	r.end = outer
}

const (
	typeI32       = 0x7f
	typeI64       = 0x7e
	typeF32       = 0x7d
	typeF64       = 0x7c
	typeV128      = 0x7b
	typeFuncRef   = 0x70
	typeExternRef = 0x6f
	typeFunction  = 0x60
	typeEmpty     = 0x40
)

// valueType admits the two integer types.
func (r *reader) valueType() {
	switch code := r.byte(); code {
	case typeI32, typeI64:
	case typeF32, typeF64:
		r.refuse(capability.Float, "it uses a floating-point type")
	case typeV128:
		r.refuse(capability.SIMD, "it uses the type v128")
	case typeFuncRef, typeExternRef:
		r.refuse(capability.Unsupported, "it uses a reference type")
	default:
		r.refuse(capability.Unsupported, "it uses the type %#x", code)
	}
}
