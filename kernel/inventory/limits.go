package inventory

import (
	"errors"
	"fmt"
)

// Limits bound a walk, and with it the memory that it takes.
type Limits struct {
	MaxDepth   int `json:"max_depth"`   // the last level listed; the root's children are level 0
	MaxEntries int `json:"max_entries"` // how many entries are counted
	MaxSamples int `json:"max_samples"` // how many of them are also named
}

// The largest limits that a walk accepts.
const (
	DepthCeiling   = 64
	EntriesCeiling = 1_000_000
	SamplesCeiling = 1_000
)

// DefaultLimits are the limits of a walk that asks for no others.
func DefaultLimits() Limits { return Limits{MaxDepth: 3, MaxEntries: 1024, MaxSamples: 40} }

// Validate refuses a limit outside its range.
func (l Limits) Validate() error {
	return errors.Join(
		inRange("max depth", l.MaxDepth, 0, DepthCeiling),
		inRange("max entries", l.MaxEntries, 1, EntriesCeiling),
		inRange("max samples", l.MaxSamples, 0, SamplesCeiling),
	)
}

func inRange(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be in %d..%d", name, value, least, most)
	}
	return nil
}
