package meter

import (
	"encoding/binary"

	"github.com/morphsim/morphsim/kernel/capability"
)

const (
	opUnreachable        = 0x00
	opNop                = 0x01
	opBlock              = 0x02
	opLoop               = 0x03
	opIf                 = 0x04
	opElse               = 0x05
	opEnd                = 0x0b
	opBr                 = 0x0c
	opBrIf               = 0x0d
	opBrTable            = 0x0e
	opReturn             = 0x0f
	opCall               = 0x10
	opCallIndirect       = 0x11
	opReturnCallIndirect = 0x13
	opCallRef            = 0x14
	opReturnCallRef      = 0x15
	opDrop               = 0x1a
	opSelect             = 0x1b
	opTypedSelect        = 0x1c
	opLocalGet           = 0x20
	opLocalSet           = 0x21
	opLocalTee           = 0x22
	opGlobalGet          = 0x23
	opGlobalSet          = 0x24
	opFirstLoad          = 0x28
	opFirstStore         = 0x36
	opMemorySize         = 0x3f
	opMemoryGrow         = 0x40
	opI32Const           = 0x41
	opI64Const           = 0x42
	opFirstNumeric       = 0x45
	opI32GtU             = 0x4b
	opI64LtS             = 0x53
	opI32Add             = 0x6a
	opI32Sub             = 0x6b
	opI32ShrU            = 0x76
	opI64Sub             = 0x7d
	opI64ExtendU         = 0xad
	opLastNumeric        = 0xc4
	opMisc               = 0xfc
	opSIMD               = 0xfd
	opAtomic             = 0xfe
)

// The instructions behind opMisc. Those below miscMemoryInit convert floats.
const (
	miscMemoryInit = 8 + iota
	miscDataDrop
	miscMemoryCopy
	miscMemoryFill
)

// floatOps are the inclusive ranges of opcodes that take or give a float.
var floatOps = [][2]byte{{0x2a, 0x2b}, {0x38, 0x39}, {0x43, 0x44}, {0x5b, 0x66}, {0x8b, 0xa6}, {0xa8, 0xab}, {0xae, 0xbf}}

func isFloat(op byte) bool {
	for _, span := range floatOps {
		if span[0] <= op && op <= span[1] {
			return true
		}
	}
	return false
}

// A role is what an instruction means to the meter.
type role int

const (
	plain role = iota
	opensBlock
	opensLoop
	closes
	calls
	movesBytes // its last operand is a length
)

// readInstruction reads one instruction of the function whose metered form is b.
// Anything that it does not list is refused.
func (m *module) readInstruction(b *body) role {
	switch op := m.byte(); op {
	case opUnreachable, opNop, opElse, opReturn, opDrop, opSelect:
	case opBlock, opIf:
		m.readBlockType()
		return opensBlock
	case opLoop:
		m.readBlockType()
		return opensLoop
	case opEnd:
		return closes
	case opBr, opBrIf:
		m.readLabel(b)
	case opBrTable:
		for range m.vector() {
			m.readLabel(b)
		}
		m.readLabel(b)
	case opCall:
		m.index("function", uint32(len(m.functions)))
		return calls
	case opTypedSelect:
		if m.readValueTypes() != 1 {
			m.malformed("a select does not have one type")
		}
	case opLocalGet, opLocalSet, opLocalTee:
		m.index("local", b.fuelLocal)
	case opGlobalGet, opGlobalSet:
		m.index("global", m.globals.count)
		m.stateful = m.stateful || op == opGlobalSet
	case opMemorySize, opMemoryGrow:
		m.readMemoryIndex()
		m.stateful = m.stateful || op == opMemoryGrow
	case opI32Const:
		m.number(binary.MaxVarintLen32)
	case opI64Const:
		m.number(binary.MaxVarintLen64)
	case opMisc:
		return m.readMisc()
	default:
		m.readOther(op)
	}
	return plain
}

func (m *module) readLabel(b *body) {
	m.index("label", uint32(len(b.open)))
	b.jumps++
}

func (m *module) readOther(op byte) {
	switch {
	case isFloat(op):
		m.refuse(capability.Float, "it uses the floating-point instruction %#x", op)
	case opFirstLoad <= op && op < opMemorySize:
		m.index("alignment", 4)
		m.u32() // offset
		m.stateful = m.stateful || op >= opFirstStore
	case opFirstNumeric <= op && op <= opLastNumeric:
	case op == opCallIndirect, op == opReturnCallIndirect, op == opCallRef, op == opReturnCallRef:
		m.refuse(capability.IndirectCall, "it calls through a function pointer")
	case op == opSIMD:
		m.refuse(capability.SIMD, "it uses a vector instruction")
	case op == opAtomic:
		m.refuse(capability.Threads, "it uses an atomic instruction")
	default:
		m.refuse(capability.Unsupported, "it uses the instruction %#x", op)
	}
}

func (m *module) readMisc() role {
	m.stateful = true
	switch op := m.byte(); {
	case op < miscMemoryInit:
		m.refuse(capability.Float, "it converts a float to an integer")
	case op == miscMemoryInit:
		m.u32()
		m.readMemoryIndex()
	case op == miscDataDrop:
		m.u32()
		return plain
	case op == miscMemoryCopy:
		m.readMemoryIndex()
		m.readMemoryIndex()
	case op == miscMemoryFill:
		m.readMemoryIndex()
	default:
		m.refuse(capability.Unsupported, "it uses the instruction %#x %#x", opMisc, op)
	}
	return movesBytes
}

// readMemoryIndex takes exactly one zero byte. An engine that read a padded
// index differently would see other instructions than were metered.
func (m *module) readMemoryIndex() {
	if m.byte() != 0 {
		m.refuse(capability.Unsupported, "it names a memory other than the first")
	}
}

func (m *module) readBlockType() {
	if !m.has(1) {
		return
	}
	switch code := m.code[m.at]; {
	case code == typeEmpty:
		m.at++
	case code < typeEmpty || code > typeI32:
		m.refuse(capability.Unsupported, "a block has parameters or several results")
	default:
		m.valueType()
	}
}
