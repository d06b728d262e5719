package workshop

import (
	"encoding/binary"
	"slices"

	"github.com/morphsim/morphsim/kernel/capability"
)

// This file is the source of every module that the fixtures run.

// A flaw is what is wrong with a module, or only odd.
type flaw int

const (
	flawless    flaw = iota
	wrongOnOne       // it is off by one on a single input
	trapsOnOne       // it traps on a single input
	spinsOnOne       // it never returns from a single input
	wrongExport      // it calls its function by another name
	recursesOnOne
	cutShort
	imports
	starts
	usesFloat
	usesSIMD
	usesThreads
	callsIndirectly
	callsInTail
	mostPages
	tooManyPages
	longest
	tooLong
	flaws // how many there are
)

// refusals gives the reason for which admission must refuse each flaw.
var refusals = [flaws]capability.Reason{
	wrongOnOne: capability.WrongAnswer, trapsOnOne: capability.Trap, spinsOnOne: capability.OutOfFuel, recursesOnOne: capability.TooDeep,
	wrongExport: capability.WrongInterface, cutShort: capability.NotWebAssembly, imports: capability.Import, starts: capability.StartFunction,
	usesFloat: capability.Float, usesSIMD: capability.SIMD, usesThreads: capability.Threads, callsIndirectly: capability.IndirectCall,
	callsInTail: capability.Unsupported, tooManyPages: capability.TooMuchMemory, tooLong: capability.TooLarge,
}

// A draft describes a module.
type draft struct {
	contract capability.Contract
	flaw     flaw
	// input is the one that the flaw is about. For the contract variance it picks a number of values.
	input int32
	// mirrored adds in the other order, which gives other bytes of the same length and meaning.
	mirrored bool
}

// The bytes of WebAssembly's binary format that a draft needs.
const (
	opUnreachable, opLoop, opIf, opEnd, opBr, opBrIf = 0x00, 0x03, 0x04, 0x0b, 0x0c, 0x0d
	opCall, opCallIndirect, opReturnCall, opDrop     = 0x10, 0x11, 0x12, 0x1a
	opLocalGet, opLocalSet, opLocalTee, opLoadWide   = 0x20, 0x21, 0x22, 0x34
	opConst, opFloatConst, opEq, opLess              = 0x41, 0x43, 0x46, 0x48
	opAdd, opMul, opAnd                              = 0x6a, 0x6c, 0x71
	opAddWide, opSubWide, opMulWide, opWiden         = 0x7c, 0x7d, 0x7e, 0xac
	opVector, vectorConst, opAtomic, atomicFence     = 0xfd, 0x0c, 0xfe, 0x03
	typeI32, typeI64, typeFunction, typeNone         = 0x7f, 0x7e, 0x60, 0x40

	aFunction, aMemory, aGlobal = 0, 2, 3

	customSection, typeSection, importSection, functionSection = 0, 1, 2, 3
	memorySection, exportSection, startSection, codeSection    = 5, 7, 8, 10
)

// assemble returns the binary of a module that meets the draft's contract, but for its flaw.
func (d draft) assemble() []byte {
	name, signature, body, pages := "apply", []byte{typeFunction, 1, typeI32, 1, typeI32}, d.affine(), 0
	if d.contract.Name == capability.Variance {
		name, signature, body, pages = "variance", []byte{typeFunction, 1, typeI32, 1, typeI64}, d.variance(), 1
	}
	var imported, start, memory []byte
	switch d.flaw {
	case wrongExport:
		name = "affine"
	case imports:
		imported = section(importSection, slices.Concat(text("host"), text("x"), []byte{aGlobal, typeI32, 0}))
	case starts:
		start = []byte{startSection, 1, 0}
	case mostPages:
		if pages == 0 { // variance has a new memory for each call, and would take long
			pages = capability.MaxMemoryPages
		}
	case tooManyPages:
		pages = capability.MaxMemoryPages + 1
	default:
	}
	if pages > 0 {
		memory = section(memorySection, []byte{0, byte(pages)})
	}
	types, functions, exports, bodies := [][]byte{signature}, [][]byte{{0}}, [][]byte{append(text(name), aFunction, 0)}, [][]byte{sized(body)}
	if d.contract.Name == capability.Variance { // its buffer is at address 0
		types, functions = append(types, []byte{typeFunction, 0, 1, typeI32}), append(functions, []byte{1})
		exports = append(exports, append(text("buffer"), aFunction, 1), append(text("memory"), aMemory, 0))
		bodies = append(bodies, sized([]byte{0, opConst, 0, opEnd}))
	}
	return d.resized(slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"), section(typeSection, types...), imported, section(functionSection, functions...),
		memory, section(exportSection, exports...), start, section(codeSection, bodies...),
	))
}

