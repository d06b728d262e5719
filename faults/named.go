package faults

import "github.com/morphsim/morphsim/sim/trace"

// firstActivationReply is the moment at which both of the paper's faults strike.
func firstActivationReply(do trace.Action) Rule {
	return Rule{Do: do, What: trace.Reply, Op: trace.OpActivate, Nth: Some(Exactly(1))}
}

// LostAck loses the reply to the first activation, after it has taken effect.
func LostAck() []Rule { return []Rule{firstActivationReply(trace.Drop)} }

// ReconciliationOutage is LostAck, and from that moment the owner answers every
// reconciliation with "unknown", for some phases counting the current one.
func ReconciliationOutage(phases int64) []Rule {
	outage := firstActivationReply(Blind)
	outage.ForPhases = Some(phases)
	return append(LostAck(), outage)
}
