// Package stacks finds the line at fault in code that panicked, is stuck, or was left
// behind. It reads the text of stacks, which is all that Go shows of another goroutine's.
package stacks

import (
	"fmt"
	"path"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// A Panic is code that panicked, or called runtime.Goexit.
type Panic struct {
	// Cause says what happened and where, in one line.
	Cause string
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %s\n%s", p.Cause, p.Stack) }

// Describe is for a deferred function whose goroutine is unwinding. With no cause, that is runtime.Goexit.
func Describe(cause any) *Panic {
	if cause == nil {
		cause = "the goroutine was ended by runtime.Goexit, as t.Fatal and t.Skip do"
	}
	stack := debug.Stack()
	return &Panic{Cause: fmt.Sprintf("%v, in %s", cause, Goroutine{stack: string(stack)}.Site()), Stack: stack}
}

// Here names the innermost line of the caller's stack that can be at fault.
func Here() string { return Goroutine{stack: string(debug.Stack())}.Site() }

// A Goroutine is one as it stood at some moment.
type Goroutine struct {
	ID, Parent int
	// Bubble numbers its synctest bubble, and is 0 outside any.
	Bubble int
	// State is the runtime's word for it, such as "running" or "IO wait".
	State string
	stack string
}

var (
	header = regexp.MustCompile(`^goroutine (\d+) [^[]*\[([^,\]]+)(?:.*synctest bubble (\d+))?`)
	parent = regexp.MustCompile(`(?m)^created by .* in goroutine (\d+)$`)
	frames = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.+:\d+)`)
	// bystanders are never at fault: the harness, and the libraries through which code panics, fails a test or waits.
	bystanders = regexp.MustCompile(`^(panic$|(runtime|testing|sync|time|internal|syscall|os|io|bufio|net|context|crypto)[./])|/stretchr/testify/|/x/sync/|/internal/(supervise|stacks|paced)\.`)
)

// All returns every goroutine, the caller's first and then the youngest first.
func All() (all []Goroutine) {
	const mostBytes = 16 << 20
	text := make([]byte, mostBytes)
	for stack := range strings.SplitSeq(string(text[:runtime.Stack(text, true)]), "\n\n") {
		if head := header.FindStringSubmatch(stack); head != nil {
			g := Goroutine{State: head[2], stack: stack}
			g.ID, _ = strconv.Atoi(head[1])
			g.Bubble, _ = strconv.Atoi(head[3])
			if creator := parent.FindStringSubmatch(stack); creator != nil {
				g.Parent, _ = strconv.Atoi(creator[1])
			}
			all = append(all, g)
		}
	}
	slices.SortFunc(all[1:], func(a, b Goroutine) int { return b.ID - a.ID })
	return all
}

// Calls reports whether its stack holds a function whose name has some text in it.
func (g Goroutine) Calls(function string) bool { return strings.Contains(g.stack, function) }

const nowhere = "an unknown place"

// Site names the innermost line of its stack that can be at fault.
func (g Goroutine) Site() string {
	for _, frame := range frames.FindAllStringSubmatch(g.stack, -1) {
		if function, line := frame[1], frame[2]; !bystanders.MatchString(function) {
			return path.Base(function) + " (" + path.Base(line) + ")"
		}
	}
	return nowhere
}

// Stuck says what holds up the goroutine that the caller last started. If that one waits for
// a synctest bubble, it is the goroutine there that keeps the bubble's time from passing.
func Stuck() string {
	all := All()
	at := slices.IndexFunc(all, func(g Goroutine) bool { return g.Parent == all[0].ID })
	if at < 0 {
		return "it is in " + nowhere
	}
	child := all[at]
	if child.Bubble == all[0].Bubble {
		return "it is in " + child.Site()
	}
	for _, g := range all {
		switch {
		case g.Bubble != child.Bubble || strings.Contains(g.State, "durable") || g.Site() == nowhere:
		case strings.HasPrefix(g.State, "run"):
			return "the code spins in " + g.Site()
		case strings.HasPrefix(g.State, "sync."):
			return "the code waits for a lock in " + g.Site() + ", and virtual time cannot pass until it has it"
		default:
			return fmt.Sprintf("the code blocks on real I/O, or on a channel from outside its run, in %s [%s]", g.Site(), g.State)
		}
	}
	return "the code spins on a short timer, or blocks on real I/O"
}
