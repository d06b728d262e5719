package refinement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
)

// This file is the mapping to Transition.tla.

// A position is a state of the spec, as one proposal sees it.
type position struct {
	stage    string
	ending   trace.Ending
	residual string
	jobs     []int32

	intents, receipts, refusals []operation // in the journal
	applied, refused, sealed    []operation // at the owners

	epochs int32 // the length of the scope's lineage
	won    int32 // the proposal's place in it from 1, or 0

	// values are those of the variables proposal, journal, owners and lineage.
	values [4]tla.Value
}

func firstPosition(of *subject) *position {
	return &position{stage: "proposed", ending: "none", jobs: make([]int32, len(of.Plan))}
}

// proposalValue is the variable proposal, which no step changes.
func proposalValue(m *tla.Model, of *subject) tla.Value {
	plan := make([]tla.Value, len(of.Plan))
	for i := range plan {
		plan[i] = m.String(string(of.kind(i + 1)))
	}
	return recordOfP(m, field{"plan", m.Tuple(plan...)}, field{"expects", tla.Int(int32(of.ExpectedEpoch))})
}

// apply reports whether the spec's variables have a place for the change.
func (p *position) apply(c change) bool {
	add := func(set *[]operation) { *set = append(*set, c.op) }
	switch c.kind {
	case admittedRecord:
		p.stage = "admitted"
	case commitRecord:
		p.stage = "committing"
	case activationRecord:
		p.stage = "active"
	case lostRecord:
		p.stage, p.ending = "closing", trace.Superseded
	case abortRecord:
		p.stage, p.ending = "closing", trace.Aborted
	case retireRecord:
		p.stage, p.ending = "closing", trace.Completed
	case endingRecord:
		residual, ending, _ := strings.Cut(c.detail, endOfResidual)
		p.stage, p.ending, p.residual = "ended", trace.Ending(ending), residual
	case intentRecord:
		add(&p.intents)
	case receiptRecord:
		add(&p.receipts)
	case refusalRecord:
		add(&p.refusals)
	case applied:
		add(&p.applied)
	case refused:
		add(&p.refused)
	case sealed:
		add(&p.sealed)
	case swapped:
		p.epochs++
		p.won = p.epochs
	case overtaken:
		p.epochs++
	case jobAdmitted:
		return p.countJob(c.op.step, +1)
	case jobEnded:
		return p.countJob(c.op.step, -1)
	default:
		return false
	}
	return true
}

// class is what a search tells steps apart by. Plans and lineages have no end of shapes, so it has only small counts of them.
func (p *position) class(c change, of *subject) string {
	few := func(n int) int { return min(n, 2) }
	unanswered := len(p.intents) - len(p.receipts) - len(p.refusals)
	return fmt.Sprint(
		p.stage, p.ending, c.kind, c.op.verb, few(unanswered), few(len(p.applied)-len(p.receipts)), min(len(p.applied), 8), few(len(p.refused)), few(len(p.sealed)),
		few(int(slices.Max(append(slices.Clip(p.jobs), 0)))), few(int(p.epochs)-int(of.ExpectedEpoch)), p.won > 0,
	)
}

func (p *position) countJob(step uint8, more int32) bool {
	if step > 0 {
		p.jobs[step-1] += more
	}
	return step > 0
}

// evaluate gives a new value to the one variable in which a kind of change has its place.
func (p *position) evaluate(m *tla.Model, before [4]tla.Value, changed changeKind) {
	switch p.values = before; {
	case changed >= otherRecord:
		p.values[1] = p.journal(m)
	case changed == swapped || changed == overtaken:
		p.values[3] = p.lineage(m)
	default:
		p.values[2] = p.owners(m)
	}
}

func (p *position) journal(m *tla.Model) tla.Value {
	residual := valuesOf([]byte(p.residual), func(step byte) tla.Value { return tla.Int(int32(step)) })
	return recordOfP(m,
		field{"stage", m.String(p.stage)}, field{"ending", m.String(string(p.ending))}, field{"residual", m.Set(residual...)},
		field{"intents", setOf(m, p.intents)}, field{"receipts", setOf(m, p.receipts)}, field{"refusals", setOf(m, p.refusals)})
}

func (p *position) owners(m *tla.Model) tla.Value {
	return recordOfP(m,
		field{"applied", setOf(m, p.applied)}, field{"refused", setOf(m, p.refused)}, field{"sealed", setOf(m, p.sealed)},
		field{"jobs", m.Tuple(valuesOf(p.jobs, tla.Int)...)})
}

func (p *position) lineage(m *tla.Model) tla.Value {
	lineage := slices.Repeat([]tla.Value{m.ModelValue("rival")}, int(p.epochs))
	if p.won > 0 {
		lineage[p.won-1] = m.ModelValue("p")
	}
	return m.Tuple(lineage...)
}

func setOf(m *tla.Model, operations []operation) tla.Value {
	var verbs [len(verbNames)]tla.Value
	return m.Set(valuesOf(operations, func(op operation) tla.Value {
		if verbs[op.verb] == 0 {
			verbs[op.verb] = m.String(verbNames[op.verb])
		}
		return m.Tuple(tla.Int(int32(op.step)), verbs[op.verb])
	})...)
}

type field struct {
	name  string
	value tla.Value
}

// recordOfP returns the function that maps the one proposal, p, to a record.
func recordOfP(m *tla.Model, fields ...field) tla.Value {
	record := m.Function(
		valuesOf(fields, func(f field) tla.Value { return m.String(f.name) }),
		valuesOf(fields, func(f field) tla.Value { return f.value }))
	return m.Function([]tla.Value{m.ModelValue("p")}, []tla.Value{record})
}

func valuesOf[T any](items []T, value func(T) tla.Value) []tla.Value {
	values := make([]tla.Value, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
