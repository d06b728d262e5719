package saga

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file is the built-in scenario sagas: a world that needs no file, since a search draws all that a file would say.

// A menu is the few values that a param can have, which it counts from 0. A search favours the first ones.
type menu struct {
	name    world.ParamName
	summary string
	unit    *Unit
	values  []string
}

// Parse implements world.Words.
func (m *menu) Parse(text string) (int64, error) {
	value, err := m.unit.Parse(text)
	at := slices.IndexFunc(m.values, func(listed string) bool { return m.mustParse(listed) == value })
	if err != nil || at < 0 {
		return 0, fmt.Errorf("%.80q is not valid; valid choices: %s", text, strings.Join(m.values, ", "))
	}
	return int64(at), nil
}

// Format implements world.Words.
func (m *menu) Format(at int64) string {
	if at < 0 || at >= int64(len(m.values)) {
		return strconv.FormatInt(at, 10)
	}
	return m.values[at]
}

func (m *menu) mustParse(text string) int64 {
	value, err := m.unit.Parse(text)
	if err != nil {
		panic("saga: " + err.Error())
	}
	return value
}

func (m *menu) of(params world.Params) int64 { return m.mustParse(m.values[params[m.name]]) }

func (m *menu) param() world.Param {
	all := faults.Span{To: int64(len(m.values) - 1)}
	return world.Param{Name: m.name, Summary: m.summary + ": " + strings.Join(m.values, ", "), Range: all, Search: all, Default: world.Constant(0), Words: m}
}

// A drawnOwner has a menu for each of OwnerPromises.
type drawnOwner struct {
	name, effect string
	promises     []*menu
}

// The lives lie around the longest delay and one timeout more, which is what a repeat needs, and around the longest outage.
func newDrawnOwner(name, effect string, values ...[]string) drawnOwner {
	owner := drawnOwner{name: name, effect: effect}
	for i, promise := range OwnerPromises {
		owner.promises = append(owner.promises, &menu{world.ParamName(name + "_" + promise.Name), "what " + name + " promises", promise.Unit, values[i]})
	}
	return owner
}

var (
	either      = []string{"false", "true"}
	drawnOwners = []drawnOwner{
		newDrawnOwner("stock", "hold", []string{"1m", "never", "forever", "38s", "10m", "35s8ms", "5s"}, []string{"20s", "never", "exact", "3m"}, either, either),
		newDrawnOwner("payments", "charge", []string{"never", "45s", "forever", "10m", "35s9ms", "31s"}, []string{"never", "exact", "2s"}, either, either),
	}
	drawnDelay     = &menu{"delay", "the longest delay", Duration, []string{"30s", "6s"}}
	drawnOutage    = &menu{"outage", "the longest outage", Duration, []string{"2m", "20s", "10m"}}
	drawnUnstated  = &menu{"delay_unstated", "whether no controller is told the longest delay", Truth, []string{"false", "true"}}
	drawnCopies    = &menu{"copies", "whether the network copies requests, if each owner remembers a key for longer than the delay", Truth, either}
	drawnLastStays = &menu{"last_step_stays", "whether the last step cannot be undone", Truth, either}
)

const (
	stepsParam    world.ParamName = "steps"
	sagasParam    world.ParamName = "workload"
	rivalsParam   world.ParamName = "rivals"
	capacityParam world.ParamName = "capacity"
	rateParam     world.ParamName = "rate_limit"
)

