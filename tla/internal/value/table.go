package value

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Table numbers rows of values from 0, giving equal rows the same number. It
// compares whole rows, so two that differ are never confused. Many goroutines may
// use it, and only a new row takes a lock. The zero Table is empty.
type Table struct {
	pages atomic.Pointer[[]*page]
	// buckets is open addressed, and a power of two long. Each holds a hash in its
	// high half, and in its low half the row's number plus one, or zero for none.
	buckets atomic.Pointer[[]atomic.Uint64]
	_       [64]byte // keeps what is written off the cache line of what is read

	mu    sync.Mutex
	count uint32
	block []Value // never copied, so that the table takes no more memory than it holds
}

const pageRows = 256

type page [pageRows]entry

type entry struct {
	row   []Value
	shape shape
}

// Blocks double in size, up to that many values.
const largestBlock = 1 << 16

// Len returns the number of rows.
func (t *Table) Len() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return int(t.count)
}

func (t *Table) entry(number uint32) *entry {
	return &(*t.pages.Load())[number/pageRows][number%pageRows]
}

// Row returns a row, which the caller must not change.
func (t *Table) Row(number uint32) []Value { return t.entry(number).row }

// Add returns the number of a row, and whether it is new. It keeps a copy.
func (t *Table) Add(row []Value) (number uint32, added bool) {
	hash := hashOf(row)
	if number, found := t.find(row, hash); found {
		return number, false
	}
	return t.insert(row, hash, shape{})
}

// Find returns the number of a row, if the table has it.
func (t *Table) Find(row []Value) (number uint32, found bool) { return t.find(row, hashOf(row)) }

func (t *Table) find(row []Value, hash uint32) (number uint32, found bool) {
	all := t.buckets.Load()
	if all == nil {
		return 0, false
	}
	buckets := *all
	for at, mask := hash, uint32(len(buckets)-1); ; at++ {
		b := buckets[at&mask].Load()
		if b == 0 {
			return 0, false
		}
		if uint32(b>>32) == hash && slices.Equal(t.Row(uint32(b)-1), row) {
			return uint32(b) - 1, true
		}
	}
}

func (t *Table) insert(row []Value, hash uint32, s shape) (number uint32, added bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if number, found := t.find(row, hash); found {
		return number, false
	}
	if t.count%pageRows == 0 {
		t.grow()
	}
	if cap(t.block)-len(t.block) < len(row) {
		t.block = make([]Value, 0, max(len(row), min(largestBlock, 256+2*cap(t.block))))
	}
	t.block = append(t.block, row...)
	*t.entry(t.count) = entry{slices.Clip(t.block[len(t.block)-len(row):]), s}
	t.count++
	place(*t.buckets.Load(), uint64(hash)<<32|uint64(t.count))
	return t.count - 1, true
}

// grow makes room for one more page of rows.
func (t *Table) grow() {
	var pages []*page
	var old []atomic.Uint64
	if t.count > 0 {
		pages, old = *t.pages.Load(), *t.buckets.Load()
	}
	pages = append(pages, new(page))
	t.pages.Store(&pages)
	if 4*len(pages)*pageRows <= 3*len(old) {
		return
	}
	buckets := make([]atomic.Uint64, max(2*pageRows, 2*len(old)))
	for i := range old {
		if b := old[i].Load(); b != 0 {
			place(buckets, b)
		}
	}
	t.buckets.Store(&buckets)
}

func place(buckets []atomic.Uint64, bucket uint64) {
	at, mask := uint32(bucket>>32), uint32(len(buckets)-1)
	for buckets[at&mask].Load() != 0 {
		at++
	}
	buckets[at&mask].Store(bucket)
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
