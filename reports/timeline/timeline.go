// Package timeline tells a trace as a story that a person can follow. It leaves
// out traffic that went as expected, calls things by their proposals' names, folds
// repeats, and marks violations at their events. It reads a trace and nothing else.
package timeline

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Mark is a finding about one event, such as a violation.
type Mark struct {
	// Event is an index into the trace. One outside it marks the last event.
	Event int
	Text  string
}

func (m Mark) within(t trace.Trace) int {
	if m.Event < 0 || m.Event >= len(t) {
		return len(t) - 1
	}
	return m.Event
}

// A Tone says how a line stands out.
type Tone story.Tone

// The tones of a line.
const (
	Plain   = Tone(story.Plain)
	Heading = Tone(story.Heading)
	Trouble = Tone(story.Trouble)
	Finding = Tone(story.Finding)
)

// A Line is one thing that happened, perhaps many times in a row.
type Line struct {
	// Event is the index in the trace of its first occurrence.
	Event int
	Time  trace.Time
	Actor trace.Actor
	Text  string
	Tone  Tone
	// Repeats counts its further occurrences, the last of which is at Until.
	Repeats int
	Until   trace.Time
	// Milliseconds says that its times are to be shown as durations.
	Milliseconds bool
}

func (l *Line) show(t trace.Time) string {
	if l.Milliseconds {
		return t.Duration()
	}
	return strconv.FormatInt(int64(t), 10)
}

// A Story is the lines of one run, in order.
type Story []Line

// A Timeline tells the runs of one scenario.
type Timeline struct {
	tellers      []story.Teller
	narrator     func() story.Teller
	milliseconds bool
}

func (l Timeline) narrate(t trace.Trace) *narrator {
	n := newNarrator(t, l.tellers)
	if l.narrator != nil {
		n.tellers = slices.Insert(n.tellers, 0, l.narrator())
	}
	return n
}

// Of returns the timeline of a scenario. That of nil knows only the events that any trace may hold.
func Of(scenario *world.Scenario) Timeline {
	if scenario == nil {
		return Timeline{}
	}
	return Timeline{scenario.Sentences, scenario.Narrator, scenario.Milliseconds}
}

// Tell makes the story of a trace. An event that has no sentence is shown with its fields.
func (l Timeline) Tell(t trace.Trace, marks ...Mark) Story {
	return l.tell(t, func(trace.Event, story.Sentence) bool { return true }, marks...)
}

// Sentences returns what a story says of each event of a trace, unfolded. It is
// empty for an event that a story leaves out.
func (l Timeline) Sentences(t trace.Trace) []string {
	n, texts := l.narrate(t), make([]string, len(t))
	for i, event := range t {
		texts[i] = n.readable(n.sentence(event).Text)
	}
	return texts
}

// Readable words a text about a run as its story would, with names in place of digests.
func Readable(t trace.Trace, text string) string { return newNarrator(t, nil).readable(text) }

// tell makes the story of the events that are marked or wanted.
func (l Timeline) tell(t trace.Trace, wanted func(trace.Event, story.Sentence) bool, marks ...Mark) Story {
	marked := map[int][]string{}
	for _, mark := range marks {
		marked[mark.within(t)] = append(marked[mark.within(t)], mark.Text)
	}
	n, f := l.narrate(t), folder{open: map[lineKey]int{}}
	for i, event := range t {
		s := n.sentence(event)
		if len(marked[i]) > 0 {
			s.Folds = false
			if s.Text == "" {
				s.Text = n.marked(event)
			}
		} else if !wanted(event, s) {
			continue
		}
		line := Line{Event: i, Time: event.Time, Actor: trace.Actor(printable(string(event.Actor))), Milliseconds: l.milliseconds}
		if s.Text != "" {
			line.Text, line.Tone = n.readable(s.Text), Tone(s.Tone)
			f.add(line, s.Folds)
		}
		for _, text := range marked[i] {
			line.Text, line.Tone = n.readable(text), Finding
			f.add(line, false)
		}
	}
	return f.story
}

// A folder merges equal lines within a stretch in which nothing new happens, such
// as several coordinators retrying in turn.
type folder struct {
	story Story
	open  map[lineKey]int
}

type lineKey struct {
	actor trace.Actor
	text  string
}

func (f *folder) add(line Line, folds bool) {
	key := lineKey{line.Actor, line.Text}
	at, seen := f.open[key]
	switch {
	case !folds:
		clear(f.open)
	case seen:
		f.story[at].Repeats++
		f.story[at].Until = line.Time
		return
	default:
		f.open[key] = len(f.story)
	}
	f.story = append(f.story, line)
}

// Print writes the story in columns: time, a sign for trouble or a finding, actor, text.
func (s Story) Print(w io.Writer) {
	width, clock := 0, 6
	for _, line := range s {
		if width = max(width, utf8.RuneCountInString(string(line.Actor))); line.Milliseconds {
			clock = max(clock, len(line.show(line.Time)))
		}
	}
	for _, line := range s {
		switch line.Tone {
		case Heading:
			fmt.Fprintf(w, "%*s --- %s ---", clock, line.show(line.Time), line.Text)
		case Finding:
			fmt.Fprintf(w, "%*s >>> %s", clock, "", line.Text)
		case Trouble:
			fmt.Fprintf(w, "%*s  !  %-*s  %s", clock, line.show(line.Time), width, line.Actor, line.Text)
		case Plain:
			fmt.Fprintf(w, "%*s     %-*s  %s", clock, line.show(line.Time), width, line.Actor, line.Text)
		}
		if line.Repeats > 0 {
			fmt.Fprintf(w, " (%d times, until %s)", line.Repeats+1, line.show(line.Until))
		}
		fmt.Fprintln(w)
	}
}

// String returns what Print writes.
func (s Story) String() string {
	var text strings.Builder
	s.Print(&text)
	return text.String()
}

// printable keeps a name from a trace from driving the terminal or forging a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
