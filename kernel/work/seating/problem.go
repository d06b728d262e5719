// Package seating is the kind of problem that a task's amendments act on: guests
// to be placed at tables under named conditions. It holds the rules for amending
// a problem, the check for contradictions, and the exhaustive search. It is pure.
package seating

import (
	"fmt"
	"slices"
	"strings"
)

// The limits of a problem. They bound a search to a few hundred thousand seatings.
const (
	MaxGuests     = 12
	MaxTables     = 4
	MaxConditions = 64
)

// A Guest is numbered from 1.
type Guest int

// A Table is numbered from 1.
type Table int

// A Rule is the type of a condition.
type Rule string

// The rules that a condition can state.
const (
	Together Rule = "together" // the guests share a table
	Apart    Rule = "apart"    // no two of the guests share a table
	Pin      Rule = "pin"      // the guests sit at one named table
)

// A Condition is something that every feasible seating satisfies.
type Condition struct {
	Name   string  `json:"name"`
	Rule   Rule    `json:"rule"`
	Guests []Guest `json:"guests"`
	// Table is set for a Pin only.
	Table Table `json:"table,omitempty"`
}

// An Objective ranks feasible seatings.
type Objective string

// The objectives.
const (
	Familiar Objective = "familiar" // as many acquaintances at one table as can be
	Mixed    Objective = "mixed"    // as few as can be
)

// A Problem is the whole input of a search. Every seat is taken, so it has
// Tables × Seats guests.
type Problem struct {
	Tables        int        `json:"tables"`
	Seats         int        `json:"seats"`
	Acquaintances [][2]Guest `json:"acquaintances,omitempty"`
	Objective     Objective  `json:"objective"`
	// Protected conditions are beyond the reach of amendments, which made the Added ones.
	Protected []Condition `json:"protected,omitempty"`
	Added     []Condition `json:"added,omitempty"`
}

// A Reason says why a problem, an amendment or a seating is refused.
type Reason string

// The reasons.
const (
	Malformed         Reason = "malformed_problem"
	TooManyAmendments Reason = "too_many_amendments"
	ProtectedTouched  Reason = "protected_condition"
	DuplicateName     Reason = "duplicate_condition"
	UnknownName       Reason = "unknown_condition"
	Contradiction     Reason = "contradiction"
	Unsatisfied       Reason = "unsatisfied_condition"
)

// A Refusal gives a reason and names the conditions, or the fields, at fault.
type Refusal struct {
	Reason Reason
	Names  []string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s: %s", r.Reason, strings.Join(r.Names, ", "))
}

func refuse(reason Reason, names ...string) *Refusal { return &Refusal{Reason: reason, Names: names} }

func (p Problem) guests() int { return p.Tables * p.Seats }

func (p Problem) conditions() []Condition { return slices.Concat(p.Protected, p.Added) }

// Validate refuses a problem that is malformed or plainly contradicts itself.
// It does not search, so a problem that passes may still have no feasible seating.
func (p Problem) Validate() *Refusal {
	if field := p.malformedField(); field != "" {
		return refuse(Malformed, field)
	}
	conditions := p.conditions()
	for i, condition := range conditions {
		if !p.wellFormed(condition) {
			return refuse(Malformed, condition.Name)
		}
		if indexOf(conditions[:i], condition.Name) >= 0 {
			return refuse(DuplicateName, condition.Name)
		}
	}
	if names := p.contradiction(conditions); names != nil {
		return refuse(Contradiction, names...)
	}
	return nil
}

func (p Problem) malformedField() string {
	switch {
	case p.Tables < 1 || p.Tables > MaxTables:
		return "tables"
	case p.Seats < 1 || p.Seats > MaxGuests/p.Tables:
		return "seats"
	case p.Objective != Familiar && p.Objective != Mixed:
		return "objective"
	case len(p.Protected)+len(p.Added) > MaxConditions:
		return "conditions"
	case len(p.Acquaintances) > MaxGuests*MaxGuests,
		slices.ContainsFunc(p.Acquaintances, func(pair [2]Guest) bool { return !p.distinctGuests(pair[:]) }):
		return "acquaintances"
	}
	return ""
}

func (p Problem) wellFormed(c Condition) bool {
	if c.Name == "" || !p.distinctGuests(c.Guests) {
		return false
	}
	if c.Rule == Pin {
		return len(c.Guests) >= 1 && 1 <= c.Table && int(c.Table) <= p.Tables
	}
	return (c.Rule == Together || c.Rule == Apart) && len(c.Guests) >= 2 && c.Table == 0
}

func (p Problem) distinctGuests(guests []Guest) bool {
	for i, guest := range guests {
		if guest < 1 || int(guest) > p.guests() || slices.Contains(guests[:i], guest) {
			return false
		}
	}
	return true
}

func indexOf(conditions []Condition, name string) int {
	return slices.IndexFunc(conditions, func(c Condition) bool { return c.Name == name })
}
