package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows coordinators, and judges eventually-closed and valid-completes.

// A Coordinator is one job of coordination, across crashes and replacements.
type Coordinator struct {
	Name trace.Actor
	// Change is the transition that it carries out. It is nil under another protocol.
	Change *Change
	// Launched is when it started.
	Launched trace.Time
	// Stage is the latest that any of its processes reported. Ended is final.
	Stage trace.Stage
	// Told says that it has been ordered to retire.
	Told bool
	// Held says that it has said, and truly, that it holds the result of its transition.
	Held bool

	launch    *trace.Launch
	processes []*process
	// unsettled and settled are the identities that it has used, without and with a final answer.
	unsettled []*trace.Send
	settled   []*trace.Send
	questions []question
	requests  int
	// hurried says that the order to retire found it at work, with no time wasted.
	hurried bool
	// claimed says that it has said that it holds, truly or not.
	claimed bool
	// misled says that a false lineage has reached it, and deceived lists the identities for which a false receipt has.
	misled   bool
	deceived []trace.OperationID
}

// A process is a coordinator's original, or its replacement.
type process struct {
	name    trace.Actor
	of      *Coordinator
	stage   trace.Stage
	waiting *trace.Send // its last request, until that is answered
	last    *trace.Send
	// wakes is the end of its latest pause, and hears the tick in which the order to retire reaches it.
	wakes, hears trace.Time
}

// Coordinator returns the coordinator that a process works for, or nil.
func (l *Ledger) Coordinator(actor trace.Actor) *Coordinator {
	if p := l.processes[actor]; p != nil {
		return p.of
	}
	return nil
}

func (l *Ledger) launch(launch *trace.Launch) {
	coordinator := &Coordinator{Name: launch.Coordinator, Change: l.changes[launch.Proposal], Launched: l.Now(), launch: launch}
	l.Coordinators = append(l.Coordinators, coordinator)
	l.addProcess(launch.Coordinator, coordinator)
	if coordinator.Change != nil {
		coordinator.Change.Coordinator = coordinator
	} else if launch.Proposal != (trace.Digest{}) {
		l.Violate(verdict.LinkedEvidence, "%s carries out a proposal that the trace does not hold", launch.Coordinator)
	}
}

func (l *Ledger) addProcess(name trace.Actor, of *Coordinator) {
	p := &process{name: name, of: of, wakes: l.Now(), hears: l.Now()}
	l.processes[name], of.processes = p, append(of.processes, p)
}

func (l *Ledger) replace(name trace.Actor, replacement *trace.Replacement) {
	if coordinator := l.Coordinator(replacement.Of); coordinator != nil {
		l.addProcess(name, coordinator)
	}
}

func (l *Ledger) status(actor trace.Actor, status *trace.Status) {
	p := l.processes[actor]
	if p == nil {
		l.Violate(verdict.TrueRecord, "%s reports a status, but was never launched", actor)
		return
	}
	if p.stage = status.Stage; p.of.Stage != trace.Ended {
		p.of.Stage = status.Stage
	}
	switch change := p.of.Change; {
	case change == nil:
	case status.Stage == trace.Ended:
		l.saysEnded(change)
	case status.Stage == trace.Holding:
		p.of.claimed = true
		if found := change.flawInHolding(status.Resource); found != "" {
			l.Violate(verdict.TrueRecord, "%s says that it %s", actor, found)
		} else {
			p.of.Held = true
		}
	}
}

func (c *Change) flawInHolding(named trace.OperationID) flaw {
	switch resource := c.Resource(named); {
	case c.Head == nil:
		return "has won, but the head never accepted it"
	case named == "" && slices.ContainsFunc(c.Resources, (*Resource).RunsJobs):
		return "holds its result, but names no specialist or team as its resource"
	case named == "":
		return ""
	case resource == nil:
		return flaw("holds " + named + ", which nobody made for it")
	case !resource.RunsJobs():
		return flaw("holds " + named + ", which is no specialist or team")
	case resource.Undone && !c.Coordinator.Told && !c.Ended:
		return flaw("holds " + named + ", which has been undone")
	}
	return ""
}

func (l *Ledger) checkClosed(c *Coordinator) {
	for _, p := range c.processes {
		if p.stage != trace.Ended && (p.stage != trace.Holding || c.Told) {
			l.Violate(verdict.EventuallyClosed, "%s has not ended: %s", p.name, p.waitsFor())
		}
	}
}

func (p *process) waitsFor() string {
	switch {
	case p.stage == trace.Holding:
		return "it was told to retire, and still holds"
	case p.last == nil:
		return "it has sent no request"
	}
	request := fmt.Sprintf("%s to %s", cmp.Or(string(p.last.Operation), string(p.last.Op)), p.last.To)
	if p.last.Op == trace.OpReconcile || p.last.Op == trace.OpSeal {
		request = string(p.last.Op) + " of " + request
	}
	return fmt.Sprintf("it is %s, and its last request was %s", cmp.Or(p.stage, trace.Working), request)
}

// checkCompleted keeps a controller from passing by refusing everything.
func (l *Ledger) checkCompleted(c *Coordinator) {
	change := c.Change
	if change.Head != nil && !c.claimed && !c.hurried {
		l.Violate(verdict.ValidCompletes, "%s won and met no fault, but never said that it holds its result", change.Name)
	}
	if l.Successor(change) != nil || change.turnedDown || c.hurried {
		return
	}
	if slices.ContainsFunc(l.objectionsToProposal(change, c.launch, l.Now()+l.Trust.SkewBound), func(o objection) bool { return o.reason == change.Aborted }) {
		return
	}
	if l.flawInGrant(change, c.launch.Decision, c.launch.Mandate, l.Now()+l.Trust.SkewBound) == "" {
		l.Violate(verdict.ValidCompletes, "%s is valid, met no fault, no refusal and no winning rival, and still did not win", change.Name)
	}
}
