package meter

import (
	"encoding/binary"

	"github.com/morphsim/morphsim/kernel/capability"
)

// bytesPerFuelShift makes a bulk memory instruction cost one unit for every 8 bytes.
const bytesPerFuelShift = 3

// meterVariables is about how many variables the meter and an engine add to a function.
const meterVariables = 8

// A body is a function being metered. Its instructions go inside two blocks:
// the inner stands for the function as a label, and the outer ends in a trap,
// which keeps the way out on an overdraft off the path that loops take.
//
// A region is the function or one of its loops, without the loops inside it.
// No instruction can run twice between two entries to its region, so charging
// each entry for the region's length bounds the work done.
//
// The fuel left lives in a local, and is written through to the global after
// each charge. A loop thus never waits for its own store, and the global is
// right wherever the function calls, returns or traps.
type body struct {
	out []byte

	fuelGlobal, depthGlobal uint32
	fuelLocal, lengthLocal  uint32

	open    []bool   // for each open block, whether it is a region
	regions []region // the open regions, innermost last
	jumps   int64
}

type region struct {
	costAt int // where in out its cost is to be written
	cost   uint32
}

// meterFunction reads the body of a function and returns its metered form.
func (m *module) meterFunction(function uint32) []byte {
	if int(function) >= len(m.functions) {
		m.malformed("there are more bodies than functions")
		return nil
	}
	signature := m.types[m.functions[function]]
	m.weight += int64(m.end - m.at)
	groups, declared := m.readLocals()
	locals := signature.params + declared
	groups.add([]byte{1, typeI64})
	groups.add([]byte{1, typeI32})
	b := body{
		out:        groups.encode(),
		fuelGlobal: m.globals.count, depthGlobal: m.globals.count + 1,
		fuelLocal: locals, lengthLocal: locals + 1,
	}
	b.enterFunction(signature.result, declared)
	for len(b.open) > 0 && m.refusal == nil {
		start := m.at
		role := m.readInstruction(&b)
		b.add(role, m.code[start:m.at])
	}
	b.emit(opReturn, opEnd, opUnreachable, opEnd)
	m.weight += b.jumps * int64(locals+m.globals.count+meterVariables)
	return b.out
}

func (m *module) readLocals() (groups list, declared uint32) {
	for range m.vector() {
		start := m.at
		count := m.u32()
		m.valueType()
		groups.add(m.code[start:m.at])
		declared += count
		if m.locals += uint64(count); m.locals > maxLocals {
			m.refuse(capability.TooLarge, "it declares more than %d locals", maxLocals)
		}
	}
	return groups, declared
}

func (b *body) add(role role, instruction []byte) {
	b.regions[len(b.regions)-1].cost++
	if role == movesBytes {
		b.chargeLength()
	}
	if role != plain {
		b.jumps++
	}
	b.emit(instruction...)
	switch role {
	case opensBlock:
		b.open = append(b.open, false)
	case opensLoop:
		b.openRegion(0)
	case closes:
		b.closeBlock()
	case calls:
		b.stepDepth(opI32Sub)
		b.loadFuel()
	case plain, movesBytes:
	}
}

// enterFunction counts the frame, and charges for clearing its locals too.
func (b *body) enterFunction(result byte, locals uint32) {
	b.emit(opBlock, typeEmpty)
	b.stepDepth(opI32Add)
	b.emitIndexed(opGlobalGet, b.depthGlobal)
	b.emit(opI32Const)
	b.emit(paddedConstant(capability.MaxCallDepth)...)
	b.emit(opI32GtU, opBrIf, 0)
	b.loadFuel()
	b.emit(opBlock, result)
	b.openRegion(locals)
}

func (b *body) openRegion(cost uint32) {
	b.emitIndexed(opLocalGet, b.fuelLocal)
	b.emit(opI64Const)
	b.open = append(b.open, true)
	b.regions = append(b.regions, region{costAt: len(b.out), cost: cost})
	b.emit(paddedConstant(0)...)
	b.spend()
}

func (b *body) closeBlock() {
	if b.open[len(b.open)-1] {
		closed := b.regions[len(b.regions)-1]
		b.regions = b.regions[:len(b.regions)-1]
		copy(b.out[closed.costAt:], paddedConstant(closed.cost))
	}
	b.open = b.open[:len(b.open)-1]
}

// chargeLength charges for the length on top of the stack, and leaves it there.
func (b *body) chargeLength() {
	b.emitIndexed(opLocalTee, b.lengthLocal)
	b.emitIndexed(opLocalGet, b.fuelLocal)
	b.emitIndexed(opLocalGet, b.lengthLocal)
	b.emit(opI32Const, bytesPerFuelShift, opI32ShrU, opI64ExtendU)
	b.spend()
}

// spend takes the fuel left and a cost from the stack, and traps on an overdraft.
func (b *body) spend() {
	b.emit(opI64Sub)
	b.emitIndexed(opLocalTee, b.fuelLocal)
	b.emitIndexed(opGlobalSet, b.fuelGlobal)
	b.emitIndexed(opLocalGet, b.fuelLocal)
	b.emit(opI64Const, 0, opI64LtS)
	b.emitIndexed(opBrIf, uint32(len(b.open)))
}

func (b *body) loadFuel() {
	b.emitIndexed(opGlobalGet, b.fuelGlobal)
	b.emitIndexed(opLocalSet, b.fuelLocal)
}

func (b *body) stepDepth(op byte) {
	b.emitIndexed(opGlobalGet, b.depthGlobal)
	b.emit(opI32Const, 1, op)
	b.emitIndexed(opGlobalSet, b.depthGlobal)
}

func (b *body) emit(code ...byte) { b.out = append(b.out, code...) }

func (b *body) emitIndexed(op byte, index uint32) {
	b.out = binary.AppendUvarint(append(b.out, op), uint64(index))
}

// paddedConstant encodes a value below 2²⁰ as signed LEB128 of a fixed width, so
// that a cost can be filled in at the end of its region. No cost is larger:
// a module has fewer than 2¹⁶ instructions and at most 2¹⁵ locals.
func paddedConstant(value uint32) []byte {
	return []byte{byte(value) | 0x80, byte(value>>7) | 0x80, byte(value>>14) & 0x3f}
}
