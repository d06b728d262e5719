package saga

import (
	"cmp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// outages holds every fault to the world's longest delay and longest outage. It is a sim.Bound.
//
// A saga goes without answers while it is down, and from the moment a peer's answer is
// denied it until that peer next gives one. A fault may strike only while a timeout is
// left of the saga's allowance, to learn of the loss in, and is cut short to the rest.
type outages struct {
	site     *Site
	accounts map[event.Saga]*account
	// troubled lists the sagas that have an account, less some that have ended.
	troubled []event.Saga
	// wanted is the length of the forget that is on offer.
	wanted sim.Time
}

type account struct {
	// spent is the outage up to the time counted.
	spent, counted sim.Time
	// denied lists the peers that owe it an answer. Until down, it is without one whatever they do.
	denied []trace.Actor
	down   sim.Time
	// silent counts the connections on which outside code waits in silence. An answer on another does not end that.
	silent int
	// throttled is the end of a wait that it was told of. A wait starts when it is
	// heard, so a pause or a late reply adds to it, and cannot hide in it.
	throttled sim.Time
}

func (a *account) advance(now sim.Time) {
	if len(a.denied) > 0 || a.silent > 0 {
		a.spent += now - a.counted
	} else {
		a.spent += max(min(now, a.down)-a.counted, 0)
	}
	a.counted = now
}

func (o *outages) open(now sim.Time, saga event.Saga) *account {
	a := o.accounts[saga]
	if a == nil {
		if a = new(account); o.accounts == nil {
			o.accounts = map[event.Saga]*account{}
		}
		o.accounts[saga], o.troubled = a, append(o.troubled, saga)
	}
	a.advance(now)
	return a
}

// left returns the longest that a fault on a saga may last. It is negative if none may strike.
func (o *outages) left(now sim.Time, saga event.Saga) sim.Time {
	left := o.site.Real.Outage - o.site.Timeout
	if a := o.accounts[saga]; a != nil {
		a.advance(now)
		left -= a.spent + max(a.throttled-now, 0)
	}
	return left
}

// leftOfAll is left for a fault that any saga may meet.
func (o *outages) leftOfAll(now sim.Time) sim.Time {
	o.troubled = slices.DeleteFunc(o.troubled, func(saga event.Saga) bool { return o.site.Saga(saga).ended })
	left := o.left(now, 0)
	for _, saga := range o.troubled {
		if left = min(left, o.left(now, saga)); left <= 0 {
			break
		}
	}
	return left
}

func (o *outages) deny(now sim.Time, saga event.Saga, peer trace.Actor) {
	if a := o.open(now, saga); !slices.Contains(a.denied, peer) {
		a.denied = append(a.denied, peer)
	}
}

func (o *outages) relieve(now sim.Time, saga event.Saga, peer trace.Actor) {
	if a := o.accounts[saga]; a != nil {
		a.advance(now)
		a.denied = slices.DeleteFunc(a.denied, func(owing trace.Actor) bool { return owing == peer })
	}
}

// sagaOf returns the saga that a process plays, or 0.
func (o *outages) sagaOf(process trace.Actor) event.Saga {
	return o.site.numbers[trace.Actor(strings.TrimSuffix(string(process), sim.ReplacementSuffix))]
}

// ends returns the saga at one end of a message or a point, and the peer at the other.
func (o *outages) ends(from, to trace.Actor) (event.Saga, trace.Actor) {
	if saga := o.sagaOf(from); saga != 0 {
		return saga, to
	}
	return o.sagaOf(to), from
}

// Lost implements sim.Bound.
func (o *outages) Lost(now sim.Time, from, to trace.Actor) {
	if saga, peer := o.ends(from, to); saga != 0 {
		o.deny(now, saga, peer)
	}
}

// Allow implements sim.Bound.
func (o *outages) Allow(now sim.Time, point sim.Point, victim trace.Actor, fault *sim.Fault) bool {
	saga, peer := o.ends(point.From, point.To)
	if victim != "" {
		saga = o.sagaOf(victim)
	}
	outside := o.site.outside
	if outside == nil || saga == 0 {
		return o.allow(now, saga, peer, victim, point, fault)
	}
	if o.site.Real.OnDemand && fault.Do == trace.Crash {
		fault.For = 0 // a real program is down for as long as it takes to start
	}
	allowed := outside.allows(o.site.Saga(saga), fault) && o.allow(now, saga, peer, victim, point, fault)
	if allowed && fault.Do == trace.Crash {
		o.open(now, saga).silent = 0
		outside.Crash(outside.attempts[saga])
	}
	return allowed
}

func (o *outages) allow(now sim.Time, saga event.Saga, peer, victim trace.Actor, point sim.Point, fault *sim.Fault) bool {
	delay := o.site.Real.Delay - o.site.slowest
	switch fault.Do {
	case trace.Skew, faults.Stale, faults.Refuse:
		return true
	case faults.Cancel:
		return !o.site.Saga(saga).ended && !o.site.Saga(saga).Cancelled
	case faults.Error, faults.Blind:
		if victim == trace.Actor(kernel.Store) { // it answers, or it does not
			return false
		}
	case trace.Duplicate:
		fault.For = min(fault.For, delay)
		return true
	case trace.Delay, faults.Hold: // these keep one request from it, and no other
		if fault.For = min(cmp.Or(fault.For, delay), delay); fault.For <= 0 || o.left(now, saga) < 0 {
			return false
		}
		o.delay(now, saga, peer, point, fault)
		return true
	default:
	}
	if saga == 0 {
		fault.For = min(fault.For, o.leftOfAll(now))
		return fault.For > 0
	}
	return o.allowOutage(now, saga, fault)
}

func (o *outages) delay(now sim.Time, saga event.Saga, peer trace.Actor, point sim.Point, fault *sim.Fault) {
	if point.What != trace.Reply {
		o.deny(now, saga, peer)
		return
	}
	fault.For = min(fault.For, o.left(now, saga)+o.site.Timeout)
	a := o.open(now, saga)
	a.down = max(a.down, now+fault.For)
}

func (o *outages) allowOutage(now sim.Time, saga event.Saga, fault *sim.Fault) bool {
	left := o.left(now, saga)
	switch fault.Do {
	case faults.Forget:
		fault.For = o.wanted
	case faults.Throttle: // in whole seconds, and after any time that it is already due to lose
		if a := o.accounts[saga]; a != nil {
			left -= max(a.down-max(now, a.throttled), 0)
		}
		fault.For, left = (fault.For+trace.Second-1)/trace.Second*trace.Second, left-left%trace.Second
	default:
	}
	lasts := fault.For > 0 && fault.Do != trace.Crash
	if left < 0 || left == 0 && lasts {
		return false
	}
	fault.For = min(fault.For, left)
	a := o.open(now, saga)
	if a.down = max(a.down, now+fault.For); fault.Do == faults.Throttle {
		a.throttled = max(a.throttled, now+fault.For)
	}
	return true
}
