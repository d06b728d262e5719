// Package timeline tells a trace as a story that a person can follow. It leaves
// out traffic that went as expected, calls things by their proposals' names, folds
// repeats, and marks violations at their events. It reads a trace and nothing else.
package timeline

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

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
type Tone uint8

// The tones of a line.
const (
	Plain   Tone = iota
	Heading      // a phase, the calm or the end
	Trouble      // a fault, or a message that did not get through
	Finding      // a Mark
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
}

// A Story is the lines of one run, in order.
type Story []Line

// Tell makes the story of a trace. An event of a kind that it has no sentence for
// is shown with its fields, so a new scenario needs no change here.
func Tell(t trace.Trace, marks ...Mark) Story {
	return tell(t, func(trace.Event) bool { return true }, marks...)
}

// tell makes the story of the events that are marked or wanted.
func tell(t trace.Trace, wanted func(trace.Event) bool, marks ...Mark) Story {
	marked := map[int][]string{}
	for _, mark := range marks {
		marked[mark.within(t)] = append(marked[mark.within(t)], mark.Text)
	}
	n, f := newNarrator(t), folder{open: map[lineKey]int{}}
	for i, event := range t {
		s := n.sentence(event)
		if len(marked[i]) > 0 {
			s.folds = false
			if s.text == "" {
				s.text = fields(event.Body)
			}
		} else if !wanted(event) {
			continue
		}
		line := Line{Event: i, Time: event.Time, Actor: trace.Actor(printable(string(event.Actor)))}
		if s.text != "" {
			line.Text, line.Tone = n.readable(s.text), s.tone
			f.add(line, s.folds)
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
	width := 0
	for _, line := range s {
		width = max(width, utf8.RuneCountInString(string(line.Actor)))
	}
	for _, line := range s {
		switch line.Tone {
		case Heading:
			fmt.Fprintf(w, "%6d --- %s ---", line.Time, line.Text)
		case Finding:
			fmt.Fprintf(w, "%6s >>> %s", "", line.Text)
		case Trouble:
			fmt.Fprintf(w, "%6d  !  %-*s  %s", line.Time, width, line.Actor, line.Text)
		case Plain:
			fmt.Fprintf(w, "%6d     %-*s  %s", line.Time, width, line.Actor, line.Text)
		}
		if line.Repeats > 0 {
			fmt.Fprintf(w, " (%d times, until %d)", line.Repeats+1, line.Until)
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
