package capability

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// An Engine runs modules. The Host of package kernel/host/wasm is one.
type Engine interface {
	Admit(code []byte, contract Contract) Verdict
	Call(code []byte, contract Contract, input Input) (Result, *Refusal)
}

// A Result is what one call returned, and the fuel that it used.
type Result struct {
	Value int64
	Fuel  int64
}

// A Catalogue is the modules that one host has admitted and installed. It is the
// state of the runtime, whose owner checks the approval of an installation first.
// It keeps the very bytes that it admitted, so no later change to memory reaches them.
type Catalogue struct {
	engine    Engine
	owner     kernel.Principal
	admitted  map[Subject]*admitted
	installed map[place]*admitted
}

type admitted struct {
	code     []byte
	contract Contract
	report   Report
}

type place struct {
	task      work.TaskID
	operation work.Operation
}

// NewCatalogue returns an empty catalogue, whose reports are by owner.
func NewCatalogue(engine Engine, owner kernel.Principal) *Catalogue {
	return &Catalogue{engine: engine, owner: owner, admitted: map[Subject]*admitted{}, installed: map[place]*admitted{}}
}

// Admit tries some bytes from scratch, whatever became of them before. If they
// pass, they can be installed for the trial's need and no other.
func (c *Catalogue) Admit(trial *Trial) Report {
	report := trial.Report(c.owner, c.engine.Admit(trial.Code, trial.Contract))
	if report.passes() {
		c.admitted[report.Subject] = &admitted{code: slices.Clone(trial.Code), contract: trial.Contract, report: report}
	}
	return report
}

// Check returns the reason to refuse an installation, if there is one.
func (c *Catalogue) Check(installation Installation) Reason {
	if c.admitted[installation.Subject] == nil {
		return NotAdmitted
	}
	return ""
}

// Install makes an installation, or returns the reason to refuse it.
func (c *Catalogue) Install(installation Installation) Reason {
	reason := c.Check(installation)
	if reason == "" {
		c.installed[place{installation.Task, installation.Operation}] = c.admitted[installation.Subject]
	}
	return reason
}

// Installed lists what is installed, by task and operation.
func (c *Catalogue) Installed() []Installation {
	var all []Installation
	for at, module := range c.installed {
		all = append(all, Installation{Subject: module.report.Subject, Task: at.task, Operation: at.operation})
	}
	slices.SortFunc(all, func(a, b Installation) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Operation, b.Operation))
	})
	return all
}

// Call runs the module that is installed for an invocation's task and operation,
// if the invocation cites that module and its admission.
func (c *Catalogue) Call(invocation *work.Invocation) (Result, *Refusal) {
	module := c.installed[place{invocation.Task, invocation.Operation}]
	if module == nil || module.report.Artifact.Digest != invocation.Artifact || module.report.Digest() != invocation.Admission {
		return Result{}, Refuse(NotInstalled, "task %s has no such module for %s", invocation.Task, invocation.Operation)
	}
	input, ok := InputOf(invocation.Arguments)
	if !ok {
		return Result{}, Refuse(OutsideContract, "an argument of %s is not a 32-bit integer", invocation.ID)
	}
	return c.engine.Call(module.code, module.contract, input)
}
