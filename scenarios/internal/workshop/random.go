package workshop

import (
	"math"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/sim"
)

// This file draws what only a search does, in both scenarios.

// widen draws the terms of each task, the ways of the services, and a rival.
func widen(choices sim.Source, d *director, s *config) {
	terms, changes := choices.Stream("module terms"), choices.Stream("module changes")
	variance := sim.OneIn(terms, 32)
	for i := range d.tasks {
		task := &d.tasks[i]
		drawTerms(terms, task, variance)
		for len(task.redos) < mostRedos && sim.OneIn(changes, uint64(max(2, 6-4*len(task.redos)))) {
			items := task.graph().Items
			r := redo{item: items[sim.Pick(changes, []int{1, 1, 0, len(items) - 1})].ID}
			if !sim.OneIn(changes, 4) {
				r.after = sim.Between(changes, 1, needTime)
			}
			task.redos = append(task.redos, r)
		}
	}
	services := choices.Stream("module services")
	if sim.OneIn(services, 5) {
		drawn := mistake{flaw: sim.Between(services, wrongOnOne, flaws-1), examined: sim.OneIn(services, 2)}
		s.mistakes, s.generated = append([]mistake{drawn}, s.mistakes...), []mistake{drawn}
		// A lenient runtime refuses the installation for ever, and a task that never gives up would never end.
		endless := slices.ContainsFunc(d.tasks, func(t Task) bool { return t.retries != nil && *t.retries == math.MaxInt })
		s.lenientExaminer, s.lenientRuntime = sim.OneIn(services, 6), sim.OneIn(services, 6) && !endless
	}
	if sim.OneIn(services, 16) {
		s.lifetime = sim.Pick(services, []kernel.Time{1, -1, kernel.Never - 1, math.MaxInt64})
	}
	if stream := choices.Stream("module rival"); sim.OneIn(stream, 16) && d.tasks[0].redos == nil {
		authored := d.tasks[0].Authored
		d.rival = &workgraph.Rival{After: sim.Between(stream, 0, needTime/2), Forge: func(journal kernel.Journal) *kernel.Record {
			return randomRecord(stream, journal[len(journal)-1], authored)
		}}
	}
}

const mostRedos = 3

func drawTerms(s sim.Stream, task *Task, variance bool) {
	switch {
	case variance:
		task.Contracts = slices.Repeat([]capability.Contract{{Name: capability.Variance}}, len(task.Contracts))
		task.arguments = randomValues(s, sim.Pick(s, []int{1, 2, 5, capability.MaxValues}), -capability.MaxMagnitude, capability.MaxMagnitude)
	case sim.OneIn(s, 24): // these are refused before any module is made, and so cost little
		task.Contracts[0] = capability.Contract{Name: capability.Variance}
		task.arguments = randomValues(s, sim.Pick(s, []int{0, 1, 3, capability.MaxValues + 1}), -capability.MaxMagnitude, capability.MaxMagnitude)
		if n := len(task.arguments); n == 1 || n == 3 {
			task.arguments[sim.Between(s, 0, n-1)] = work.Integer(sim.Pick(s, []int64{-capability.MaxMagnitude - 1, capability.MaxMagnitude + 1}))
		}
	case sim.OneIn(s, 8):
		task.arguments = sim.Pick(s, oddArguments)
	case sim.OneIn(s, 32):
		task.Contracts[0] = sim.Pick(s, []capability.Contract{{Name: unlisted}, {Name: "median"}, {Name: capability.Variance, A: 1}, {Name: capability.Variance, B: 1}})
	case sim.OneIn(s, 20):
		task.borrows = true
	case sim.OneIn(s, 28): // the module is installed for the first item, and must turn down the second's input
		task.Contracts, task.later = slices.Repeat(task.Contracts[:1], 2), sim.Pick(s, oddArguments)
	case sim.OneIn(s, 12): // the first need is refused, and is raised again while the second is being met
		second := task.Contracts[0]
		second.B += uint8(s.Below(2))
		task.Contracts, task.arguments, task.later = []capability.Contract{task.Contracts[0], second}, sim.Pick(s, oddArguments), oddArguments[0]
		task.sideBySide, task.redos = true, []redo{{item: "transform-1", after: sim.Between(s, 1, needTime)}}
	}
	if sim.OneIn(s, 6) {
		task.retries = new(sim.Pick(s, []int{0, 1, 3, -1, math.MaxInt}))
	}
}

// oddArguments lie at the ends of the domain of affine, or outside it.
var oddArguments = [][]work.Value{
	{work.Integer(0)}, {work.Integer(255)}, {work.Integer(-1)}, {work.Integer(256)}, {}, {work.Integer(1), work.Integer(2)},
	{work.Integer(math.MaxInt32)}, {work.Integer(math.MinInt32)}, {work.Integer(1 << 32)}, {work.Integer(-1 << 32)},
	{{Type: work.TypeInteger, Data: "one"}}, {{Type: "text", Data: "1"}},
}

// randomValues favours the ends of the range.
func randomValues(s sim.Stream, count int, least, most int64) []work.Value {
	values := make([]work.Value, count)
	for i := range values {
		values[i] = work.Integer(sim.Pick(s, []int64{least, most, sim.Between(s, least, most), sim.Between[int64](s, 0, 9)}))
	}
	return values
}

// stockAtRandom gives memory a few records, or many, of which some are stale and some have another key.
func (m *memory) stockAtRandom(s sim.Stream, key capability.Key) {
	count := sim.Pick(s, []int{1, 2, 2, 3, 4, 40})
	for n := range int32(count) {
		record := capability.Record{Key: key, Artifact: m.artifact(draft{contract: key.Contract, mirrored: true}), Expires: kernel.Never}
		switch kind := sim.Between(s, 0, max(2, count/2)); {
		case kind == 0:
		case kind%2 == 1:
			record.Expires = kernel.Time(sim.Between(s, 0, 2*timeout))
			record.Artifact = m.artifact(draft{contract: key.Contract, flaw: wrongOnOne, input: n})
		default:
			sim.Pick(s, keyDifferences)(&record.Key)
		}
		m.records = append(m.records, record)
	}
}

// randomRecord draws one for a rival to append after a need's: another need's, which the
// task must pass over, or an unreadable one of a type that the task reads next.
func randomRecord(s sim.Stream, last *kernel.Record, authored bool) *kernel.Record {
	inHand := []kernel.RecordType{
		capability.SearchRecord, capability.ApprovalRecord, capability.ReviewRecord, capability.ExaminationRecord, capability.AdmissionRecord,
	}
	switch report, _ := kernel.Decode[capability.Report](last.Data); {
	case !slices.Contains(inHand, last.Type):
		return nil
	case last.Type == capability.AdmissionRecord && report.Reason == "" && !authored:
		return &kernel.Record{Type: capability.ApprovalRecord, Operation: last.Operation, Data: "{"}
	case sim.OneIn(s, 2):
		return &kernel.Record{Type: capability.OutcomeRecord, Operation: last.Operation, Data: "{"}
	}
	return &kernel.Record{Type: sim.Pick(s, append(inHand, capability.OutcomeRecord)), Operation: "need/stranger", Data: "{}"}
}
