package diagram

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/sim/trace"
)

func send(id trace.MessageID, from, to trace.Actor) trace.Event {
	return trace.Event{Actor: from, Body: &trace.Send{Message: id, To: to, Label: trace.Label{What: trace.Request, Op: trace.OpActivate}}}
}

func told(events trace.Trace, findings ...Finding) Diagram {
	return New(events, slices.Repeat([]string{"told"}, len(events)), findings)
}

func y(row int) int { return row*RowHeight + RowHeight/2 }

func TestMessagesCrashesAndViolations(t *testing.T) {
	d := told(trace.Trace{
		send(1, "a", "b"),
		{Actor: "b", Body: &trace.Deliver{Message: 1}},
		send(2, "b", "a"),
		{Actor: "a", Body: &trace.Fault{Do: trace.Crash}},
		{Actor: "a", Body: &trace.Lost{Message: 2}},
		{Actor: "a", Body: &trace.Restart{}},
		{Actor: "b", Body: &trace.Deliver{Message: 1}},
		{Actor: "b", Body: &trace.Effect{}},
	}, Finding{Event: 7, Text: "stable-effect"})

	var marks []Mark
	for _, row := range d.Rows {
		marks = append(marks, row.Mark)
	}
	assert.Equal(t, []Mark{Message, Message, Crash, Lost, Plain, Message, Effect, Violation}, marks)
	a, b := d.Lanes[0].X, d.Lanes[1].X
	assert.Equal(t, []Arrow{
		{What: trace.Request, Label: "activate", X1: a, Y1: y(0), X2: b, Y2: y(0)},
		{What: trace.Request, Label: "activate", X1: b, Y1: y(1), X2: a + (b-a)/4, Y2: y(3), Lost: true},
		{What: trace.Request, Label: "activate", X1: a, Y1: y(0), X2: b, Y2: y(5)},
	}, d.Arrows)
	assert.Equal(t, []Gap{{X: a, Y1: y(2), Y2: y(4)}}, d.Gaps)
	assert.Equal(t, []Landmark{{Violation, y(7), 1}, {Crash, y(2), 1}, {Lost, y(3), 1}}, d.Landmarks())
}

func TestALongRunIsCroppedAroundItsViolation(t *testing.T) {
	events := slices.Repeat(trace.Trace{{Actor: "a", Body: &trace.Effect{}}}, 5000)
	d := told(events, Finding{Event: 3000})
	assert.Len(t, d.Rows, mostRows)
	assert.Equal(t, 5001, d.Before+mostRows+d.After)
	assert.Equal(t, []Landmark{{Violation, y(3001), 1}}, d.Landmarks())
	assert.Zero(t, told(events).Before)
}

func TestAnUntoldEventHasNoRowUnlessItIsAMessage(t *testing.T) {
	d := New(trace.Trace{
		send(1, "a", "b"),
		{Actor: "a", Body: &trace.Fault{Do: trace.Drop}},
		{Actor: "b", Body: &trace.Lost{Message: 1}},
	}, []string{"", "", "never gets it"}, nil)
	assert.Len(t, d.Rows, 2)
	assert.Equal(t, []Landmark{{Lost, y(1), 1}}, d.Landmarks())
}

func TestALongRunShowsItsFirstFaultAndOnlyTheLanesAroundIt(t *testing.T) {
	events := slices.Concat(
		trace.Trace{{Actor: "early", Body: &trace.Fault{Do: trace.Drop}}, send(1, "sender", "a")},
		slices.Repeat(trace.Trace{{Actor: "a", Body: &trace.Effect{}}}, 2000),
		trace.Trace{{Actor: "a", Body: &trace.Lost{Message: 1}}},
	)
	assert.Equal(t, []Landmark{{Fault, y(0), 1}}, told(events).Landmarks())
	events[0].Body = &trace.Effect{}
	d := told(events)
	assert.Equal(t, []Landmark{{Lost, y(2002), 1}}, d.Landmarks())
	assert.Equal(t, []Lane{{"a", d.Rows[0].X}, {"sender", d.Arrows[0].X1}}, d.Lanes)
}
