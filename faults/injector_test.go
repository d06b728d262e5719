package faults_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

type process func(*sim.Context, *sim.Input)

func (p process) Step(ctx *sim.Context, in *sim.Input) { p(ctx, in) }

type ping struct {
	what trace.What
	sent sim.Time
}

func (p ping) Label() trace.Label { return trace.Label{What: p.what, Op: "ping"} }

const phaseLength = 20

var pingSurface = faults.Surface{
	Coordinators: []trace.Actor{"client"}, Owners: []trace.Actor{"owner"}, Ops: []trace.Op{"ping"},
	Actions: faults.Actions(), Horizon: 35, Timeout: 5,
	Bends: []faults.BendPoint{{Shape: sendings.Shape, Ops: []trace.Op{"ping"}, Offers: 3}},
}

// sendings shares its name with a message, as a point may.
var sendings = sim.NewBendable[sim.Time](trace.Reply)

// play runs a client that pings an owner at times 10, 20 and 30, with the calm at
// 35. It logs each answer as "sent>answered", and whatever else the two notice.
func play(t *testing.T, adversary sim.Adversary) (string, trace.Trace) {
	var log []string
	note := func(format string, args ...any) { log = append(log, fmt.Sprintf(format, args...)) }
	w := sim.New(&trace.Begin{}, sim.Options{Latency: 1, Grace: 100, Adversary: adversary})
	owner := w.Add(sim.Spec{Name: "owner", Durable: process(func(ctx *sim.Context, in *sim.Input) {
		switch in.Kind {
		case sim.Started:
			ctx.SetTimer(0, pingSurface.Horizon)
		case sim.TimedOut:
			ctx.Calm()
		case sim.Disturbed:
			note("%s@%d+%d", in.Fault.Do, ctx.Now(), in.Fault.For)
		case sim.Received:
			if fault, struck := ctx.Fault(faults.Job, "ping", "client"); struck {
				note("%s+%d", fault.Do, fault.For)
			}
			if skew := ctx.Clock() - ctx.Now(); skew != 0 {
				note("clock%+d", skew)
			}
			sent := in.Message.(ping).sent
			sim.Bend(ctx, sendings, "ping", "client", &sent)
			ctx.Send(in.From, ping{what: trace.Reply, sent: sent})
		default:
		}
	})})
	w.Add(sim.Spec{Name: "client", Boot: func(incarnation int) sim.Process {
		return process(func(ctx *sim.Context, in *sim.Input) {
			switch {
			case in.Kind == sim.Received:
				note("%d>%d", in.Message.(ping).sent, ctx.Now())
				return
			case in.Kind == sim.TimedOut:
				ctx.Send(owner, ping{what: trace.Request, sent: ctx.Now()})
			case in.Kind == sim.Started && incarnation > 0:
				note("%s#%d@%d", ctx.Name(ctx.Self()), incarnation, ctx.Now())
			}
			if ctx.Now() < 30 {
				ctx.SetTimer(0, 10-ctx.Now()%10)
			}
		})
	}})
	run, err := w.Run()
	require.NoError(t, err)
	return strings.Join(log, " "), run
}

func TestEachRuleHasItsEffect(t *testing.T) {
	for text, want := range map[string]string{
		"do: drop, probability: 0":                        "10>12 20>22 30>32",
		"do: drop":                                        "",
		"do: drop, what: reply, nth: 2":                   "10>12 30>32",
		"do: drop, from: client, nth: 2..3":               "10>12",
		"do: drop, to: client, during: 11..21":            "30>32",
		"do: drop, phases: 1":                             "10>12",
		"do: drop, op: other":                             "10>12 20>22 30>32",
		"do: delay, nth: 1, for: 15":                      "20>22 10>27 30>32",
		"do: delay, nth: 1, for: 500":                     "20>22 30>32 10>512",
		"do: duplicate, nth: 1, for: 3":                   "10>12 10>15 20>22 30>32",
		"do: crash, what: request, nth: 1":                "client#1@10 20>22 30>32",
		"do: crash, what: reply, nth: 1, for: 14":         "client#1@25 30>32",
		"do: crash, who: client, at: 15, for: 900":        "10>12 client#1@35",
		"do: crash, who: client, at: 36":                  "10>12 20>22 30>32",
		"do: pause, who: client, at: 11, for: 14":         "client-spare#1@11 20>22 10>25 25>27 30>32 30>32",
		"do: partition, who: client, at: 15, for: 10":     "10>12 30>32",
		"do: down, what: request, nth: 1, for: 15":        "30>32",
		"do: blind, what: reply, nth: 1, for_phases: 2":   "blind@11+29 10>12 20>22 30>32",
		"do: blind, what: reply, nth: 1, for_phases: 0":   "10>12 20>22 30>32",
		"do: skew, who: owner, at: 25, by: -3":            "10>12 20>22 clock-3 30>32",
		"do: prolong, nth: 2, for: 9":                     "10>12 prolong+9 20>22 30>32",
		"do: expire, for: 9":                              "10>12 20>22 30>32",
		"do: rotate, from: client, during: 20, nth: 1..9": "10>12 rotate@20+0 20>22 30>32",
	} {
		rule, err := parse(text)
		require.NoError(t, err, text)
		got, _ := play(t, faults.NewInjector([]faults.Rule{rule}, sim.Seed(0), phaseLength))
		assert.Equal(t, want, got, text)
	}
}

func TestAProbabilityIsTheShareOfMatchesThatFire(t *testing.T) {
	rule, err := parse("do: drop, probability: 0.2")
	require.NoError(t, err)
	injector, fired := faults.NewInjector([]faults.Rule{rule}, sim.Seed(1), phaseLength), 0
	for range 50_000 {
		fired += len(injector.Strike(0, sim.Point{What: trace.Request}, nil))
	}
	assert.InDelta(t, 10_000, fired, 400)
}

func TestRandomSchedulesAreValidAndTheirDeparturesMakeTheSameRun(t *testing.T) {
	drawn := map[trace.Action]bool{}
	for seed := range sim.Seed(2000) {
		rules := faults.Random(seed, &pingSurface)
		var departures []faults.Rule
		injector := faults.NewInjector(rules, seed, phaseLength)
		injector.WriteDepartures(&departures)
		_, random := play(t, injector)
		_, exact := play(t, faults.NewInjector(departures, sim.Choices{}, phaseLength))
		require.Equal(t, random, exact, "seed %d: %v", seed, rules)
		for _, rule := range append(rules, departures...) {
			drawn[rule.Do] = true
			require.NoError(t, pingSurface.Check(rule))
			read, err := parse(strings.Trim(rule.String(), "{}"))
			require.NoError(t, err)
			require.Equal(t, rule, read)
		}
	}
	assert.Len(t, drawn, len(faults.Actions()))
}
