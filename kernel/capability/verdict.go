package capability

import "fmt"

// The limits within which a module is admitted and run.
const (
	MaxModuleBytes = 64 << 10
	MaxMemoryPages = 16
	FuelPerCall    = 100_000
	MaxCallDepth   = 256
)

// A Reason says why something was refused.
type Reason string

// The reasons for which a module is refused before it runs.
const (
	NotWebAssembly Reason = "not-webassembly"
	TooLarge       Reason = "too-large"
	Import         Reason = "import"
	StartFunction  Reason = "start-function"
	Float          Reason = "float"
	SIMD           Reason = "simd"
	Threads        Reason = "threads"
	IndirectCall   Reason = "indirect-call"
	TooMuchMemory  Reason = "too-much-memory"
	Unsupported    Reason = "unsupported"
	WrongInterface Reason = "wrong-interface"
)

// The reasons for which a call fails.
const (
	OutOfFuel       Reason = "out-of-fuel"
	TooDeep         Reason = "too-deep"
	Trap            Reason = "trap"
	WrongAnswer     Reason = "wrong-answer"
	OutsideContract Reason = "outside-contract"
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
}
