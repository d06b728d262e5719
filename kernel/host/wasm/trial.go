package wasm

import (
	"cmp"
	"fmt"

	"github.com/morphsim/morphsim/kernel/capability"
)

// Admit tries code on all of the contract's admission cases, from scratch,
// however often it has passed before.
func (h *Host) Admit(code []byte, contract capability.Contract) capability.Verdict {
	return h.try(code, contract, contract.AdmissionCases())
}

// Examine tries code on the 16 cases that follow from an examiner's secret.
func (h *Host) Examine(code []byte, contract capability.Contract, secret uint64) capability.Verdict {
	return h.try(code, contract, contract.ExaminationCases(secret))
}

// Call runs code on one input within the limits of admission. It does not judge
// the answer: the caller must have had these bytes admitted.
func (h *Host) Call(code []byte, contract capability.Contract, input capability.Input) (capability.Result, *capability.Refusal) {
	if !contract.Covers(input) {
		return capability.Result{}, capability.Refuse(capability.OutsideContract, "%s does not cover %s", contract, describe(input))
	}
	var result capability.Result
	refusal := h.withCaller(code, contract, func(c *caller) (refusal *capability.Refusal) {
		result, refusal = c.call(input)
		return refusal
	})
	return result, refusal
}

func (h *Host) try(code []byte, contract capability.Contract, cases []capability.Input) capability.Verdict {
	verdict := capability.Verdict{Cases: len(cases), Answers: make([]capability.Answer, 0, len(cases))}
	verdict.Refusal = h.withCaller(code, contract, func(c *caller) (first *capability.Refusal) {
		for _, input := range cases {
			result, failure := c.call(input)
			verdict.Tried++
			verdict.Fuel += result.Fuel
			verdict.PeakFuel = max(verdict.PeakFuel, result.Fuel)
			if failure != nil {
				return cmp.Or(first, failure)
			}
			verdict.Answers = append(verdict.Answers, capability.Answer{Input: input, Value: result.Value})
			if want := contract.Expected(input); result.Value == want {
				verdict.Passed++
			} else if first == nil {
				first = capability.Refuse(capability.WrongAnswer, "on %s it returned %d, not %d", describe(input), result.Value, want)
			}
		}
		return first
	})
	return verdict
}

func describe(input capability.Input) string { return fmt.Sprint("input ", input) }