var argument = []byte{opLocalGet, 0}

// affine returns the locals and the code of
//
//	apply(x) = (a*x + b) & 255
func (d draft) affine() []byte {
	sum := d.sum(slices.Concat(argument, constant(int32(d.contract.A)), []byte{opMul}), constant(int32(d.contract.B)), opAdd)
	hit := slices.Concat(argument, constant(d.input), []byte{opEq})
	if d.flaw == wrongOnOne {
		sum = slices.Concat(sum, hit, []byte{opAdd})
	}
	const noLocals = 0
	return slices.Concat([]byte{noLocals}, d.prelude(hit), sum, constant(255), []byte{opAnd, opEnd})
}

// variance returns the locals and the code of
//
//	variance(n) = n*Σv² - (Σv)² + b
//
// where b is 0 in the one contract that there is.
func (d draft) variance() []byte {
	const total, squares, value, i = 1, 2, 3, 4
	hit := slices.Concat(argument, constant(d.input%capability.MaxValues+1), []byte{opEq})
	loop := []byte{
		opLoop, typeNone,
		opLocalGet, i, opConst, 4, opMul, opLoadWide, 2, 0, opLocalTee, value, opLocalGet, total, opAddWide, opLocalSet, total,
		opLocalGet, value, opLocalGet, value, opMulWide, opLocalGet, squares, opAddWide, opLocalSet, squares,
		opLocalGet, i, opConst, 1, opAdd, opLocalTee, i, opLocalGet, 0, opLess, opBrIf, 0,
		opEnd,
	}
	exact := []byte{opLocalGet, 0, opWiden, opLocalGet, squares, opMulWide, opLocalGet, total, opLocalGet, total, opMulWide, opSubWide}
	result := d.sum(exact, append(constant(int32(d.contract.B)), opWiden), opAddWide)
	if d.flaw == wrongOnOne {
		result = slices.Concat(result, hit, []byte{opWiden, opAddWide})
	}
	return slices.Concat([]byte{2, 3, typeI64, 1, typeI32}, d.prelude(hit), loop, result, []byte{opEnd})
}

func (d draft) sum(first, second []byte, add byte) []byte {
	if d.mirrored {
		first, second = second, first
	}
	return slices.Concat(first, second, []byte{add})
}

// prelude returns the code of a flaw that comes before the arithmetic. hit tests for the flaw's input.
func (d draft) prelude(hit []byte) []byte {
	onHit := func(code ...byte) []byte { return slices.Concat(hit, []byte{opIf, typeNone}, code, []byte{opEnd}) }
	switch d.flaw {
	case trapsOnOne:
		return onHit(opUnreachable)
	case spinsOnOne:
		return onHit(opLoop, typeNone, opBr, 0, opEnd)
	case recursesOnOne:
		return onHit(opLocalGet, 0, opCall, 0, opDrop)
	case usesFloat:
		return onHit(opFloatConst, 0, 0, 0, 0, opDrop)
	case usesSIMD:
		return onHit(slices.Concat([]byte{opVector, vectorConst}, make([]byte, 16), []byte{opDrop})...)
	case usesThreads:
		return onHit(opAtomic, atomicFence, 0)
	case callsIndirectly:
		return onHit(opLocalGet, 0, opConst, 0, opCallIndirect, 0, 0, opDrop)
	case callsInTail:
		return onHit(opLocalGet, 0, opReturnCall, 0)
	default:
		return nil
	}
}

// resized cuts a module short, or pads it with a section that means nothing.
func (d draft) resized(code []byte) []byte {
	const overhead = 4 // the section's id, and a size of three bytes
	switch room := capability.MaxModuleBytes - len(code) - overhead; d.flaw {
	case cutShort:
		return code[:len(code)-1]
	case longest:
		return slices.Concat(code, []byte{customSection}, sized(make([]byte, room)))
	case tooLong:
		return slices.Concat(code, []byte{customSection}, sized(make([]byte, room+1)))
	default:
		return code
	}
}

// constant pushes a number from 0 to 255. It always takes two bytes of LEB128, so a
// module's length does not depend on its numbers.
func constant(n int32) []byte { return []byte{opConst, byte(n) | 0x80, byte(n >> 7)} }

func section(id byte, entries ...[]byte) []byte {
	return append([]byte{id}, sized(append([]byte{byte(len(entries))}, slices.Concat(entries...)...))...)
}

func text(name string) []byte { return sized([]byte(name)) }

// sized puts its length before some content.
func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}
