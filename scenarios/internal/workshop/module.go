package workshop

import (
	"slices"

	"github.com/morphsim/morphsim/kernel/capability"
)

// This file is the source of every module that the fixtures run.

// A flaw is what is wrong with a module.
type flaw uint8

const (
	flawless    flaw = iota
	wrongOnOne       // it is off by one on a single input
	trapsOnOne       // it traps on a single input
	spinsOnOne       // it never returns from a single input
	wrongExport      // it calls its function by another name
)

// A draft describes a module for the contract affine.
type draft struct {
	contract capability.Contract
	flaw     flaw
	input    int32 // the one that the flaw is about
	// mirrored adds in the other order, which gives other bytes of the same length and meaning.
	mirrored bool
}

// The bytes of WebAssembly's binary format that a draft needs.
const (
	opUnreachable, opLoop, opIf, opEnd, opBr = 0x00, 0x03, 0x04, 0x0b, 0x0c
	opLocalGet, opConst, opEq                = 0x20, 0x41, 0x46
	opAdd, opMul, opAnd                      = 0x6a, 0x6c, 0x71
	typeI32, typeFunction, typeNone          = 0x7f, 0x60, 0x40

	typeSection, functionSection, exportSection, codeSection = 1, 3, 7, 10
)

// assemble returns the binary of a module whose one function is
//
//	apply(x) = (a*x + b) & 255
//
// but for the draft's flaw.
func (d draft) assemble() []byte {
	x := []byte{opLocalGet, 0}
	product, offset := slices.Concat(x, constant(int32(d.contract.A)), []byte{opMul}), constant(int32(d.contract.B))
	sum := slices.Concat(product, offset, []byte{opAdd})
	if d.mirrored {
		sum = slices.Concat(offset, product, []byte{opAdd})
	}
	hit, name := slices.Concat(x, constant(d.input), []byte{opEq}), "apply"
	switch d.flaw {
	case wrongOnOne:
		sum = slices.Concat(sum, hit, []byte{opAdd})
	case trapsOnOne:
		sum = slices.Concat(hit, []byte{opIf, typeNone, opUnreachable, opEnd}, sum)
	case spinsOnOne:
		sum = slices.Concat(hit, []byte{opIf, typeNone, opLoop, typeNone, opBr, 0, opEnd, opEnd}, sum)
	case wrongExport:
		name = "affine"
	case flawless:
	}
	const noLocals, firstFunction = 0, 0
	body := slices.Concat([]byte{noLocals}, sum, constant(255), []byte{opAnd, opEnd})
	return slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"),
		section(typeSection, []byte{typeFunction, 1, typeI32, 1, typeI32}),
		section(functionSection, []byte{0}),
		section(exportSection, append(sized([]byte(name)), 0, firstFunction)),
		section(codeSection, sized(body)),
	)
}

// constant pushes a number from 0 to 255. It always takes two bytes of LEB128, so a
// module's length does not depend on its numbers.
func constant(n int32) []byte { return []byte{opConst, byte(n) | 0x80, byte(n >> 7)} }

// section holds one entry.
func section(id byte, entry []byte) []byte {
	return append([]byte{id}, sized(append([]byte{1}, entry...))...)
}

// sized puts its length before content of fewer than 128 bytes.
func sized(content []byte) []byte { return append([]byte{byte(len(content))}, content...) }
