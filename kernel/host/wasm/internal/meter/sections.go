package meter

import (
	"encoding/binary"
	"slices"

	"github.com/morphsim/morphsim/kernel/capability"
)

type sectionID byte

const (
	customSection sectionID = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	tagSection
)

var sectionOrder = []sectionID{
	typeSection, importSection, functionSection, tableSection, memorySection, tagSection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

// A few bytes can declare any number of these, so the size of a module does not
// bound them. Each limit is beyond what a compiler can use in 64 KiB.
const (
	maxParams       = 1000
	maxLocals       = 1 << 15 // in the whole module
	maxTableEntries = 1 << 15
)

const exportedGlobal = 3

// A module is a binary being read, and its metered form being built.
type module struct {
	reader
	sections [tagSection + 1][]byte // the content of each section to write

	types     []signature
	functions []uint32 // the type of each function
	globals   list
	exports   list

	locals   uint64
	weight   int64
	stateful bool
}

type signature struct {
	params uint32
	result byte // as a block type
}

// A list is a vector being written.
type list struct {
	count   uint32
	entries []byte
}

func (l *list) add(entry []byte) {
	l.count++
	l.entries = append(l.entries, entry...)
}

func (l *list) encode() []byte { return append(appendU32(nil, l.count), l.entries...) }

func appendU32(out []byte, value uint32) []byte { return binary.AppendUvarint(out, uint64(value)) }

func appendSized(out, content []byte) []byte {
	return append(appendU32(out, uint32(len(content))), content...)
}

func (m *module) readSections() {
	allowed := sectionOrder
	for m.more() {
		id := sectionID(m.byte())
		if id == customSection {
			m.sized(func() { m.name(); m.at = m.end })
			continue
		}
		position := slices.Index(allowed, id)
		if position < 0 {
			m.malformed("section %d is unknown, repeated or out of order", id)
			return
		}
		allowed = allowed[position+1:]
		m.sized(func() {
			m.sections[id] = m.code[m.at:m.end]
			m.readSection(id)
		})
	}
}

func (m *module) readSection(id sectionID) {
	switch id {
	case startSection:
		m.refuse(capability.StartFunction, "it has a start function")
	case dataCountSection:
		m.u32()
	case codeSection:
		var bodies list
		for function := range m.vector() {
			m.sized(func() { bodies.add(appendSized(nil, m.meterFunction(function))) })
		}
		m.sections[id] = bodies.encode()
	default:
		for position := range m.vector() {
			m.readEntry(id, position)
		}
	}
}

func (m *module) readEntry(id sectionID, position uint32) {
	switch id {
	case typeSection:
		m.readType()
	case importSection:
		m.refuse(capability.Import, "it imports %.80q", m.name()+"."+m.name())
	case functionSection:
		m.functions = append(m.functions, m.index("type", uint32(len(m.types))))
	case tableSection:
		m.readTable(position)
	case memorySection:
		m.readMemory(position)
	case globalSection:
		m.readGlobal()
	case exportSection:
		m.readExport()
	case elementSection:
		m.readElements()
	case dataSection:
		m.readData()
	default:
		m.refuse(capability.Unsupported, "it uses exceptions")
	}
}

func (m *module) readType() {
	if m.byte() != typeFunction {
		m.refuse(capability.Unsupported, "it declares a type that is not a function")
	}
	params := m.readValueTypes()
	if params > maxParams {
		m.refuse(capability.TooLarge, "a function has more than %d parameters", maxParams)
	}
	result := byte(typeEmpty)
	if results := m.readValueTypes(); results > 1 {
		m.refuse(capability.Unsupported, "a function or block has several results")
	} else if results == 1 {
		result = m.code[m.at-1]
	}
	m.types = append(m.types, signature{params, result})
}

func (m *module) readValueTypes() (count uint32) {
	for range m.vector() {
		m.valueType()
		count++
	}
	return count
}

// readTable admits the table that a linker emits even when nothing calls through it.
func (m *module) readTable(position uint32) {
	if m.byte() != typeFuncRef || position > 0 {
		m.refuse(capability.Unsupported, "it has a table other than one of functions")
	}
	if m.readLimits() > maxTableEntries {
		m.refuse(capability.TooLarge, "its table has more than %d entries", maxTableEntries)
	}
}

func (m *module) readMemory(position uint32) {
	if position > 0 {
		m.refuse(capability.Unsupported, "it has several memories")
	}
	if pages := m.readLimits(); pages > capability.MaxMemoryPages {
		m.refuse(capability.TooMuchMemory, "it asks for %d pages, and the limit is %d", pages, capability.MaxMemoryPages)
	}
}

func (m *module) readLimits() (initial uint32) {
	const bounded, shared = 1, 2
	flags := m.byte()
	if flags&shared != 0 {
		m.refuse(capability.Threads, "its memory is shared")
	} else if flags > bounded {
		m.refuse(capability.Unsupported, "it uses 64-bit addresses")
	}
	initial = m.u32()
	if flags == bounded {
		m.u32()
	}
	return initial
}

func (m *module) readGlobal() {
	start := m.at
	m.valueType()
	m.byte() // mutability
	m.readConstant()
	m.globals.add(m.code[start:m.at])
}

// readConstant reads an initializer. With no imports, it can only be a literal.
func (m *module) readConstant() {
	op := m.byte()
	m.number(binary.MaxVarintLen64)
	if (op != opI32Const && op != opI64Const) || m.byte() != opEnd {
		m.refuse(capability.Unsupported, "an initializer is not one integer constant")
	}
}

func (m *module) readExport() {
	name, kind := m.name(), m.byte()
	if kind == exportedGlobal {
		m.export(GuestPrefix+name, kind, m.index("global", m.globals.count))
	} else {
		m.export(GuestPrefix+name, kind, m.u32())
	}
}

func (m *module) export(name string, kind byte, index uint32) {
	m.exports.add(appendU32(append(appendSized(nil, []byte(name)), kind), index))
}

func (m *module) readElements() {
	if m.u32() != 0 {
		m.refuse(capability.Unsupported, "it has a passive or typed element segment")
	}
	m.readConstant()
	for range m.vector() {
		m.index("function", uint32(len(m.functions)))
	}
}

func (m *module) readData() {
	const active, passive, activeInMemory = 0, 1, 2
	switch mode := m.u32(); mode {
	case passive:
	case activeInMemory:
		m.index("memory", 1)
		fallthrough
	case active:
		m.readConstant()
	default:
		m.malformed("a data segment has mode %d", mode)
	}
	m.take(m.u32())
}

// encode writes the metered module. Its two globals come last, so no index
// moves, and the original was checked to name neither.
func (m *module) encode() []byte {
	const mutable = 1
	m.export(FuelGlobal, exportedGlobal, m.globals.count)
	m.globals.add([]byte{typeI64, mutable, opI64Const, 0, opEnd})
	m.export(DepthGlobal, exportedGlobal, m.globals.count)
	m.globals.add([]byte{typeI32, mutable, opI32Const, 0, opEnd})
	m.sections[globalSection] = m.globals.encode()
	m.sections[exportSection] = m.exports.encode()

	out := []byte(header)
	for _, id := range sectionOrder {
		if content := m.sections[id]; content != nil {
			out = appendSized(append(out, byte(id)), content)
		}
	}
	return out
}