// Scenario returns the scenario sagas.
func Scenario() *world.Scenario {
	count := func(name world.ParamName, summary string, least, usual, searched, most int64) world.Param {
		return world.Param{Name: name, Summary: summary, Range: faults.Span{From: least, To: most}, Search: faults.Span{From: least, To: searched}, Default: world.Constant(usual)}
	}
	source := &Source{Params: []world.Param{
		count(stepsParam, "steps of the plan, at stock and at payments in turn", 1, 2, 4, MaxSteps),
		count(sagasParam, "sagas, a second apart", 1, 1, 2, 100),
		count(rivalsParam, "sagas that race for each head", 1, 1, 2, MaxRivals),
		count(capacityParam, "how many of its first effect stock can have in force, or 0 for any number", 0, 0, 1, 100),
		count(rateParam, "calls that payments serves in a second, or 0 for any number", 0, 0, 1, 100),
	}}
	for _, m := range slices.Concat(drawnOwners[0].promises, drawnOwners[1].promises, []*menu{drawnDelay, drawnOutage, drawnUnstated, drawnCopies, drawnLastStays}) {
		source.Params = append(source.Params, m.param())
	}
	defaults := world.Scenario{Params: source.Params}
	source.World = func(given world.Params) (*World, error) { return drawnWorld(defaults.WithDefaults(given)), nil }
	s := source.Scenario(Machines)
	s.Judges, s.ShrinkAll = append(s.Judges, oracle.Reasons), false
	s.Fixtures = []string{"The owners, the store and the network are simulated, and keep exactly the promises that the params give them."}
	s.Caveats = []string{"The promises and the bounds are made up. They exercise the protocol, and model no real service."}
	// A controller that knows only heads and jobs must still pass `check all`. A world file tries any other.
	s.Controllers, s.Pluggable = []world.Controller{fixture.Kernel()}, false
	return s
}

// A search draws at most fewEffects, and its longest runs have a tenth of eventsOfFew. Each step of the kernel
// reads its whole journal, so one that wrote without end would take hours to reach the engine's own limit.
const fewEffects, eventsOfFew = 16, 40_000

func drawnWorld(p world.Params) *World {
	w := &World{
		Name: "sagas", Description: "sagas across two owners that keep only some promises", Noun: "saga", Plans: []Plan{{Name: "plan"}},
		Workload: []Batch{{Sagas: int(p[sagasParam]), Gap: sim.Distribution{{Time: trace.Second}, {Share: sim.AllDraws, Time: trace.Second}}}},
		Rivals:   int(p[rivalsParam]), Races: true, Timeout: 5 * trace.Second,
		Delay: sim.Time(drawnDelay.of(p)), Outage: sim.Time(drawnOutage.of(p)), DelayUnstated: drawnUnstated.of(p) == 1,
		Faults: slices.DeleteFunc(faults.OfServices(), func(action trace.Action) bool { return action == trace.Duplicate }),
	}
	for _, rule := range oracle.Discipline {
		w.Discipline = append(w.Discipline, rule.Name)
	}
	steps, remembers := int(p[stepsParam]), true
	for _, drawn := range drawnOwners[:min(steps, len(drawnOwners))] {
		owner := Owner{Name: drawn.name}
		for i, promise := range OwnerPromises {
			promise.Set(&owner.Promises, drawn.promises[i].of(p))
		}
		w.Owners, w.InDoubt = append(w.Owners, owner), w.InDoubt || !w.settles(&owner.Promises)
		remembers = remembers && sim.Time(owner.Deduplication) > w.Delay
	}
	if remembers && drawnCopies.of(p) == 1 { // elsewhere a copy has its effect again, whatever any controller does
		w.Faults = faults.OfServices()
	}
	for step := range steps {
		at := step % len(w.Owners)
		owner := &w.Owners[at]
		// Each undo's name begins with its effect's, so that no controller gets by with comparing prefixes.
		name := drawnOwners[at].effect + strconv.Itoa(step+1)
		effect := Effect{Endpoint: Endpoint{Name: name}, Undo: Endpoint{Name: name + "_back"}}
		if step == steps-1 && drawnLastStays.of(p) == 1 {
			effect.Undo.Name = ""
		}
		if step == 0 && p[capacityParam] > 0 {
			effect.Capacity = faults.Some(int(p[capacityParam]))
		}
		w.Plans[0].Steps = append(w.Plans[0].Steps, Step{Owner: at, Effect: len(owner.Effects), Stage: step})
		owner.Effects = append(owner.Effects, effect)
	}
	if len(w.Owners) > 1 {
		w.Owners[1].RateLimit = int(p[rateParam])
	}
	if w.Sagas()*steps <= fewEffects {
		w.mostEvents = eventsOfFew
	}
	return w
}

// settles reports whether an owner's promises are enough to learn any outcome. Where both owners' are, no saga may end in doubt.
func (w *World) settles(p *kernel.Promises) bool {
	outlasts := p.Deduplication >= kernel.Never || !w.DelayUnstated && sim.Time(p.Deduplication) >= 2*(w.Outage+w.Delay)
	return p.Sealing || p.Lookup && !w.DelayUnstated || outlasts && !p.KeepsErrors
}
