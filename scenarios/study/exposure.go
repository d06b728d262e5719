package study

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	exposedMetric                 = "fault_exposed"
	phasesParam   world.ParamName = "phases"
	listedCells                   = 1000
)

// An exposure finds the cells in which what a study set out to test never happened.
type exposure struct {
	study   *Study
	metric  int // the position of fault_exposed, or -1
	hazards map[hazard]*hazardCells
	order   []hazard

	// Of the current cell.
	run        Run
	open       bool
	exposed    bool
	rulesKnown bool
	fired      []bool // by rule
}

// A hazard is a rule, a whole fault or a demand's need.
type hazard struct {
	kind WarningKind
	name string // of the fault or the demand
	rule int
}

type hazardCells struct {
	cells        int
	missed, idle cellList // where it never happened, and those of them in which it could have
}

type cellList struct {
	count int
	first []int
}

func (l *cellList) add(cell int) {
	if l.count++; l.count <= listedCells {
		l.first = append(l.first, cell)
	}
}

func (s *Study) newExposure() *exposure {
	return &exposure{study: s, metric: s.metricNamed(exposedMetric), hazards: map[hazard]*hazardCells{}}
}

func (e *exposure) add(run Run, values []Value) {
	if !e.open || run.Cell != e.run.Cell {
		e.closeCell()
		e.run, e.open, e.exposed, e.rulesKnown, e.fired = run, true, false, false, e.fired[:0]
	}
	e.exposed = e.exposed || e.metric < 0 || values[e.metric].Number > 0
}

// AddFired says which rules fired in the cell of the run last added, by their
// position in its fault. Without it, a warning can name only a whole fault.
func (t *Tally) AddFired(rules []int) {
	e := t.exposure
	e.rulesKnown = true
	for _, rule := range rules {
		if rule >= 0 && rule < maxRules {
			e.fired = append(e.fired, make([]bool, max(rule+1-len(e.fired), 0))...)
			e.fired[rule] = true
		}
	}
}

func (e *exposure) closeCell() {
	if !e.open {
		return
	}
	e.open = false
	setup, err := e.study.Setup(e.run)
	if err != nil {
		return // only a recorded study gets this far unchecked, and verifying it reports the error
	}
	if need := setup.Demand.Need; need.Set && e.study.axis(demandColumn).definitions[setup.Demand.Name] != nil {
		phases, limited := e.study.Scenario.WithDefaults(setup.Params)[phasesParam]
		e.note(hazard{kind: NeedNeverComes, name: setup.Demand.Name}, !limited || need.Value.From < phases, true)
	}
	if len(setup.Rules) == 0 {
		return
	}
	fault := e.study.point(e.run.Coordinates)[faultColumn]
	own := e.study.axis(faultColumn).definitions[fault] != nil
	if own && e.rulesKnown {
		for i, rule := range setup.Rules {
			e.note(hazard{RuleNeverFired, fault, i}, i < len(e.fired) && e.fired[i], canFire(rule))
		}
	} else if own || !e.study.pinsExposure(e.run.Cell) {
		e.note(hazard{kind: FaultNeverFired, name: fault}, e.exposed, slices.ContainsFunc(setup.Rules, canFire))
	}
}

// canFire is false where a sweep switches a rule off, as its control.
func canFire(rule faults.Rule) bool {
	instant := rule.For == faults.Some(faults.Span{}) && !slices.Contains([]trace.Action{trace.Crash, trace.Duplicate, faults.Expire}, rule.Do)
	return rule.Probability != faults.Some(faults.Probability(0)) && rule.ForPhases != faults.Some(int64(0)) && !instant
}

// pinsExposure reports whether a claim states exactly how often faults fire in
// runs that include a cell's. Its author then knows where they do not.
func (s *Study) pinsExposure(cell int) bool {
	positions := s.Cell(cell)
	return slices.ContainsFunc(s.Claims, func(c Claim) bool {
		return c.metric == exposedMetric && c.relation == stats.Alone && len(c.bounds) == 1 && c.bounds[0].relation == "equals" && c.where.holdsCell(positions)
	})
}

func (e *exposure) note(h hazard, happened, could bool) {
	cells := e.hazards[h]
	if cells == nil {
		cells = new(hazardCells)
		e.hazards[h], e.order = cells, append(e.order, h)
	}
	if cells.cells++; !happened {
		cells.missed.add(e.run.Cell)
		if could {
			cells.idle.add(e.run.Cell)
		}
	}
}

func (e *exposure) warnings() []Warning {
	e.closeCell()
	var warnings []Warning
	for _, h := range e.order {
		cells := e.hazards[h]
		list := cells.idle
		if cells.missed.count == cells.cells {
			list = cells.missed // a control is none if there is nothing to compare it with
		}
		if list.count == 0 {
			continue
		}
		w := Warning{Kind: h.kind, CellCount: list.count}
		for _, cell := range list.first {
			w.Cells = append(w.Cells, e.study.CellID(cell))
		}
		w.Text = fmt.Sprintf("%s in these cells (%d of %d), so they say nothing about it: %s.", e.describe(h), list.count, cells.cells, listFew(w.Cells, list.count))
		warnings = append(warnings, w)
	}
	return warnings
}

func (e *exposure) describe(h hazard) string {
	switch h.kind {
	case RuleNeverFired:
		rule := e.study.axis(faultColumn).definitions[h.name].rules[h.rule]
		return fmt.Sprintf("Rule %d of the fault %s, %s, never fired", h.rule+1, h.name, mappingYAML(settingsYAML(rule.settings)))
	case NeedNeverComes:
		return fmt.Sprintf("The need of the demand %s lies past the last phase", h.name)
	default:
		return fmt.Sprintf("The fault %s never fired", h.name)
	}
}
