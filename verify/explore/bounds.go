package explore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// maxFaults is far more of one kind than any search can finish with.
const maxFaults = 100

// expiryTime is when proposals expire, if they do. No run gets there without waiting for it.
const expiryTime sim.Time = 100_000

// Bounds say which behaviours a search covers. A count of faults is the most in one behaviour.
// Proposals, Epochs and the flags are for a scenario that Reduces, and any other leaves them zero.
type Bounds struct {
	Proposals  int `json:"proposals"`
	Losses     int `json:"losses"`
	Duplicates int `json:"duplicates"`
	Crashes    int `json:"crashes"`
	// EarlyTimeouts fire while the request or its reply is in flight.
	EarlyTimeouts int `json:"early_timeouts"`
	// Notices tells the losers that the head moved.
	Notices bool `json:"notices"`
	// Expiry lets all proposals expire, at any one moment.
	Expiry bool `json:"expiry"`
	// Withdrawals lets each proposal be told to retire, at any moment.
	Withdrawals bool `json:"withdrawals"`
	// LateJobs has a client submit jobs that race the fence.
	LateJobs bool `json:"late_jobs"`
	// JournalFaults makes loads and appends messages like any other. Without it they
	// are atomic with their step, and only a crash can fall between them.
	JournalFaults bool `json:"journal_faults"`
	// Epochs is how often the head moves, and 0 is once. Each later epoch has one proposal, made when the head before it is accepted.
	Epochs int `json:"epochs,omitempty"`
	// Irreversible puts an announcement, which cannot be undone, in each plan.
	Irreversible bool `json:"irreversible,omitempty"`
}

// Paper returns the scope of the paper's model, with one lost message.
func Paper() Bounds { return Bounds{Proposals: 2, Losses: 1} }

// showing returns the bounds, widened by what a broken assumption needs to do harm.
func (b Bounds) showing(broken world.Assumption) Bounds {
	switch broken {
	case world.OwnerChecks, world.ClockBound:
		b.Expiry = true
	case world.Deduplication:
		b.Duplicates = max(b.Duplicates, 1)
	case world.Sealing:
		b.Proposals, b.Notices = max(b.Proposals, 2), true
	case world.Fences:
		b.LateJobs = true
	case world.ConditionalWrites:
		b.Proposals = max(b.Proposals, 2)
	case world.DurableJournal:
		b.Crashes = max(b.Crashes, 1)
	}
	return b
}

// A count is one of the bounds on faults, with its names.
type count struct {
	n         int
	one, many string
}

func (b Bounds) faults() [faultKinds]count {
	return [faultKinds]count{
		loss: {b.Losses, "loss", "losses"}, duplicate: {b.Duplicates, "duplicate", "duplicates"}, crash: {b.Crashes, "crash", "crashes"},
		earlyTimeout: {b.EarlyTimeouts, "early timeout", "early timeouts"}, expiry: {int(bit(b.Expiry)), "expiry", "expiries"},
		tick: {int(bit(b.Withdrawals)), "tick", "ticks"},
	}
}

func (c count) String() string {
	if c.n == 1 {
		return "1 " + c.one
	}
	return fmt.Sprint(c.n, " ", c.many)
}

// String states the bounds in words.
func (b Bounds) String() string {
	var parts []string
	if b.Proposals > 0 {
		parts = append(parts, count{b.Proposals, "proposal", "proposals"}.String())
	}
	if b.Epochs > 1 {
		parts = append(parts, fmt.Sprint(b.Epochs, " epochs"))
	}
	if b.Irreversible {
		parts = append(parts, "an irreversible step")
	}
	for kind, c := range b.faults() {
		if fault(kind) < expiry || fault(kind) == expiry && b.Expiry {
			parts = append(parts, c.String())
		}
	}
	if b.Notices {
		parts = append(parts, "notices")
	}
	if b.Withdrawals {
		parts = append(parts, "withdrawals")
	}
	if b.LateJobs {
		parts = append(parts, "late jobs")
	}
	if b.Proposals == 0 {
		return strings.Join(parts, ", ")
	}
	if b.JournalFaults {
		return strings.Join(parts, ", ") + "; faults strike journal messages too"
	}
	return strings.Join(parts, ", ") + "; journal writes are atomic"
}

func (b Bounds) checkFaults() error {
	for _, c := range b.faults() {
		if c.n < 0 || c.n > maxFaults {
			return fmt.Errorf("%s: %d is outside 0..%d", c.many, c.n, maxFaults)
		}
	}
	return nil
}

func (b Bounds) params() world.Params {
	return world.Params{
		"proposals": int64(b.Proposals), "notices": bit(b.Notices), "late_jobs": bit(b.LateJobs), "expires": bit(b.Expiry) * int64(expiryTime),
		"withdraws": bit(b.Withdrawals), "epochs": int64(cmp.Or(b.Epochs, 1)), "irreversible": bit(b.Irreversible),
	}
}

// with returns the bounds that some params of rivals stand for.
func (b Bounds) with(params world.Params) (Bounds, error) {
	if params["expires"] != 0 {
		return b, errors.New("the search chooses when the proposals expire: ask for expiry, and not for the param expires")
	}
	all := b.params()
	maps.Copy(all, params)
	b.Proposals, b.Notices, b.LateJobs, b.Withdrawals = int(all["proposals"]), all["notices"] == 1, all["late_jobs"] == 1, all["withdraws"] == 1
	if epochs, given := params["epochs"]; given {
		b.Epochs = int(epochs)
	}
	b.Irreversible = all["irreversible"] == 1
	return b, nil
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
