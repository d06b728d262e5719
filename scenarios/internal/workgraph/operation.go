package workgraph

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
)

// The operations that the services carry out. docs/work.md defines each.
const (
	fold    work.Operation = "fold"
	solve   work.Operation = "solve"
	preview work.Operation = "preview"
	mix     work.Operation = "mix"
	collect work.Operation = "collect"
	play    work.Operation = "play"
	save    work.Operation = "save"
)

const typeText work.Type = "text"

var computations = map[work.Operation]func(*work.Invocation) work.Outcome{
	fold: foldIntegers, solve: solveSeating, preview: shrinkPicture, mix: mixReel, collect: collectTexts,
}

var catalogue = newCatalogue()

func newCatalogue() work.Catalogue {
	all := work.Catalogue{}
	list := func(operation work.Operation, at kernel.Address) {
		all[operation] = work.Implementation{
			Worker: at, Artifact: kernel.DigestOf([]byte("artifact " + operation)), Admission: kernel.DigestOf([]byte("admission " + operation)),
		}
	}
	for operation := range computations {
		list(operation, workerName)
	}
	list(play, playerName)
	list(save, diskName)
	return all
}

var refusedInput = work.Outcome{Failure: badInput}

func yields(outputs ...work.Value) work.Outcome { return work.Outcome{Outputs: outputs} }

func text(data string) work.Value { return work.Value{Type: typeText, Data: data} }

func compute(invocation *work.Invocation) work.Outcome {
	if computation := computations[invocation.Operation]; computation != nil {
		return computation(invocation)
	}
	return refusedInput
}

// only returns the one argument of an invocation, or else the zero Value.
func only(invocation *work.Invocation) work.Value {
	if len(invocation.Arguments) != 1 {
		return work.Value{}
	}
	return invocation.Arguments[0].Value
}

// foldIntegers reads its arguments, and then one reading from each resource, as the
// digits of a number in base 1,000. So their order matters, and so does a loss.
func foldIntegers(invocation *work.Invocation) work.Outcome {
	const base, modulus = 1000, 1_000_000_007
	var number int64
	for _, argument := range invocation.Arguments {
		digit, ok := argument.Integer()
		if !ok || digit < 0 || digit > math.MaxUint32 {
			return refusedInput
		}
		number = (number*base + digit) % modulus
	}
	for _, resource := range invocation.Uses {
		number = (number*base + int64(len(resource))) % modulus
	}
	var outputs []work.Value
	for port := range int64(len(invocation.Outputs)) {
		outputs = append(outputs, work.Integer(number+port))
	}
	return yields(outputs...)
}

func solveSeating(invocation *work.Invocation) work.Outcome {
	problem, ok := work.Decode[seating.Problem](only(invocation), work.TypeProblem)
	if !ok {
		return refusedInput
	}
	answer, refusal := problem.Solve()
	if refusal != nil {
		return work.Outcome{Failure: kernel.Reason(refusal.Reason)}
	}
	return yields(work.Encode(work.TypeAnswer, answer))
}

func lines(invocation *work.Invocation) string {
	var all strings.Builder
	for _, argument := range invocation.Arguments {
		all.WriteString(argument.Data + "\n")
	}
	return all.String()
}

func collectTexts(invocation *work.Invocation) work.Outcome { return yields(text(lines(invocation))) }

// checksum is what saving returns. It covers the destination and the content.
func checksum(invocation *work.Invocation) work.Outcome {
	return yields(work.Integer(int64(crc32.ChecksumIEEE([]byte(lines(invocation))))))
}

// output is the name of an item's first output.
const output = "out"

// item returns an item that costs 1, with one output and an edge for each binding.
func item(id work.ItemID, operation work.Operation, gives work.Type, inputs ...work.Input) work.Item {
	made := work.Item{
		ID: id, Operation: operation, Inputs: inputs, Outputs: []work.Port{{Name: output, Type: gives}},
		Cost: 1, Effect: catalogue[operation].Worker != workerName,
	}
	for _, input := range inputs {
		if input.From != nil && !slices.Contains(made.After, input.From.Item) {
			made.After = append(made.After, input.From.Item)
		}
	}
	return made
}

// from binds an input to the first output of an item, and names it after that item.
func from(source work.Item) work.Input {
	return work.Bound(string(source.ID), source.Outputs[0].Type, source.ID, source.Outputs[0].Name)
}

func saving(id work.ItemID, destination string, content ...work.Input) work.Item {
	return item(id, save, work.TypeInteger, append([]work.Input{work.Literal("destination", text(destination))}, content...)...)
}
