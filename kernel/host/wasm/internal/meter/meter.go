// Package meter reads a WebAssembly binary, refuses whatever admission forbids,
// and rewrites the rest so that it counts its own fuel and call depth.
//
// It touches only the bytes that it is given. It checks structure and bounds
// every count before an engine allocates for it; checking types is left to the
// engine, and the rewritten module is valid only if the original is.
package meter

import (
	"bytes"

	"github.com/morphsim/morphsim/kernel/capability"
)

// The exports of a metered module. The host sets both globals before a call.
// The module traps once fuel is negative or depth is past the limit.
const (
	FuelGlobal  = "fuel"  // i64: the fuel left
	DepthGlobal = "depth" // i32: the frames on the stack
	// GuestPrefix goes before each of the original's exports, so none can clash.
	GuestPrefix = "guest."
)

// A Module is a metered binary, with what reading it showed.
type Module struct {
	Binary []byte
	// Stateless is true if no instruction can change a memory or a global.
	Stateless bool
	// Weight estimates the work of compiling it: the bytes of its code, and for
	// each function its jumps times the variables that may live across them.
	Weight int64
}

const (
	magic  = "\x00asm"
	header = magic + "\x01\x00\x00\x00"
)

// Instrument meters code, or says why it is refused.
func Instrument(code []byte) (Module, *capability.Refusal) {
	switch {
	case !bytes.HasPrefix(code, []byte(magic)):
		return Module{}, capability.Refuse(capability.NotWebAssembly,
			`it does not start with "\0asm"; compile C with clang, or text with wat2wasm, first`)
	case !bytes.HasPrefix(code, []byte(header)):
		return Module{}, capability.Refuse(capability.NotWebAssembly, "its header is not that of a version 1 module")
	case len(code) > capability.MaxModuleBytes:
		return Module{}, capability.Refuse(capability.TooLarge, "it has more than %d bytes", capability.MaxModuleBytes)
	}
	m := module{reader: reader{code: code, at: len(header), end: len(code)}}
	m.readSections()
	if m.refusal != nil {
		return Module{}, m.refusal
	}
	return Module{Binary: m.encode(), Stateless: !m.stateful, Weight: m.weight}, nil
}
