package oracle

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
)

// checkAgainstFullRecomputation evaluates the current graph from its literals, with no
// regard to what any change kept, and compares each result that stands.
func (t *task) checkAgainstFullRecomputation() {
	fresh := map[trace.WorkItemID][]trace.WorkValue{}
	t.graph.marked(func(item *trace.WorkItem, evaluated map[trace.WorkItemID]bool) bool {
		if t.of(item.ID).done == nil || t.paused(item) || slices.ContainsFunc(item.After, func(id trace.WorkItemID) bool { return !evaluated[id] }) {
			return false
		}
		fresh[item.ID] = t.evaluate(item, fresh)
		return len(fresh[item.ID]) == len(item.Outputs)
	})
	t.confirmed = 0
	for _, item := range t.graph {
		done := t.of(item.ID).done
		if done == nil {
			continue
		}
		switch outputs, reached := fresh[item.ID]; {
		case !reached:
			t.Violate(fullRecomputation, "%s of %s has a result, which a full recomputation would not reach", item.ID, t.Task)
		case !slices.Equal(outputs, done.result.Outputs):
			t.Violate(fullRecomputation, "%s of %s stands at %.60q, but a full recomputation gives %.60q", item.ID, t.Task, joined(done.result.Outputs), joined(outputs))
		default:
			t.confirmed++
		}
	}
}

func (t *task) evaluate(item *trace.WorkItem, fresh map[trace.WorkItemID][]trace.WorkValue) []trace.WorkValue {
	in := inputs{observer: t.Observer, outputs: len(item.Outputs)}
	in.resources, _ = t.resources(item)
	for _, input := range item.Inputs {
		if from := input.From; from != nil {
			in.values = append(in.values, fresh[from.Item][port(t.graph.item(from.Item), from.Output)])
		} else {
			in.values = append(in.values, trace.WorkValue{Type: input.Type, Data: *input.Literal})
		}
	}
	done := t.of(item.ID).done
	if reference := references[item.Operation]; reference != nil && !done.lied {
		return reference(in)
	}
	// An operation that another judge knows is taken at its word, for these very inputs.
	// So is a worker's lie of the right type, which no task can tell from the truth.
	if slices.Equal(done.Uses, in.resources) && slices.EqualFunc(done.Arguments, in.values, func(a trace.WorkArgument, v trace.WorkValue) bool { return a.WorkValue == v }) {
		return done.result.Outputs
	}
	return nil
}

// inputs are all that an operation may depend on.
type inputs struct {
	observer  *Observer
	values    []trace.WorkValue
	resources []trace.WorkResource
	outputs   int
}

// only returns the data of the one input, if there is just one and it is of a type.
func (in inputs) only(of string) string {
	if len(in.values) != 1 || in.values[0].Type != of {
		return ""
	}
	return in.values[0].Data
}

// checkRefusedInput judges a run that has turned its input down. A worker reads values,
// and checks a problem, with the kernel's code.
func (t *task) checkRefusedInput(a *attempt) {
	in := inputs{observer: t.Observer, resources: a.Uses, outputs: 1}
	for _, argument := range a.Arguments {
		in.values = append(in.values, argument.WorkValue)
	}
	switch reason := a.ran.Failure; reason {
	case badInput:
		if reference := references[a.Operation]; reference != nil && reference(in) != nil {
			t.Violate(trueVerdict, "%s turns down the input of %s, which is sound", a.Worker, a.ID)
		}
	case malformedProblem, duplicateCondition, contradiction:
		var r ruling
		p, _ := decoded[problem](in.only("problem"))
		if p.admissible(&r); !slices.ContainsFunc(r.objections, func(o objection) bool { return o.reason == reason }) {
			t.Violate(trueVerdict, "%s refuses the problem of %s as %s, which is not so", a.Worker, a.ID, reason)
		}
	default:
	}
}

const (
	opSolve   trace.Op = "solve"
	opPreview trace.Op = "preview"
	opSave    trace.Op = "save"

	sink trace.WorkResource = "sink"
)

type reel struct {
	Frames  []string `json:"frames"`
	Samples int      `json:"samples_per_frame"`
}

// references are the operations of docs/work.md. Each returns nil for inputs that it cannot take.
var references = map[trace.Op]func(inputs) []trace.WorkValue{
	"fold":    folded,
	opSolve:   solved,
	opPreview: previewed,
	"collect": func(in inputs) []trace.WorkValue { return one("text", joined(in.values)) },
	"mix": func(in inputs) []trace.WorkValue {
		clip, ok := decoded[reel](in.only("reel"))
		if !ok {
			return nil
		}
		if !slices.Contains(in.resources, sink) {
			clip.Samples = 0
		}
		return one("reel", encoded(clip))
	},
	"play": func(in inputs) []trace.WorkValue {
		clip, ok := decoded[reel](in.only("reel"))
		if !ok {
			return nil
		}
		return one("text", fmt.Sprintf("%d frames of %d samples", len(clip.Frames), clip.Samples))
	},
	opSave: func(in inputs) []trace.WorkValue {
		return one("integer", fmt.Sprint(crc32.ChecksumIEEE([]byte(joined(in.values)))))
	},
}

func one(of, data string) []trace.WorkValue { return []trace.WorkValue{{Type: of, Data: data}} }

func joined(values []trace.WorkValue) (lines string) {
	for _, value := range values {
		lines += value.Data + "\n"
	}
	return lines
}

// folded builds the whole number, and only then reduces it.
func folded(in inputs) (outputs []trace.WorkValue) {
	number := new(big.Int)
	push := func(digit int64) { number.Mul(number, big.NewInt(1000)).Add(number, big.NewInt(digit)) }
	for _, value := range in.values {
		digit, err := strconv.ParseInt(value.Data, 10, 64)
		if err != nil || value.Type != "integer" || digit < 0 || digit > math.MaxUint32 {
			return nil
		}
		push(digit)
	}
	for _, resource := range in.resources {
		push(int64(len(resource)))
	}
	reduced := number.Mod(number, big.NewInt(1_000_000_007)).Int64()
	for port := range int64(in.outputs) {
		outputs = append(outputs, one("integer", strconv.FormatInt(reduced+port, 10))...)
	}
	return outputs
}

func solved(in inputs) []trace.WorkValue {
	text := in.only("problem")
	found, known := in.observer.answers[text]
	if !known {
		p, ok := decoded[problem](text)
		if !ok || !p.admissible(&ruling{}) {
			return nil
		}
		found = p.solve()
		in.observer.answers[text] = found
	}
	if found.Feasible == 0 {
		in.observer.Reach(noneFeasible)
	}
	return one("answer", encoded(found))
}

func previewed(in inputs) []trace.WorkValue {
	const side = 8
	photo, err := hex.DecodeString(in.only("picture"))
	if err != nil || len(photo) != side*side {
		return nil
	}
	var sums [side * side / 4]int
	for i, grey := range photo {
		sums[i/side/2*(side/2)+i%side/2] += int(grey)
	}
	small := ""
	for _, sum := range sums {
		small += fmt.Sprintf("%02x", sum/4)
	}
	return one("picture", small)
}
