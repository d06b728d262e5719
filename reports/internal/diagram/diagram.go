// Package diagram lays out a run as a sequence diagram: a lane for each actor,
// a row for each event, and an arrow for each message. It gives coordinates in
// pixels and draws nothing. It does no I/O.
package diagram

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
)

// RowHeight is the distance from one row to the next.
const RowHeight = 22

// mostRows bounds a diagram. A longer run is shown around its first violation,
// or else its first fault, or else from its start.
const mostRows = 700

// A Mark is what makes a row stand out.
type Mark string

// The marks of a row.
const (
	Plain     Mark = ""
	Message   Mark = "message"
	Effect    Mark = "effect"
	Phase     Mark = "phase"
	Fault     Mark = "fault"
	Lost      Mark = "lost"
	Crash     Mark = "crash"
	Violation Mark = "violation"
)

var troubles = []Mark{Violation, Crash, Lost, Fault}

// A Finding is a violation, shown after the event at which the oracle found it.
type Finding struct {
	Event int
	Text  string
}

// A Diagram is the layout of one run.
type Diagram struct {
	Lanes         []Lane
	Rows          []Row
	Arrows        []Arrow
	Gaps          []Gap
	Findings      []Finding
	Width, Height int
	Slanted       bool // the lanes are too narrow for their names to lie level
	Milliseconds  bool // times are shown as durations
	Before, After int  // rows left out
}

// Clock writes a time briefly enough for its column. A duration of a minute or more loses its milliseconds.
func (d Diagram) Clock(t trace.Time) string {
	switch {
	case !d.Milliseconds:
		return strconv.FormatInt(int64(t), 10)
	case t >= trace.Minute:
		return (t - t%trace.Second).Duration()
	}
	return t.Duration()
}

// A Lane is one actor's line.
type Lane struct {
	Actor trace.Actor
	X     int
}

// A Row is one event or violation. X is the lane of its actor.
type Row struct {
	Time trace.Time
	Text string
	Mark Mark
	X, Y int
}

// An Arrow goes from the row in which a message was sent to that in which it arrived or was lost.
type Arrow struct {
	What           trace.What
	Label          string
	Lost           bool
	X1, Y1, X2, Y2 int
}

// A Gap is a stretch of a lane in which its process is dead.
type Gap struct{ X, Y1, Y2 int }

// New lays out a trace, given a sentence for each of its events. One with an empty
// sentence gets a row only if it is a message, a crash or a restart.
func New(events trace.Trace, sentences []string, findings []Finding) Diagram {
	// The first pass finds which rows are shown, and so who needs a lane.
	first := layOut(events, sentences, findings, nil)
	return layOut(events, sentences, findings, first.actors()).Diagram
}

func layOut(events trace.Trace, sentences []string, findings []Finding, actors []trace.Actor) *layout {
	l := &layout{Diagram: Diagram{Findings: findings}, sent: map[trace.MessageID]departure{}, crashed: map[trace.Actor]int{}}
	l.placeLanes(actors)
	for i, event := range events {
		l.add(event, sentences[i])
		for _, finding := range findings {
			if min(finding.Event, len(events)-1) == i {
				l.addRow(event, finding.Text, Violation)
			}
		}
	}
	l.crop()
	return l
}

type layout struct {
	Diagram
	events  trace.Trace // the event of each row, before cropping
	sent    map[trace.MessageID]departure
	crashed map[trace.Actor]int // the open gap of each dead process
}

type departure struct {
	send *trace.Send
	row  int
}

// actors lists those who act in a row that is shown, or are at the other end of its message.
func (l *layout) actors() (actors []trace.Actor) {
	const engine trace.Actor = "sim" // it only begins, calms and ends a run
	for _, event := range l.events[l.Before:][:len(l.Rows)] {
		for _, actor := range []trace.Actor{event.Actor, l.peer(event)} {
			if actor != "" && actor != engine && !slices.Contains(actors, actor) {
				actors = append(actors, actor)
			}
		}
	}
	return actors
}

func (l *layout) peer(event trace.Event) trace.Actor {
	switch body := event.Body.(type) {
	case *trace.Send:
		return body.To
	case *trace.Deliver:
		return l.events[l.sent[body.Message].row].Actor
	case *trace.Lost:
		return l.events[l.sent[body.Message].row].Actor
	}
	return ""
}

func (l *layout) placeLanes(actors []trace.Actor) {
	const room, narrowest, widest, letter, slantedRoom = 620, 26, 96, 7, 60
	width := min(widest, max(narrowest, room/max(1, len(actors))))
	for i, actor := range actors {
		l.Lanes = append(l.Lanes, Lane{Actor: actor, X: i*width + width/2})
		l.Slanted = l.Slanted || len(actor)*letter > width
	}
	if l.Width = len(actors) * width; l.Slanted {
		l.Width += slantedRoom
	}
}

// lane returns an actor's X, or 0 if it has no lane.
func (l *layout) lane(actor trace.Actor) int {
	if at := slices.IndexFunc(l.Lanes, func(lane Lane) bool { return lane.Actor == actor }); at >= 0 {
		return l.Lanes[at].X
	}
	return 0
}

