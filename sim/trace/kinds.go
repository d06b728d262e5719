package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// Kinds lists a scenario's own kinds of event, each as an empty body. Any trace
// may also hold the common ones: those of the engine and of the fixture authorities.
type Kinds []Body

// engineKinds are in every trace, so no scenario has a kind of the same name.
var engineKinds = Kinds{
	new(Begin), new(End), new(Send), new(Deliver), new(Lost), new(Fault), new(Restart), new(Replacement), new(Calm),
}

var commonKinds = slices.Concat(engineKinds, Kinds{
	new(Trust), new(Proposal), new(Decision), new(Mandate),
	new(Launch), new(Status), new(Retire),
	new(Admission), new(Effect), new(Refusal), new(Repeat), new(Seal), new(Revocation), new(Rotation), new(Job), new(Holdings),
	new(Append), new(Forget), new(Swap),
})

// released holds the other kinds whose types are in this package.
var released = Kinds{
	new(Mission), new(Phase), new(Task), new(Meter), new(Artifact), new(Report),
	new(WorkTask), new(WorkChange), new(WorkAdvice), new(WorkRun), new(WorkPlayed), new(WorkLoss), new(WorkReport),
	new(CapabilityTask), new(ModuleListing), new(ModuleSubmission), new(ModuleReview), new(ModuleReading), new(ModuleTrial), new(ModuleInstallation), new(ModuleCall), new(ModuleCatalogue),
	new(Plan), new(PlanSteer), new(PlanLookup), new(PlanSubmission), new(PlanEdit), new(PlanCheck), new(PlanFreeze), new(PlanRefresh), new(PlanRuling), new(PlanDeposit), new(PlanSummary),
	new(InventoryTree), new(InventoryChange), new(InventoryError), new(InventoryClaim), new(InventoryCount),
}

// builtIn holds the built-in scenarios' own kinds, which are read with no scenario at hand.
var builtIn = slices.Concat(released, opaque(
	"work_answer", "work_offer", "work_garbled", "work_account", "module_lie", "module_built", "module_remembered",
	"plan_terms", "plan_brief", "plan_false_report", "inventory_jobs", "inventory_walk", "inventory_false_receipt",
	"saga_terms", "saga_start", "saga_call", "saga_held", "saga_served", "saga_heard", "saga_timeout", "saga_journalled", "saga_cancel", "saga_ended",
))

func opaque(names ...Kind) (kinds Kinds) {
	for _, name := range names {
		kinds = append(kinds, &Opaque{Name: name})
	}
	return kinds
}

var commonByName = func() map[Kind]Body {
	byName := map[Kind]Body{}
	for _, body := range commonKinds {
		byName[body.Kind()] = body
	}
	return byName
}()

func (k Kinds) find(kind Kind) Body {
	for _, body := range k {
		if body.Kind() == kind {
			return body
		}
	}
	return commonByName[kind]
}

// ParseLines reads what AppendLines wrote.
func (k Kinds) ParseLines(lines []byte) (Trace, error) {
	var t Trace
	for line := range bytes.Lines(lines) {
		event, err := k.parse(line)
		if err != nil {
			return nil, fmt.Errorf("event %d: %w", len(t)+1, err)
		}
		t = append(t, event)
	}
	return t, nil
}

func (k Kinds) parse(line []byte) (Event, error) {
	var head struct {
		Time  Time  `json:"t"`
		Actor Actor `json:"actor"`
		Kind  Kind  `json:"kind"`
	}
	if err := json.Unmarshal(line, &head); err != nil {
		return Event{}, err
	}
	empty := k.find(head.Kind)
	if empty == nil {
		return Event{}, fmt.Errorf("unknown kind of event %q", head.Kind)
	}
	body := reflect.New(reflect.TypeOf(empty).Elem()).Interface().(Body)
	return Event{Time: head.Time, Actor: head.Actor, Body: body}, json.Unmarshal(line, body)
}

// Hold reports an event of a trace that could not be read back, since its kind is not listed.
func (k Kinds) Hold(t Trace) error {
	for i, event := range t {
		switch event.Body.(type) {
		case *Send, *Deliver: // most of a trace
		default:
			if reflect.TypeOf(k.find(event.Body.Kind())) != reflect.TypeOf(event.Body) {
				return fmt.Errorf("event %d is a %T, which the scenario does not list among its Events", i+1, event.Body)
			}
		}
	}
	return nil
}
