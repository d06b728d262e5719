package value

import "slices"

// A Table numbers rows of values from 0, giving equal rows the same number. It
// compares whole rows, so two that differ are never confused. The zero Table is empty.
type Table struct {
	cells   []Value
	ends    []int    // where each row ends in cells
	buckets []bucket // open addressing; a power of two long
}

type bucket struct {
	hash uint32
	row  uint32 // the row's number plus one, or zero for none
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.ends) }

// Row returns a row, which the caller must not change.
func (t *Table) Row(number uint32) []Value {
	start, end := 0, t.ends[number]
	if number > 0 {
		start = t.ends[number-1]
	}
	return t.cells[start:end:end]
}

// Add returns the number of a row, and whether it is new. It keeps a copy.
func (t *Table) Add(row []Value) (number uint32, added bool) {
	if 2*len(t.ends) >= len(t.buckets) {
		t.grow()
	}
	hash, mask := hashOf(row), uint32(len(t.buckets)-1)
	at := hash & mask
	for ; t.buckets[at].row != 0; at = (at + 1) & mask {
		if b := t.buckets[at]; b.hash == hash && slices.Equal(t.Row(b.row-1), row) {
			return b.row - 1, false
		}
	}
	t.cells = append(t.cells, row...)
	t.ends = append(t.ends, len(t.cells))
	t.buckets[at] = bucket{hash: hash, row: uint32(len(t.ends))}
	return uint32(len(t.ends) - 1), true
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
