package ledger

import (
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file works out when a process has heard the order to retire. No fault can
// lose that order: it arrives within the tick in which it is given, or in which the
// process next starts or wakes. The trace does not say where in that tick.

// requestsPerStep is far more than any controller needs for one step of a plan, with no faults.
const requestsPerStep = 16

func (l *Ledger) retire(order *trace.Retire) {
	c := l.Coordinator(order.Coordinator)
	if c == nil {
		return
	}
	c.Told = true
	atWork := c.processes[0].waiting != nil || c.Launched == l.Now()
	c.hurried = atWork && c.Change != nil && c.requests <= requestsPerStep*(len(c.Change.Plan)+1)
	for _, p := range c.processes {
		p.hears = max(l.Now(), p.wakes)
	}
}

func (l *Ledger) restart(actor trace.Actor) {
	if p := l.processes[actor]; p != nil {
		p.hears = max(l.Now(), p.wakes)
	}
}

func (l *Ledger) fault(actor trace.Actor, fault *trace.Fault) {
	l.Faults++
	if p := l.processes[actor]; p != nil && fault.Do == trace.Pause {
		if p.wakes = l.Now() + fault.For; l.Now() <= p.hears {
			p.hears = p.wakes
		}
	}
}

// hasHeard reports whether a process is sure to have the order to retire.
func (l *Ledger) hasHeard(p *process) bool { return p != nil && p.of.Told && l.Now() > p.hears }

// checkNotWithdrawn judges an intent to commit by what its sender knew.
func (l *Ledger) checkNotWithdrawn(change *Change) {
	if request := l.carriedOut(); request != nil && request.afterOrder && change.Record(trace.RecordCommit) == nil {
		l.Violate(verdict.LoserStops, "%s resolved to commit after it had heard the order to retire", change.Name)
	}
}
