package oracle

import "github.com/morphsim/morphsim/sim/trace"

// A tally holds the counts from which a task's metrics come. No invariant rests on it.
type tally struct {
	made, turnedDown          int // changes, other than validations
	validated, notValidated   int
	lastRefusal               *trace.WorkRefusal
	approvals, effectsRefused int
	confirmed                 int
	runs                      map[trace.Op]int // those that succeeded

	frames, samples int

	// before is how things stood at the first change that was made, and since counts from then.
	before struct {
		spent  int64
		frames int
	}
	since struct{ runs, results, consumptions int }
}

func (t *task) countChange() {
	if t.made++; t.made == 1 {
		t.before.spent, t.before.frames = t.spent, t.frames
	}
}

func (t *task) countRefusal(v *trace.WorkVerdict) {
	if t.lastRefusal = v.Refusal; v.Way == trace.WayValidation {
		t.notValidated++
	} else {
		t.turnedDown++
	}
}

func (t *task) countRun(a *attempt) {
	if t.runs == nil {
		t.runs = map[trace.Op]int{}
	}
	if a.ran.Failure == "" {
		t.runs[a.Operation]++
	}
	if t.made > 0 {
		t.since.runs++
	}
}

func (t *task) countResult(a *attempt) {
	retained, fresh := 0, 0
	for _, argument := range a.Arguments {
		if argument.Retained {
			retained++
		} else if argument.Source.Invocation != "" {
			fresh++
		}
	}
	if retained > 0 && fresh > 0 {
		t.Reach(mixedConsumer)
	}
	if t.made > 0 {
		t.since.results++
		t.since.consumptions += retained
	}
}