func (l *layout) addRow(event trace.Event, text string, mark Mark) Row {
	l.events = append(l.events, event)
	l.Rows = append(l.Rows, Row{Time: event.Time, Text: text, Mark: mark, X: l.lane(event.Actor), Y: len(l.Rows)*RowHeight + RowHeight/2})
	return l.Rows[len(l.Rows)-1]
}

func (l *layout) add(event trace.Event, sentence string) {
	switch body := event.Body.(type) {
	case *trace.Send:
		l.sent[body.Message] = departure{send: body, row: len(l.Rows)}
		l.addRow(event, sentence, Message)
	case *trace.Deliver:
		// A message that arrives before anything else happens takes one row, with a level arrow.
		if from := l.sent[body.Message]; from.row != len(l.Rows)-1 {
			l.addRow(event, sentence, Message)
		}
		l.addArrow(body.Message, event.Actor, false)
	case *trace.Lost:
		l.addRow(event, sentence, Lost)
		l.addArrow(body.Message, event.Actor, true)
	case *trace.Fault:
		l.addFault(event, sentence, body.Do)
	case *trace.Restart:
		row := l.addRow(event, sentence, Plain)
		if gap, dead := l.crashed[event.Actor]; dead {
			l.Gaps[gap].Y2 = row.Y
			delete(l.crashed, event.Actor)
		}
	case *trace.Effect, *trace.Swap:
		l.addTold(event, sentence, Effect)
	case *trace.Phase:
		l.addTold(event, sentence, Phase)
	default:
		l.addTold(event, sentence, Plain)
	}
}

func (l *layout) addTold(event trace.Event, sentence string, mark Mark) {
	if sentence != "" {
		l.addRow(event, sentence, mark)
	}
}

func (l *layout) addFault(event trace.Event, sentence string, action trace.Action) {
	if action != trace.Crash {
		l.addTold(event, sentence, Fault)
		return
	}
	row := l.addRow(event, sentence, Crash)
	if _, dead := l.crashed[event.Actor]; !dead {
		const forEver = 1 << 30
		l.crashed[event.Actor] = len(l.Gaps)
		l.Gaps = append(l.Gaps, Gap{X: row.X, Y1: row.Y, Y2: forEver})
	}
}

// addArrow ends a message's arrow in the last row. A lost one stops short of its receiver.
func (l *layout) addArrow(message trace.MessageID, receiver trace.Actor, lost bool) {
	from, sent := l.sent[message]
	if !sent || l.Rows[from.row].X == 0 || l.lane(receiver) == 0 {
		return
	}
	start, end := l.Rows[from.row], &l.Rows[len(l.Rows)-1]
	arrow := Arrow{What: from.send.What, Label: string(from.send.Op), Lost: lost, X1: start.X, Y1: start.Y, X2: l.lane(receiver), Y2: end.Y}
	if from.send.Outcome != "" {
		arrow.Label = string(from.send.Outcome)
	}
	if lost {
		arrow.X2 -= (arrow.X2 - arrow.X1) / 4
		end.X = arrow.X2
	}
	l.Arrows = append(l.Arrows, arrow)
}

// crop keeps at most mostRows rows, and what touches them.
func (l *layout) crop() {
	focus := slices.IndexFunc(l.Rows, func(row Row) bool { return row.Mark == Violation })
	if focus < 0 {
		focus = slices.IndexFunc(l.Rows, func(row Row) bool { return slices.Contains(troubles, row.Mark) })
	}
	l.Before = max(0, min(focus-mostRows*3/4, len(l.Rows)-mostRows))
	l.After = max(0, len(l.Rows)-l.Before-mostRows)
	l.Rows = slices.Clone(l.Rows[l.Before : len(l.Rows)-l.After])
	l.Height = len(l.Rows) * RowHeight
	top, bottom := l.Top(), l.Top()+l.Height
	l.Arrows = slices.DeleteFunc(l.Arrows, func(a Arrow) bool { return a.Y2 < top || a.Y1 > bottom })
	for i := range l.Gaps {
		l.Gaps[i].Y2 = min(l.Gaps[i].Y2, bottom)
	}
	l.Gaps = slices.DeleteFunc(l.Gaps, func(g Gap) bool { return g.X == 0 || g.Y2 < top || g.Y1 > bottom })
}

// Top is the Y at which the first row that is shown begins.
func (d Diagram) Top() int { return d.Before * RowHeight }

// A Landmark is the first row with some mark, and how many have it.
type Landmark struct {
	Mark     Mark
	Y, Count int
}

// Landmarks lists the kinds of trouble that the diagram shows.
func (d Diagram) Landmarks() []Landmark {
	var landmarks []Landmark
	for _, mark := range troubles {
		landmark := Landmark{Mark: mark}
		for _, row := range slices.Backward(d.Rows) {
			if row.Mark == mark {
				landmark.Y, landmark.Count = row.Y, landmark.Count+1
			}
		}
		if landmark.Count > 0 {
			landmarks = append(landmarks, landmark)
		}
	}
	return landmarks
}

// Leftward reports whether the arrow's label goes to the left of its start.
func (a Arrow) Leftward() bool { return a.X2 < a.X1 }
