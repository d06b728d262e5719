package faults

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Limits on the numbers in a rule.
const (
	// MaxLength is the longest that a fault lasts, in ticks, unless its length has a unit.
	MaxLength = 1_000_000
	// SkewBound is how far any clock may be from the true time, in ticks. Owners
	// declare it, and allow for it when they check an expiry.
	SkewBound = 4
)

// An Optional is a value that a rule may leave out.
type Optional[T comparable] struct {
	Value T
	Set   bool
}

// Some returns an Optional that is set.
func Some[T comparable](value T) Optional[T] { return Optional[T]{Value: value, Set: true} }

// A Rule names a fault, what it hits and when. An empty name matches anything.
// With neither Nth nor Probability, the rule fires on every match.
type Rule struct {
	Do trace.Action

	// The messages or other points that set the fault off.
	What     trace.What
	Op       trace.Op
	From, To trace.Actor
	// During and Phases limit the matches to a window.
	During, Phases Optional[Span]
	// Nth picks matches by their number, from 1.
	Nth         Optional[Span]
	Probability Optional[Probability]

	// At sets a fault on a process off at a time, in place of a match.
	At Optional[int64]
	// Who is the process struck, or several with commas between them. It defaults to the fitting end of the message.
	Who trace.Actor

	// For is the length in ticks; from a range, each firing draws its own.
	For Optional[Span]
	// AtDrawn and ForDrawn, if set, are drawn from in place of At, once in a run, and of For.
	AtDrawn, ForDrawn Drawn
	// ForPhases is the length in phases, counting the current one.
	ForPhases Optional[int64]
	// By is how far a skewed clock is ahead.
	By Optional[int64]
	// Until is what a held request waits for.
	Until sim.Event
	// Bending is the field that a bend changes, and how. What it leaves out, each firing draws.
	Bending sim.Bending
	// Durations says that its times are written with units, a tick being a millisecond.
	Durations bool
}

// victims lists the processes of Who. With none, it has the empty name.
func (r *Rule) victims() (names []trace.Actor) {
	for name := range strings.SplitSeq(string(r.Who), ",") {
		names = append(names, trace.Actor(strings.TrimSpace(name)))
	}
	return names
}

// A Schedule is a named list of rules. Every rule is tried on every point, in order.
type Schedule struct {
	Name  string
	Rules []Rule
}

var messages = []trace.What{trace.Request, trace.Reply, trace.Notice}

// Validate reports the first way in which a rule's keys do not fit together.
func (r *Rule) Validate() error {
	a, ok := actionNamed(r.Do)
	if !ok {
		return fmt.Errorf("a rule needs \"do\", one of: %s", join(Actions()))
	}
	return cmp.Or(r.validateTrigger(a), r.validateLength(a), r.validateBending())
}

func (r *Rule) validateTrigger(a *action) error {
	onProcess := a.target == aCoordinator || a.target == anOwner
	matches := r.What != "" || r.Op != "" || r.From != "" || r.To != "" ||
		r.During.Set || r.Phases.Set || r.Nth.Set || r.Probability.Set
	switch {
	case a.target == aPoint && r.What != "" && !slices.Contains(a.points, r.What):
		return fmt.Errorf("%s cannot strike %q; valid choices for \"what\": %s", r.Do, r.What, join(a.points))
	case a.target != aPoint && a.target != aValue && r.What != "" && !slices.Contains(messages, r.What):
		return fmt.Errorf("%s cannot strike %q; valid choices for \"what\": %s", r.Do, r.What, join(messages))
	case !onProcess && (r.At.Set || r.Who != ""):
		return fmt.Errorf("%s does not strike a process, so it takes no \"at\" or \"who\": use \"during\", \"from\" and \"to\"", r.Do)
	case r.Who != "" && len(slices.Compact(slices.Sorted(slices.Values(append(r.victims(), ""))))) <= len(r.victims()):
		return errors.New("\"who\" has an empty name, or one twice")
	case r.At.Set && matches:
		return errors.New("a rule with \"at\" fires at that time, so it takes no key that matches messages")
	case r.At.Set && r.Who == "":
		return errors.New("a rule with \"at\" needs \"who\", the process to strike")
	case onProcess && !r.At.Set && !matches:
		return fmt.Errorf("%s needs a moment: \"at\", or keys that match a message", r.Do)
	}
	return nil
}

func (r *Rule) validateLength(a *action) error {
	long := r.For.Set || r.ForPhases.Set
	mayLast := a.lasts || r.Do == trace.Crash || r.Do == trace.Duplicate || r.Do == Hold
	switch {
	case r.For.Set && r.ForPhases.Set:
		return errors.New("a rule takes \"for\" or \"for_phases\", not both")
	case a.lasts && !long:
		return fmt.Errorf("%s needs a length: \"for\" in ticks, or \"for_phases\"", r.Do)
	case long && !mayLast:
		return fmt.Errorf("%s has no length, so it takes no \"for\" or \"for_phases\"", r.Do)
	case r.By.Set != (r.Do == trace.Skew):
		return errors.New("skew needs \"by\", and no other fault takes it")
	case r.Until != "" && r.Do != Hold:
		return errors.New("only hold takes \"until\"")
	}
	return nil
}

func join[T ~string](names []T) string {
	var text strings.Builder
	for i, name := range names {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(string(name))
	}
	return text.String()
}
