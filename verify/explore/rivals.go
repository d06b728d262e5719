package explore

import (
	"path"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file holds what the search knows of the world rivals: where it begins, which
// messages it hurries, and what its histories keep.

// Scenario is the name of the world that is explored by default.
const Scenario = "rivals"

// awaitsSearch reports whether a message is in flight in the first state, where each
// proposal is admitted and has its budget. Every other is delivered before that.
func awaitsSearch(move sim.Move) bool { return move.What == trace.Reply && move.Op == trace.OpReserve }

// isFrozen reports whether a move is the director's timer that stops the faults, which never fires.
func isFrozen(move sim.Move) bool { return move == sim.Move{Do: sim.Timeout, To: "organization"} }

func isJournal(op trace.Op) bool { return op == trace.OpLoad || op == trace.OpAppend }

// topics is a set of the things that coordinators ask about: each operation, and
// for each coordinator the head. A topic is finished once its outcome is journalled.
type topics uint64

type topicKey struct {
	coordinator trace.Actor
	operation   trace.OperationID
}

// rivals is the view of that world. It keeps every event, with its time and its order,
// but for what is named here. Most of that is how a coordinator came by an answer.
type rivals struct {
	coordinators []trace.Actor
	// proposals gives the index of each one's coordinator. A later epoch has one for each head that it may follow.
	proposals map[trace.Digest]int
	asked     []sim.Move // the requests for effects that were made before the first state
	topics    catalogue[uint32, topicKey, struct{}]
	// ordered is finished by the first order to retire.
	ordered topics
	message func(eventID) sim.Move
}

func newRivals(opening trace.Trace, message func(eventID) sim.Move) *rivals {
	r := &rivals{message: message, proposals: map[trace.Digest]int{}}
	r.ordered = r.topic("", "")
	r.noteLaunches(opening)
	for _, e := range opening {
		if send, ok := e.Body.(*trace.Send); ok && send.What == trace.Request && send.Operation != "" {
			r.asked = append(r.asked, sim.Move{Do: sim.Deliver, What: send.What, Op: send.Op, Operation: send.Operation, From: e.Actor, To: send.To})
		}
	}
	return r
}

func (r *rivals) noteLaunches(events trace.Trace) {
	for _, e := range events {
		if launch, ok := e.Body.(*trace.Launch); ok {
			if !slices.Contains(r.coordinators, launch.Coordinator) {
				r.coordinators = append(r.coordinators, launch.Coordinator)
			}
			r.proposals[launch.Proposal] = slices.Index(r.coordinators, launch.Coordinator)
		}
	}
}

// rivalWith returns the index of the rival that has a proposal, or nobody.
func (r *rivals) rivalWith(proposal trace.Digest) int {
	if rival, known := r.proposals[proposal]; known {
		return rival
	}
	return nobody
}

func (r *rivals) topic(coordinator trace.Actor, operation trace.OperationID) topics {
	id := r.topics.intern(topicKey{coordinator, operation}, func() struct{} { return struct{}{} })
	return 1 << id // past 64 topics this is none, which is never finished
}

func (r *rivals) finishes(p *part) (finished topics) {
	for _, e := range p.events {
		if _, ok := e.Body.(*trace.Retire); ok {
			finished |= r.ordered
		}
		record, ok := e.Body.(*trace.Append)
		if !ok || r.rivalWith(record.Proposal) == nobody {
			continue
		}
		switch coordinator := r.coordinators[r.rivalOf(e)]; record.Type {
		case trace.RecordReceipt, trace.RecordRefusal:
			finished |= r.topic(coordinator, record.Operation)
		case trace.RecordActivation, trace.RecordLost, trace.RecordAbort:
			finished |= r.topic(coordinator, "")
		default:
		}
	}
	return finished
}

// parts returns what a coordinator heard, what the step recorded, and each request that it sent.
func (r *rivals) parts(d *recording) (parts []part) {
	if d.move.Do == sim.Wait {
		return []part{{until: d.move.Until}}
	}
	r.noteLaunches(d.events)
	if label, kept := heard(d.move); kept && len(d.events) > 0 {
		parts = append(parts, part{events: trace.Trace{{Actor: d.move.From, Body: &trace.Send{To: d.move.To, Label: label}}, d.events[0]}})
	}
	if records := slices.DeleteFunc(slices.Clone(d.events), isPassing); len(records) > 0 && d.move.What == trace.Request {
		parts = append(parts, part{events: slices.Insert(records, 0, d.events[0]), delivers: true})
	} else if len(records) > 0 {
		parts = append(parts, part{events: records})
	}
	for _, id := range d.sent {
		m := r.message(id)
		asks := m.What == trace.Request && slices.Contains(r.coordinators, m.From)
		if asks && m.Op != trace.OpLoad && m.Op != trace.OpReconcile && !slices.Contains(r.asked, m) {
			parts = append(parts, part{events: trace.Trace{{Actor: m.From, Body: &trace.Send{To: m.To, Label: labelOf(m)}}}, sends: &id})
		}
	}
	return parts
}

func labelOf(m sim.Move) trace.Label {
	return trace.Label{What: m.What, Op: m.Op, Operation: m.Operation, Outcome: m.Outcome}
}

// heard returns the label of a notice, or of a final answer that is not the journal's.
// An answer that reconciliation found is kept as the answer to the request itself.
func heard(move sim.Move) (label trace.Label, kept bool) {
	if label = labelOf(move); label.Op == trace.OpReconcile {
		label.Op = trace.Op(path.Base(string(label.Operation)))
	}
	final := move.What == trace.Reply && !isJournal(move.Op) && (move.Outcome == trace.Applied || move.Outcome == trace.Refused)
	return label, move.Do == sim.Deliver && (final || move.What == trace.Notice)
}

// isPassing reports whether an event is the network's, a fault, or a word about work in progress.
func isPassing(e trace.Event) bool {
	switch body := e.Body.(type) {
	case *trace.Send, *trace.Deliver, *trace.Lost, *trace.Fault, *trace.Restart, *trace.Repeat:
		return true
	case *trace.Status:
		return body.Stage == trace.Working || body.Stage == trace.Blocked
	}
	return false
}

// Each rival has these lanes.
const (
	ownLane     lanes = 1 << iota // what it asks, hears and journals, and what is done for it
	clockLane                     // the waits, and what must come before or after them
	headLane                      // every swap, its launch, and what it learns of swaps
	jobsLane                      // its jobs, and the making and removal of their team
	fenceLane                     // its fence, and the jobs that race it
	lastingLane                   // every effect that cannot be undone, since an owner lists those in order at the end

	lanesPerRival = iota
)

// ofEveryRival, multiplied by some lanes, gives those of all rivals.
const ofEveryRival = allLanes >> (64 % lanesPerRival) / (1<<lanesPerRival - 1)

// rivalOf returns the index of the rival that an event concerns, or nobody.
func (r *rivals) rivalOf(e trace.Event) int {
	switch body := e.Body.(type) {
	case *trace.Append:
		return r.rivalWith(body.Proposal)
	case *trace.Swap:
		return r.rivalWith(body.Proposal)
	case *trace.Admission:
		return r.rivalWith(body.Proposal)
	case *trace.Effect:
		return r.rivalWith(body.Proposal)
	case *trace.Refusal:
		return r.rivalWith(body.Proposal)
	case *trace.Seal:
		return r.rivalWith(body.Proposal)
	case *trace.Job:
		return r.rivalWith(body.Proposal)
	case *trace.Launch:
		return r.rivalWith(body.Proposal)
	case *trace.Retire:
		return slices.Index(r.coordinators, body.Coordinator)
	case *trace.Send, *trace.Deliver, *trace.Status:
		return slices.Index(r.coordinators, e.Actor)
	}
	return nobody
}

func (r *rivals) place(past []*entry, p *part) (at place, kept bool) {
	if len(p.events) == 0 {
		return place{lanes: clockLane * ofEveryRival}, true
	}
	rival := r.rivalOf(p.events[len(p.events)-1])
	if rival == nobody {
		return place{lanes: allLanes}, true
	}
	so := r.soFar(past, rival, p)
	if r.isNoNews(p, rival, so) {
		return at, false
	}
	for _, e := range p.events {
		own, shared := lanesOf(e.Body)
		if own&ownLane != 0 && !so.resolved {
			own |= clockLane
		}
		at.lanes |= own<<(rival*lanesPerRival) | shared
	}
	if p.sends != nil && !so.resolved {
		at.era = so.era
	}
	return at, true
}

// lanesOf returns the lanes of an event among its rival's, and among all.
func lanesOf(body trace.Body) (own, shared lanes) {
	switch body := body.(type) {
	case *trace.Deliver:
		return 0, 0
	case *trace.Send:
		if body.What != trace.Request && body.Operation == "" {
			return ownLane | headLane, 0
		}
	case *trace.Append:
		if body.Type == trace.RecordLost {
			return ownLane | headLane, 0
		}
	case *trace.Proposal, *trace.Decision, *trace.Mandate, *trace.Launch:
		return ownLane | headLane, 0
	case *trace.Swap:
		return ownLane, headLane * ofEveryRival
	case *trace.Effect:
		if body.Verb == trace.Op(kernel.Announce) {
			shared = lastingLane * ofEveryRival
		}
		return ownLane | lanesOfEffect(body), shared
	case *trace.Refusal:
		return ownLane | clockLane, 0
	case *trace.Job:
		return map[trace.JobState]lanes{trace.JobAdmitted: jobsLane | fenceLane, trace.JobFenced: fenceLane, trace.JobEnded: jobsLane}[body.State], 0
	case *trace.Admission, *trace.Seal, *trace.Retire, *trace.Status:
	default:
		return 0, allLanes
	}
	return ownLane, 0
}

func lanesOfEffect(effect *trace.Effect) lanes {
	switch {
	case effect.Resource == "":
		return clockLane | jobsLane | fenceLane
	case effect.Verb == trace.OpCheckpoint:
		return 0
	case effect.Verb == trace.OpFence:
		return fenceLane
	}
	return jobsLane
}

// A progress is how far one rival has come.
type progress struct {
	// resolved says that it has journalled its intent to commit, or that it gives up.
	// Until then the time of all that it does is kept.
	resolved bool
	// era counts what may have changed its mind: notices, orders and waits.
	era int
	// repeats says that the part being placed has been entered, or another answer about its operation.
	repeats  bool
	finished topics
}

func (r *rivals) soFar(past []*entry, rival int, p *part) (so progress) {
	answer := answerIn(p)
	for _, e := range past {
		if e.lanes&((ownLane|clockLane)<<(rival*lanesPerRival)) == 0 {
			continue
		}
		earlier := answerIn(e.part)
		so.finished |= e.finishes
		so.repeats = so.repeats || e.part == p || answer != nil && earlier != nil && answer.Operation != "" && answer.Operation == earlier.Operation
		if len(e.events) == 0 || earlier != nil && earlier.What == trace.Notice {
			so.era++
			continue
		}
		switch body := e.events[len(e.events)-1].Body.(type) {
		case *trace.Retire:
			so.era++
		case *trace.Append:
			so.resolved = so.resolved || body.Type == trace.RecordCommit || body.Type == trace.RecordLost || body.Type == trace.RecordAbort
		}
	}
	return so
}

// answerIn returns the reply or notice of a part that is the hearing of one, or nil.
func answerIn(p *part) *trace.Send {
	if len(p.events) == 0 || p.sends != nil {
		return nil
	}
	send, _ := p.events[0].Body.(*trace.Send)
	return send
}

// isNoNews reports whether a coordinator says or hears a thing again, or hears of the head too late to care.
func (r *rivals) isNoNews(p *part, rival int, so progress) bool {
	answer := answerIn(p)
	switch _, says := p.events[0].Body.(*trace.Status); {
	case answer == nil:
		return says && so.repeats
	case answer.What == trace.Notice:
		return so.repeats || so.resolved
	}
	return so.repeats || answer.Operation == "" && so.finished&r.topic(r.coordinators[rival], "") != 0
}
