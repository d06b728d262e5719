package capability

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
)

// The limits within which a module is admitted and run.
const (
	MaxModuleBytes = 64 << 10
	MaxMemoryPages = 16
	FuelPerCall    = 100_000
	MaxCallDepth   = 256
)

// A Reason says why something was refused.
type Reason = kernel.Reason

// The reasons for which a module is refused before it runs.
const (
	NotWebAssembly Reason = "not_webassembly"
	TooLarge       Reason = "too_large"
	Import         Reason = "import"
	StartFunction  Reason = "start_function"
	Float          Reason = "float"
	SIMD           Reason = "simd"
	Threads        Reason = "threads"
	IndirectCall   Reason = "indirect_call"
	TooMuchMemory  Reason = "too_much_memory"
	Unsupported    Reason = "unsupported"
	WrongInterface Reason = "wrong_interface"
)

// The reasons for which a call fails.
const (
	OutOfFuel       Reason = "out_of_fuel"
	TooDeep         Reason = "too_deep"
	Trap            Reason = "trap"
	WrongAnswer     Reason = "wrong_answer"
	OutsideContract Reason = "outside_contract"
)

// A Refusal is a reason, with what a person needs in order to mend the module.
type Refusal struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}

// Refuse formats the detail of a refusal.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }

// A Verdict is the outcome of trying one module on a list of cases.
type Verdict struct {
	Cases int `json:"cases"`
	// Tried counts the calls made. A wrong answer does not stop the trial; any
	// other failure does.
	Tried  int `json:"tried"`
	Passed int `json:"passed"`
	// Fuel is what all the calls used, and PeakFuel what the hungriest did.
	Fuel     int64 `json:"fuel"`
	PeakFuel int64 `json:"peak_fuel"`
	// Refusal is the first failure, and nil only if every case passed.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Answers holds every call that returned, so that someone else can mark them.
	Answers []Answer `json:"-"`
}

// An Answer is what a module returned for one input.
type Answer struct {
	Input Input
	Value int64
}
