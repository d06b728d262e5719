// Package rules says what the lease records, and what must hold of it. It imports none of the code that it judges.
package rules

import (
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Granted is the lock giving a client the lease. Tokens count from 1.
type Granted struct {
	Client trace.Actor `json:"client"`
	Token  int         `json:"token"`
}

// Expired is the end of a lease's term.
type Expired struct{}

// Written is the storage accepting or refusing a write that was made under a token.
type Written struct {
	Token    int  `json:"token"`
	Accepted bool `json:"accepted"`
}

// Kind implements trace.Body.
func (*Granted) Kind() trace.Kind { return "granted" }

// Kind implements trace.Body.
func (*Expired) Kind() trace.Kind { return "expired" }

// Kind implements trace.Body.
func (*Written) Kind() trace.Kind { return "written" }

// Exclusive is the assumption that the lock lets one lease run out before it grants the next.
const Exclusive = "exclusive"

const (
	oneHolder    verdict.Invariant  = "one-holder"
	noStaleWrite verdict.Invariant  = "no-stale-write"
	accepted     verdict.MetricName = "accepted"
	refused      verdict.MetricName = "refused"
	lateWrite    verdict.Situation  = "a write that comes after a later holder's"
)

// Judge reads a run of the lease.
var Judge = judge.Judge{
	Invariants: []verdict.Rule{
		{Name: oneHolder, HoldsWhen: "no lease is granted while another stands"},
		{Name: noStaleWrite, HoldsWhen: "no write is accepted after that of a later holder"},
	},
	Metrics: []verdict.Metric{
		{Name: accepted, Kind: verdict.Count, Meaning: "writes that the storage accepted", Headline: true},
		{Name: refused, Kind: verdict.Count, Meaning: "writes that it refused", Headline: true},
	},
	Situations: []verdict.Situation{lateWrite},
	RestsOn:    map[string]verdict.Invariant{Exclusive: oneHolder},
	Read:       read,
}

func read(run *judge.Run) {
	var holder trace.Actor
	newest, writes := 0, map[bool]int{}
	for _, event := range run.Events() {
		switch body := event.Body.(type) {
		case *Granted:
			if holder != "" {
				run.Violate(oneHolder, "%s got the lease while %s held it", body.Client, holder)
			}
			holder = body.Client
		case *Expired:
			holder = ""
		case *Written:
			if writes[body.Accepted]++; body.Token >= newest {
				newest = body.Token
			} else if run.Reach(lateWrite); body.Accepted {
				run.Violate(noStaleWrite, "a write under token %d replaced one under token %d", body.Token, newest)
			}
		}
	}
	run.Measure(accepted, verdict.Number(writes[true]))
	run.Measure(refused, verdict.Number(writes[false]))
}
