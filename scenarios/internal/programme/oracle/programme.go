// Package oracle judges the scenario that uses the whole kernel. It combines the
// judges of plans, tasks, capabilities and inventories, and adds the one
// rule that joins them.
package oracle

import (
	"encoding/json"
	"slices"

	inventory "github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	plan "github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	capability "github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const rowsRestOnWork verdict.Invariant = "rows-rest-on-work"

const triedAgain verdict.Situation = "a row's work begun again after it had failed"

// Judge judges the scenario programme.
var Judge = ledger.Judge(verdict.Rubric{
	Metrics: append(slices.Clip(plan.Rubric.Metrics), []verdict.Metric{
		{Name: "specialists", Kind: verdict.Count, Meaning: "specialists that were activated, for winners and losers"},
		{Name: "superseded", Kind: verdict.Count, Meaning: "transitions whose terminal receipt names a winner"},
		{Name: "effects_left_over", Kind: verdict.Count, Headline: true, Meaning: "effects that could be undone, and are still held at the end"},
		{Name: "modules_installed", Kind: verdict.Count, Meaning: "modules that the runtime admitted and installed"},
		{Name: "amendments", Kind: verdict.Count, Meaning: "revisions that amended a problem"},
		{Name: "continuations", Kind: verdict.Count, Meaning: "revisions that went on without a lost resource"},
		{Name: "retentions", Kind: verdict.Count, Meaning: "changes that recomputed one child beside a retained one"},
		{Name: "directories", Kind: verdict.Count, Meaning: "directories in the last verdict on the operator's claim"},
	}...),
	Invariants: merged(capability.Rules(), workgraph.Rules(), inventory.Rubric.Invariants, []verdict.Rule{
		{Name: rowsRestOnWork, HoldsWhen: "a row is submitted only after its work was really done since its entry, and with none of that work still running"},
	}, plan.Rubric.Invariants),
	Situations: slices.Concat(ledger.CallSituations(), plan.Rubric.Situations, capability.Situations(), []verdict.Situation{triedAgain}),
}, newObserver)

// merged joins lists of rules. Two judges that give one name to a rule share it.
func merged(lists ...[]verdict.Rule) (all []verdict.Rule) {
	for _, rule := range slices.Concat(lists...) {
		if at := slices.IndexFunc(all, func(r verdict.Rule) bool { return r.Name == rule.Name }); at >= 0 {
			all[at].HoldsWhen += "; " + rule.HoldsWhen
		} else {
			all = append(all, rule)
		}
	}
	return all
}

// A requirement is something that a row's work must have done.
type requirement string

const (
	specialistWorked requirement = "work while a winner's specialist was held"
	moduleCalled     requirement = "a call of an installed module"
	continued        requirement = "a continuation after a loss"
	retained         requirement = "a retained result"
	measured         requirement = "a verdict that rests on a measurement"
)

var required = map[trace.RowID][]requirement{"recruit": {specialistWorked}, "acquire": {moduleCalled}, "continue": {continued, retained}, "measure": {measured}}

type observer struct {
	*ledger.Ledger
	plan      *plan.Observer
	inventory *inventory.Observer
	others    []ledger.Observer

	// done holds the requirements met since the last entry, and launched how many coordinators there were by then.
	done     map[requirement]bool
	launched int

	ways                  map[trace.WorkWay]int
	superseded, installed int
}

func newObserver(l *ledger.Ledger) ledger.Observer {
	j := &observer{Ledger: l, plan: plan.New(l), inventory: inventory.New(l), done: map[requirement]bool{}, ways: map[trace.WorkWay]int{}}
	j.others = []ledger.Observer{j.inventory, workgraph.New(l), capability.New(l)}
	return j
}

func (j *observer) Observe(event *trace.Event) {
	j.plan.Observe(event)
	for _, other := range j.others {
		other.Observe(event)
	}
	switch body := event.Body.(type) {
	case *trace.Append:
		j.record(body)
	case *trace.Launch:
		if slices.ContainsFunc(j.Coordinators[j.launched:], ended) && !slices.ContainsFunc(j.Coordinators[j.launched:len(j.Coordinators)-1], running) {
			j.Reach(triedAgain)
		}
	case *trace.WorkRun:
		j.done[specialistWorked] = j.done[specialistWorked] || slices.ContainsFunc(j.Resources, func(r *ledger.Resource) bool {
			return r.Verb == trace.OpActivate && !r.Undone && r.Change.Head != nil
		})
	case *trace.ModuleInstallation:
		j.installed++
	case *trace.ModuleCall:
		j.done[moduleCalled] = true
	case *trace.PlanSubmission:
		j.checkRow(body.Row)
	}
}

func ended(c *ledger.Coordinator) bool   { return c.Stage == trace.Ended }
func running(c *ledger.Coordinator) bool { return !ended(c) }

func (j *observer) record(record *trace.Append) {
	var revision trace.WorkRevision
	switch {
	case record.Ending == trace.Superseded:
		j.superseded++
	case record.Type == "plan_entry":
		j.done, j.launched = map[requirement]bool{}, len(j.Coordinators)
	case record.Type == "inventory_verdict":
		j.done[measured] = len(j.inventory.Last.Evidence) > 0
	case record.Type == "work_revision" && json.Unmarshal([]byte(record.Data), &revision) == nil:
		j.ways[revision.Way]++
		j.done[continued] = j.done[continued] || revision.Way == trace.WayContinuation
		j.done[retained] = j.done[retained] || revision.Way == trace.WayRetention
	}
}

func (j *observer) checkRow(row trace.RowID) {
	for _, due := range required[row] {
		if !j.done[due] {
			j.Violate(rowsRestOnWork, "%s is submitted without %s", row, due)
		}
	}
	if at := slices.IndexFunc(j.Coordinators[j.launched:], running); at >= 0 {
		j.Violate(rowsRestOnWork, "%s is submitted while %s still runs", row, j.Coordinators[j.launched+at].Name)
	}
}

func (j *observer) Score() []verdict.Value {
	for _, other := range j.others {
		other.Score()
	}
	specialists, left := 0, 0
	for _, resource := range j.Resources {
		if resource.Verb == trace.OpActivate {
			specialists++
		}
		if resource.Removable() {
			left++
		}
	}
	return append(j.plan.Score(),
		verdict.Number(specialists), verdict.Number(j.superseded), verdict.Number(left), verdict.Number(j.installed),
		verdict.Number(j.ways[trace.WayAmendment]), verdict.Number(j.ways[trace.WayContinuation]), verdict.Number(j.ways[trace.WayRetention]),
		verdict.Number(j.inventory.Last.Totals.Directories),
	)
}
