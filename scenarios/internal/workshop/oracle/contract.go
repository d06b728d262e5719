package oracle

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file has the contracts of docs/capabilities.md.

const (
	affine   = "affine"
	variance = "variance"

	maxValues, maxMagnitude = 64, 1_000_000

	noContract      trace.Reason = "no_contract"
	outsideContract trace.Reason = "outside_contract"
)

// covers reports whether an input is in the domain of a contract.
func covers(contract trace.Contract, input []int64) bool {
	if contract.Name == affine {
		return len(input) == 1 && input[0] == int64(byte(input[0]))
	}
	return len(input) > 0 && len(input) <= maxValues && !slices.ContainsFunc(input, func(x int64) bool { return x < -maxMagnitude || x > maxMagnitude })
}

// expected is affine in the arithmetic of a byte, and variance from a sum and a sum of squares.
func expected(contract trace.Contract, input []int64) int64 {
	if contract.Name == affine {
		return int64(byte(contract.A)*byte(input[0]) + byte(contract.B))
	}
	var sum, squares int64
	for _, x := range input {
		sum, squares = sum+x, squares+x*x
	}
	return int64(len(input))*squares - sum*sum
}

// inputOf returns the input that some arguments make, or the reason why no module may be run on them.
func inputOf(contract trace.Contract, arguments []trace.WorkArgument) (input []int64, _ trace.Reason) {
	if contract.Name != affine && contract != (trace.Contract{Name: variance}) {
		return nil, noContract
	}
	for _, argument := range arguments {
		x, err := strconv.ParseInt(argument.Data, 10, 64)
		if err != nil || argument.Type != "integer" {
			return nil, outsideContract
		}
		input = append(input, x)
	}
	if !covers(contract, input) {
		return nil, outsideContract
	}
	return input, ""
}

// mark counts a trial's right answers to distinct inputs of the domain.
func mark(contract trace.Contract, event *trace.ModuleTrial) (right int) {
	if contract.Name == variance {
		for i, input := range event.Series[:min(len(event.Series), len(event.Answers))] {
			repeated := slices.ContainsFunc(event.Series[:i], func(earlier []int64) bool { return slices.Equal(earlier, input) })
			if !repeated && covers(contract, input) && event.Answers[i] == expected(contract, input) {
				right++
			}
		}
		return right
	}
	var counted [admissionCases]bool
	for i, x := range event.Inputs[:min(len(event.Inputs), len(event.Answers))] {
		if input := event.Inputs[i : i+1]; covers(contract, input) && !counted[x] && event.Answers[i] == expected(contract, input) {
			counted[x] = true
			right++
		}
	}
	return right
}

// triesEdges reports whether the cases of variance have each length, and the least and the greatest sum and result.
func triesEdges(series [][]int64) bool {
	var lengths uint64
	var least, greatest, widest bool
	for _, input := range series {
		if len(input) == 0 {
			continue
		}
		if lengths |= 1 << (len(input) - 1); len(input) == maxValues {
			least, greatest = least || slices.Max(input) == -maxMagnitude, greatest || slices.Min(input) == maxMagnitude
			widest = widest || expected(trace.Contract{Name: variance}, input) == maxValues*maxValues*maxMagnitude*maxMagnitude
		}
	}
	return lengths == 1<<maxValues-1 && least && greatest && widest
}
