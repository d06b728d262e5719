package value

import (
	"fmt"
	"sync/atomic"
)

const (
	// MaxWork is the most elements that may be tried or made between two calls of Renew.
	MaxWork = 1_000_000_000
	// MaxNesting is the deepest that values lie within each other.
	MaxNesting = 1000
	// DefaultMaxBytes is the memory of a Budget that is given no other.
	DefaultMaxBytes = 1 << 30
)

// A Limit is the cause of the panic with which a Budget ends an evaluation.
type Limit string

// Interrupted is the Limit of a Budget that has been told to stop.
const Interrupted Limit = "interrupted"

// A Budget bounds the time and memory that a spec takes. All that loops or keeps
// something spends from it. Each goroutine has its own.
type Budget struct {
	*Allowance
	work int64
}

// An Allowance is what the budgets of one search share.
type Allowance struct {
	// Stop makes the next spending panic. Any goroutine may set it.
	Stop atomic.Bool
	// MaxBytes replaces DefaultMaxBytes, if it is not 0.
	MaxBytes int64

	_     [64]byte // keeps bytes off the cache line of Stop
	bytes atomic.Int64
}

// Renew starts the count of work again.
func (b *Budget) Renew() { b.work = 0 }

// Spend counts some elements as tried or made.
func (b *Budget) Spend(elements int) {
	if b.work += int64(elements); b.work > MaxWork || b.Stop.Load() {
		b.halt()
	}
}

func (b *Budget) halt() {
	if b.Stop.Load() {
		panic(Interrupted)
	}
	panic(Limit(fmt.Sprintf("the limit of %d elements tried for one state", MaxWork)))
}

// Keep counts some bytes as taken or, if they are negative, as given back.
func (b *Budget) Keep(bytes int64) {
	limit := b.MaxBytes
	if limit == 0 {
		limit = DefaultMaxBytes
	}
	if b.bytes.Add(bytes) > limit && bytes > 0 {
		panic(Limit(fmt.Sprintf("the memory limit of %d MiB", limit>>20)))
	}
}
