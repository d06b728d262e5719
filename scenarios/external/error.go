package external

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/internal/child"
)

// A Misbehaviour is a way in which a program can deny a run its verdict.
type Misbehaviour string

// The misbehaviours. Each reads as what the program did.
const (
	Hung             Misbehaviour = "hung"
	Exited           Misbehaviour = "exited"
	Flooded          Misbehaviour = "flooded the simulator"
	BrokeProtocol    Misbehaviour = "broke the protocol"
	Nondeterministic Misbehaviour = "is nondeterministic"
)

// An Error is a program's misbehaviour, with the evidence.
type Error struct {
	Program      string
	Misbehaviour Misbehaviour
	Detail       string
	// Message is the line that the program was given, and Answer what it wrote.
	// Again is its other answer to the same message. Any may be empty.
	Message, Answer, Again string
	// Stderr is the end of what the process wrote to its standard error.
	Stderr string
}

// Timeout reports whether making the run again would cost a wait for an answer.
func (e *Error) Timeout() bool { return e.Misbehaviour == Hung }

// shownBytes is how much of a line an error quotes.
const shownBytes = 300

func (e *Error) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "program %s %s: %s", e.Program, e.Misbehaviour, child.Printable(e.Detail))
	quote := func(label, line string) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			return
		}
		if len(line) > shownBytes {
			line = line[:shownBytes] + "…"
		}
		fmt.Fprintf(&text, "\n  %-8s %s", label, child.Printable(line))
	}
	answer, again := fromDifference(e.Answer, e.Again)
	quote("message:", e.Message)
	quote("answer:", answer)
	quote("then:", again)
	for line := range strings.Lines(e.Stderr) {
		quote("stderr:", line)
	}
	return text.String()
}

// fromDifference drops enough of two lines' common start that a quotation shows where they part.
func fromDifference(a, b string) (string, string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if skipped := same - shownBytes/2; skipped > 0 {
		return "…" + a[skipped:], "…" + b[skipped:]
	}
	return a, b
}
