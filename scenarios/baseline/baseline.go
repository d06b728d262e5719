// Package baseline holds the controllers that the kernel is compared with. They
// speak the kernel's messages and check grants as every owner does, but share none
// of its protocol code.
package baseline

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// Minimal returns the controller that keeps no journal.
func Minimal() world.Controller {
	return world.Controller{
		Name: "minimal", Summary: "keeps no journal, and after a timeout asks again under a new identity",
		New: func(a world.Assignment) kernel.Machine { return &minimal{Assignment: a} },
	}
}

// Durable returns the controller that is a competent workflow.
func Durable() world.Controller {
	return world.Controller{
		Name: "durable", Summary: "a journalled workflow with stable identities, which undoes a lost attempt as a saga does",
		Keeps: []trace.Keeping{trace.KeepsAdmissions, trace.KeepsIntents, trace.KeepsEndings},
		New:   func(a world.Assignment) kernel.Machine { return &durable{Assignment: a} },
	}
}

// Fixed returns the controller that never adapts.
func Fixed() world.Controller {
	fixed := Durable()
	fixed.Name, fixed.Summary, fixed.Static = "fixed", "knows the real need, and holds a specialist from before the mission to its end", true
	return fixed
}

const timer kernel.TimerID = 0

// A chore is one request of cleanup: a verb on the effect of a step.
type chore struct {
	step int
	verb kernel.Op
}

// chores lists the cleanup of a plan's first steps, last step first.
func chores(made []kernel.Effect) (all []chore) {
	for step, effect := range slices.Backward(made) {
		if effect.Verb.RunsJobs() {
			all = append(all, chore{step, kernel.Checkpoint}, chore{step, kernel.Fence})
		}
		if effect.Undo != "" {
			all = append(all, chore{step, effect.Undo})
		}
	}
	return all
}

// worker returns the step of a plan that makes a specialist or a team, or -1.
func worker(grant *kernel.Grant) int {
	return slices.IndexFunc(grant.Proposal.Plan, func(e kernel.Effect) bool { return e.Verb.RunsJobs() })
}

func swap(grant *kernel.Grant) *kernel.Request {
	head := grant.Successor()
	return &kernel.Request{To: kernel.Store, Op: kernel.Swap, Head: &head}
}

func readLineage(grant *kernel.Grant) *kernel.Request {
	return &kernel.Request{To: kernel.Store, Op: kernel.ReadLineage, Scope: grant.Proposal.Scope, From: grant.Proposal.Expects.Epoch}
}
