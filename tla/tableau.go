package tla

import (
	"math/bits"
	"slices"

	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/syntax"
)

// Obligations are the formulas of a tableau that the rest of a behaviour must satisfy, a bit for each.
type obligations uint64

// maxChoices bounds the ways in which one step can meet its obligations.
const maxChoices = 4096

// A tableau follows a temporal formula along a behaviour. The behaviour satisfies it if
// each step can meet the obligations so far, and no <> stays among them for ever.
type tableau struct {
	at       syntax.Pos
	formulas []*eval.Formula // the whole, and then each [] and <>
	literals []*eval.Formula
	index    map[*eval.Formula]int // into one of those
	choices  map[[2]uint64][]obligations
}

// wholeFormula is the obligation with which a behaviour starts.
const wholeFormula obligations = 1

func newTableau(conjuncts []*eval.Formula, at syntax.Pos) *tableau {
	t := &tableau{at: at, formulas: []*eval.Formula{nil}, index: map[*eval.Formula]int{}, choices: map[[2]uint64][]obligations{}}
	whole := t.add(&eval.Formula{Is: eval.All, Parts: conjuncts})
	t.formulas[0] = whole
	return t
}

// add numbers the parts of a formula, and returns it without WF and SF.
func (t *tableau) add(written *eval.Formula) *eval.Formula {
	if written.Is == eval.Weak || written.Is == eval.Strong {
		written = written.Unfolded()
	}
	f := *written
	switch f.Parts = nil; f.Is {
	case eval.Literal:
		t.index[&f], t.literals = len(t.literals), append(t.literals, &f)
	case eval.Always, eval.Eventually:
		t.index[&f], t.formulas = len(t.formulas), append(t.formulas, &f)
	default:
	}
	if max(len(t.literals), len(t.formulas)) > 64 {
		t.at.Refuse("a temporal formula that does not come apart into pieces of at most 64 terms")
	}
	for _, part := range written.Parts {
		f.Parts = append(f.Parts, t.add(part))
	}
	return &f
}

// after returns what may be left of some obligations after a step. truths has a bit for each literal that holds of it.
func (t *tableau) after(due obligations, truths uint64) []obligations {
	key := [2]uint64{uint64(due), truths}
	left, known := t.choices[key]
	if !known {
		left = []obligations{0}
		for rest := uint64(due); rest != 0; rest &= rest - 1 {
			left = t.both(left, t.meet(t.formulas[bits.TrailingZeros64(rest)], truths))
		}
		t.choices[key] = left
	}
	return left
}

// meet returns the ways in which a step can begin to satisfy a formula.
func (t *tableau) meet(f *eval.Formula, truths uint64) (ways []obligations) {
	itself := []obligations{1 << t.index[f]}
	switch f.Is {
	case eval.Literal:
		if truths>>t.index[f]&1 == 1 {
			ways = []obligations{0}
		}
	case eval.Always:
		ways = t.both(itself, t.meet(f.Parts[0], truths))
	case eval.Eventually:
		ways = least(append(itself, t.meet(f.Parts[0], truths)...))
	case eval.All:
		ways = []obligations{0}
		for _, part := range f.Parts {
			ways = t.both(ways, t.meet(part, truths))
		}
	default:
		for _, part := range f.Parts {
			ways = least(append(ways, t.meet(part, truths)...))
		}
	}
	return ways
}

func (t *tableau) both(these, those []obligations) (ways []obligations) {
	if len(these)*len(those) > maxChoices {
		t.at.Refuse("a temporal formula with so many alternatives")
	}
	for _, a := range these {
		for _, b := range those {
			ways = append(ways, a|b)
		}
	}
	return least(ways)
}

// least drops each way that leaves all that another does, and more.
func least(ways []obligations) (kept []obligations) {
	slices.Sort(ways)
	for _, way := range ways {
		if !slices.ContainsFunc(kept, func(other obligations) bool { return other&^way == 0 }) {
			kept = append(kept, way)
		}
	}
	return kept
}
