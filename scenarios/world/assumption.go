package world

// An Assumption is a promise of the fixtures on which the kernel's safety rests.
type Assumption string

// The assumptions that a search can break, and what the fixture then does.
const (
	OwnerChecks       Assumption = "owner-checks"       // trusts an earlier approval
	ClockBound        Assumption = "clock-bound"        // has a clock slower than declared
	Deduplication     Assumption = "deduplication"      // applies a repeated identity again
	Sealing           Assumption = "sealing"            // accepts a request that it had sealed
	Fences            Assumption = "fences"             // admits jobs after a fence
	ConditionalWrites Assumption = "conditional-writes" // lets the last write to the head win
	DurableJournal    Assumption = "durable-journal"    // loses an acknowledged append in a crash
)

// Assumptions lists them all.
func Assumptions() []Assumption {
	return []Assumption{OwnerChecks, ClockBound, Deduplication, Sealing, Fences, ConditionalWrites, DurableJournal}
}

func (a Assumption) String() string { return string(a) }
