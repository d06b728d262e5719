package explore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
)

// A fingerprint is the SHA-256 of all that can be reached from a value.
type fingerprint [sha256.Size]byte

// A fingerprinter reads values by reflection, so the code under test needs no
// hooks, and a field that is added to it cannot be forgotten. It leaves out fields
// that are tagged `sim:"-"`, ignores the order of those tagged `sim:"unordered"`,
// and ends the search at what it cannot see inside, such as a function or a channel.
//
// It remembers what pointers lead to, so it is good only while nothing changes.
type fingerprinter struct {
	behind map[pointer]fingerprint
	buffer []byte
	// within holds the fields that lead to the value being written, and depth counts every level.
	within []*field
	depth  int
}

type pointer struct {
	address uintptr
	to      reflect.Type
}

func newFingerprinter() *fingerprinter { return &fingerprinter{behind: map[pointer]fingerprint{}} }

func fingerprintOf[T any](f *fingerprinter, value T) fingerprint {
	return f.sum(reflect.ValueOf(&value).Elem())
}

func (f *fingerprinter) sum(v reflect.Value) fingerprint {
	start := len(f.buffer)
	f.write(v)
	sum := sha256.Sum256(f.buffer[start:])
	f.buffer = f.buffer[:start]
	return sum
}

func (f *fingerprinter) number(n uint64) { f.buffer = binary.AppendUvarint(f.buffer, n) }

func (f *fingerprinter) text(text string) {
	f.number(uint64(len(text)))
	f.buffer = append(f.buffer, text...)
}

// flag writes a boolean, and returns it.
func (f *fingerprinter) flag(set bool) bool {
	if f.buffer = append(f.buffer, 0); set {
		f.buffer[len(f.buffer)-1] = 1
	}
	return set
}

func (f *fingerprinter) write(v reflect.Value) {
	if f.depth++; f.depth > maxDepth {
		f.refuse("nested without end")
	}
	switch kind := v.Kind(); {
	case kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer, kind == reflect.Uintptr:
		if !v.IsZero() {
			f.refuse("a " + v.Type().String())
		}
	case v.CanInt():
		f.number(uint64(v.Int()))
	case v.CanUint():
		f.number(v.Uint())
	case v.CanFloat():
		f.number(math.Float64bits(v.Float()))
	case v.CanComplex():
		f.text(fmt.Sprint(v.Complex()))
	case kind == reflect.Bool:
		f.flag(v.Bool())
	case kind == reflect.String:
		f.text(v.String())
	case kind == reflect.Slice, kind == reflect.Array:
		f.list(v)
	case kind == reflect.Struct:
		f.fields(v)
	case kind == reflect.Map:
		f.bag(v)
	case kind == reflect.Interface:
		if !f.flag(v.IsNil()) {
			f.text(v.Elem().Type().String())
			f.write(v.Elem())
		}
	case kind == reflect.Pointer:
		if !f.flag(v.IsNil()) {
			f.target(v)
		}
	}
	f.depth--
}

// maxDepth is passed by a map or a slice that holds itself.
const maxDepth = 10_000

func (f *fingerprinter) fields(v reflect.Value) {
	for _, field := range fieldsOf(v.Type()) {
		if f.within = append(f.within, field); field.unordered {
			f.bag(v.Field(field.index))
		} else {
			f.write(v.Field(field.index))
		}
		f.within = f.within[:len(f.within)-1]
	}
}

func (f *fingerprinter) refuse(what string) {
	where := "it"
	if len(f.within) > 0 {
		where = "the field " + f.within[len(f.within)-1].name
	}
	panic(halt{fmt.Errorf("%w: %s is %s; keep the state in plain fields, or tag the field `sim:\"-\"` if it holds none", ErrHiddenState, where, what)})
}

func (f *fingerprinter) list(v reflect.Value) {
	f.number(uint64(v.Len()))
	if v.Type().Elem().Kind() == reflect.Uint8 && (v.Kind() == reflect.Slice || v.CanAddr()) {
		f.buffer = append(f.buffer, v.Bytes()...)
		return
	}
	for i := range v.Len() {
		f.write(v.Index(i))
	}
}

// target writes what a pointer leads to. A pointer back into it counts as zero.
func (f *fingerprinter) target(v reflect.Value) {
	at := pointer{v.Pointer(), v.Type()}
	sum, known := f.behind[at]
	if !known {
		f.behind[at] = fingerprint{}
		sum = f.sum(v.Elem())
		f.behind[at] = sum
	}
	f.buffer = append(f.buffer, sum[:]...)
}

// bag writes the entries of a map, or the elements of a slice, in an order of their own.
func (f *fingerprinter) bag(v reflect.Value) {
	items := make([][]byte, 0, v.Len())
	for key, value := range v.Seq2() {
		start := len(f.buffer)
		if v.Kind() == reflect.Map {
			f.write(key)
		}
		f.write(value)
		items, f.buffer = append(items, bytes.Clone(f.buffer[start:])), f.buffer[:start]
	}
	slices.SortFunc(items, bytes.Compare)
	f.number(uint64(len(items)))
	for _, item := range items {
		f.buffer = append(f.buffer, item...)
	}
}

type field struct {
	name      string
	index     int
	unordered bool
}

var keptFields sync.Map // reflect.Type to []*field

func fieldsOf(t reflect.Type) []*field {
	if known, ok := keptFields.Load(t); ok {
		return known.([]*field)
	}
	var kept []*field
	for i := range t.NumField() {
		if tag := t.Field(i).Tag.Get("sim"); tag != "-" {
			kept = append(kept, &field{t.String() + "." + t.Field(i).Name, i, tag == "unordered"})
		}
	}
	keptFields.Store(t, kept)
	return kept
}
