// Package mutation is the switch of the mechanical mutants. No source imports it
// but theirs: the compiler's overlay puts calls to it into the kernel's machines,
// so that one build holds every mutant. Mutants count from 1.
package mutation

import (
	"cmp"
	"os"
	"reflect"
	"strconv"
)

// Variable names the mutant that is on from the start of a process, such as a test.
const Variable = "MORPHSIM_MUTANT"

var (
	// On is the mutant in force, or 0.
	On, _ = strconv.Atoi(os.Getenv(Variable))
	// Differed counts for each mutant how often it would have given its condition
	// another value, or dropped its statement. It may be nil.
	Differed []int
)

// differs reports whether a mutant is on, given that it would change what happens here.
func differs(mutant int) bool {
	if Differed != nil {
		Differed[mutant]++
	}
	return On == mutant
}

// Keep guards a statement, which the mutant drops.
func Keep(mutant int) bool { return !differs(mutant) }

// Negate is a condition that the mutant negates.
func Negate(mutant int, holds bool) bool { return holds != differs(mutant) }

// Always is a condition that the mutant makes true.
func Always(mutant int, holds bool) bool { return holds || differs(mutant) }

// Never is a condition that the mutant makes false.
func Never(mutant int, holds bool) bool { return holds && !differs(mutant) }

// Zero is an argument of cmp.Or, which the mutant drops.
func Zero[T comparable](mutant int, value T) (zero T) {
	if value != zero && differs(mutant) {
		return zero
	}
	return value
}

// Less is a < b. The mutant raises the bound by one, and the next one lowers it.
func Less[T cmp.Ordered](mutant int, a, b T) bool {
	if a < b {
		return !adjacent(mutant+1, a, b) || !differs(mutant+1)
	}
	return a == b && differs(mutant)
}

// Greater is a > b, with the two mutants of Less.
func Greater[T cmp.Ordered](mutant int, a, b T) bool { return Less(mutant, b, a) }

// adjacent reports whether two values are integers, the second one more than the first.
func adjacent[T cmp.Ordered](mutant int, a, b T) bool {
	if On != mutant && Differed == nil {
		return false
	}
	low, high := reflect.ValueOf(a), reflect.ValueOf(b)
	return low.CanInt() && low.Int()+1 == high.Int() || low.CanUint() && low.Uint()+1 == high.Uint()
}
