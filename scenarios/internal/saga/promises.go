package saga

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// An OwnerPromise is one key of an owner that says what it guarantees.
type OwnerPromise struct {
	Name               string
	Unit               *Unit
	Weakest, Strongest int64
	Get                func(*kernel.Promises) int64
	Set                func(*kernel.Promises, int64)
}

// OwnerPromises lists them all.
var OwnerPromises = []OwnerPromise{
	{
		Name: "deduplication", Unit: Life, Strongest: int64(Forever),
		Get: func(p *kernel.Promises) int64 { return int64(p.Deduplication) },
		Set: func(p *kernel.Promises, life int64) { p.Deduplication = kernel.Time(life) },
	},
	{
		Name: "lookup", Unit: Staleness, Weakest: noLookup,
		Get: func(p *kernel.Promises) int64 { return int64(p.LookupAge) + number(p.Lookup) - 1 },
		Set: func(p *kernel.Promises, age int64) { p.Lookup, p.LookupAge = age != noLookup, kernel.Time(max(age, 0)) },
	},
	{
		Name: "sealing", Unit: Truth, Strongest: 1,
		Get: func(p *kernel.Promises) int64 { return number(p.Sealing) },
		Set: func(p *kernel.Promises, seals int64) { p.Sealing = seals == 1 },
	},
	{
		Name: "keeps_errors", Unit: Truth, Weakest: 1,
		Get: func(p *kernel.Promises) int64 { return number(p.KeepsErrors) },
		Set: func(p *kernel.Promises, keeps int64) { p.KeepsErrors = keeps == 1 },
	},
}

func number(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

// longestName stands in an owner's place for the world's two bounds.
const longestName = "longest"

func (w *World) promises() (all []world.Promise) {
	for i := range w.Owners {
		for _, p := range OwnerPromises {
			all = append(all, world.Promise{
				Owner: w.Owners[i].Name, Name: p.Name,
				Value: p.Unit.Format(p.Get(&w.Owners[i].Promises)), Weakest: p.Unit.Format(p.Weakest), Strongest: p.Unit.Format(p.Strongest),
			})
		}
	}
	return append(all,
		world.Promise{Owner: longestName, Name: "delay", Value: w.Delay.Duration()},
		world.Promise{Owner: longestName, Name: "outage", Value: w.Outage.Duration()})
}

// changed returns a copy of the world with one promise changed, as in "payments.deduplication=10m".
func (w *World) changed(change string) (*World, error) {
	name, text, valued := strings.Cut(change, "=")
	promises := w.promises()
	at := slices.IndexFunc(promises, func(p world.Promise) bool { return strings.EqualFold(p.Key(), strings.TrimSpace(name)) })
	if at < 0 {
		_, err := world.Find("promise", name, promises, world.Promise.Key)
		return nil, fmt.Errorf("%w; give one a value, as in %s=never", err, promises[0].Key())
	}
	if !valued {
		text = promises[at].Weakest
	}
	other := *w
	owner, unit := at/len(OwnerPromises), Duration
	if owner < len(w.Owners) {
		unit = OwnerPromises[at%len(OwnerPromises)].Unit
	}
	value, err := unit.Parse(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", promises[at].Key(), err)
	case owner < len(w.Owners):
		other.Owners = slices.Clone(w.Owners)
		OwnerPromises[at%len(OwnerPromises)].Set(&other.Owners[owner].Promises, value)
	case promises[at].Name == "outage":
		other.Outage = sim.Time(value)
	case sim.Time(value) < w.Slowest():
		return nil, fmt.Errorf("longest.delay cannot be less than %s, which a request can take with no fault", w.Slowest().Duration())
	default:
		other.Delay, other.DelayUnstated = sim.Time(value), false
	}
	return &other, nil
}
