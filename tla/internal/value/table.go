package value

import "slices"

// A Table numbers rows of values from 0, giving equal rows the same number. It
// compares whole rows, so two that differ are never confused. The zero Table is empty.
type Table struct {
	blocks  [][]Value // never copied, so that the table takes no more memory than it holds
	rows    []span
	buckets []bucket // open addressing; a power of two long
}

// A span is where a row lies.
type span struct{ block, start, end uint32 }

// Blocks double in size, up to that many values.
const largestBlock = 1 << 20

type bucket struct {
	hash uint32
	row  uint32 // the row's number plus one, or zero for none
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Row returns a row, which the caller must not change.
func (t *Table) Row(number uint32) []Value {
	at := t.rows[number]
	return t.blocks[at.block][at.start:at.end:at.end]
}

// Add returns the number of a row, and whether it is new. It keeps a copy.
func (t *Table) Add(row []Value) (number uint32, added bool) {
	if 2*len(t.rows) >= len(t.buckets) {
		t.grow()
	}
	hash, mask := hashOf(row), uint32(len(t.buckets)-1)
	at := hash & mask
	for ; t.buckets[at].row != 0; at = (at + 1) & mask {
		if b := t.buckets[at]; b.hash == hash && slices.Equal(t.Row(b.row-1), row) {
			return b.row - 1, false
		}
	}
	t.keep(row)
	t.buckets[at] = bucket{hash: hash, row: uint32(len(t.rows))}
	return uint32(len(t.rows) - 1), true
}

func (t *Table) keep(row []Value) {
	last := len(t.blocks) - 1
	if last < 0 || cap(t.blocks[last])-len(t.blocks[last]) < len(row) {
		last++
		t.blocks = append(t.blocks, make([]Value, 0, max(len(row), min(largestBlock, 256<<min(last, 20)))))
	}
	start := len(t.blocks[last])
	t.blocks[last] = append(t.blocks[last], row...)
	t.rows = append(t.rows, span{uint32(last), uint32(start), uint32(start + len(row))})
}

func (t *Table) grow() {
	old := t.buckets
	t.buckets = make([]bucket, max(64, 2*len(old)))
	mask := uint32(len(t.buckets) - 1)
	for _, b := range old {
		if b.row == 0 {
			continue
		}
		at := b.hash & mask
		for t.buckets[at].row != 0 {
			at = (at + 1) & mask
		}
		t.buckets[at] = b
	}
}

func hashOf(row []Value) uint32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := uint64(len(row))
	for _, v := range row {
		hash = (hash ^ uint64(v)) * goldenRatio
		hash ^= hash >> 29
	}
	return uint32(hash * goldenRatio >> 32)
}
