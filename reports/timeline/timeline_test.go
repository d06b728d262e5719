package timeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/sim/trace"
)

var red, blue = trace.Digest{0xaa}, trace.Digest{0xbb}

const redReserve, redAttach, blueReserve = "aa0000000000/0/reserve", "aa0000000000/1/attach", "bb0000000000/0/reserve"

// numbered gives each event its place as its time.
func numbered(events ...trace.Event) trace.Trace {
	for i := range events {
		events[i].Time = trace.Time(i)
	}
	return events
}

func by(actor trace.Actor, body trace.Body) trace.Event { return trace.Event{Actor: actor, Body: body} }

func asks(id trace.MessageID, to trace.Actor, op trace.Op, operation trace.OperationID) *trace.Send {
	return &trace.Send{Message: id, To: to, Label: trace.Label{What: trace.Request, Op: op, Operation: operation}}
}

func race() trace.Trace {
	return numbered(
		by("board", &trace.Proposal{Digest: red, Name: "red", Scope: trace.Scope{Tenant: "t", Mission: "m"}, Plan: []trace.Step{{Verb: "reserve"}, {Verb: "attach"}}}),
		by("board", &trace.Proposal{Digest: blue, Name: "blue"}),
		by("board", &trace.Launch{Coordinator: "red", Proposal: red}),
		by("board", &trace.Launch{Coordinator: "blue", Proposal: blue}),
		by("blue", asks(1, "budget", "reserve", blueReserve)),
		by("budget", &trace.Effect{Proposal: blue, Operation: blueReserve, Verb: "reserve"}),
		by("red", asks(2, "budget", "reserve", redReserve)),
		by("budget", &trace.Effect{Proposal: red, Operation: redReserve, Verb: "reserve"}),
		by("red", asks(3, "team", "attach", redAttach)),
		by("red", &trace.Fault{Do: trace.Delay, Message: 3, For: 9}),
		by("store", &trace.Swap{Scope: trace.Scope{Tenant: "t", Mission: "m"}, Epoch: 1, Proposal: blue}),
		by("team", &trace.Deliver{Message: 3}),
		by("team", &trace.Effect{Proposal: red, Operation: redAttach, Verb: "attach"}),
		by("sim", &trace.End{}),
	)
}

func TestABriefStoryHoldsOnlyWhatBearsOnItsFinding(t *testing.T) {
	assert.Equal(t, `
     0     board   proposes red for t/m at epoch 0: reserve, attach
     7     budget  applies red/0/reserve
     8     red     asks team for red/1/attach
     9  !  red     has its attach request to team about red/1/attach delayed by 9
    10     store   moves the head of t/m to epoch 1: blue wins
    11     team    gets, late, the attach request from red about red/1/attach
    12     team    applies red/1/attach
       >>> red/1/attach came too late
`, "\n"+timeline.Brief(race(), timeline.Mark{Event: 12, Text: redAttach + " came too late"}).String())
}

func TestTheWholeStoryKeepsBystanders(t *testing.T) {
	story := timeline.Tell(race(), timeline.Mark{Event: 99, Text: blue.Short() + " is stuck"}).String()
	assert.Contains(t, story, "asks budget for blue/0/reserve")
	assert.Contains(t, story, "--- end ---\n       >>> blue is stuck\n")
}

func TestRetriesFoldIntoOneLine(t *testing.T) {
	story := timeline.Tell(numbered(
		by("a", asks(1, "team", trace.OpReconcile, "x")), by("b", asks(2, "team", trace.OpReconcile, "y")),
		by("a", asks(3, "team", trace.OpReconcile, "x")), by("a", asks(4, "team", trace.OpReconcile, "x")),
		by("a", &trace.Restart{}), by("a", asks(5, "team", trace.OpReconcile, "x")),
	))
	assert.Len(t, story, 4)
	assert.Contains(t, story.String(), "asks team to reconcile x (3 times, until 3)")
}

type novelty struct {
	Note string `json:"note"`
}

func (*novelty) Kind() trace.Kind { return "new_thing" }

func TestAnUnknownEventIsShownAndStaysText(t *testing.T) {
	story := timeline.Tell(numbered(by("a\x1b[2J\n", &novelty{Note: "hello"}))).String()
	assert.Equal(t, "     0     a\ufffd[2J\ufffd  new thing: note hello\n", story)
}
