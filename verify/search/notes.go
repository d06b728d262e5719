package search

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// A note is a failure file that holds the run that one job is making. A panic in a goroutine
// that ordinary code started ends the process, and the note is then what is left of that run.
// The nil one writes nothing.
type note struct {
	file     *os.File
	scenario *world.Scenario
	// drawnHead is all that runs with a drawn fixture have in common, and fixedHead those with a fixed one. text is what the file holds.
	drawnHead, fixedHead, text []byte
}

// openNote returns nil where no note is wanted or none can be written, which is no reason not to search.
func (o *Options) openNote(job int) *note {
	if o.Notes == "" || !inexact(o.Controller) || os.MkdirAll(o.Notes, 0o777) != nil {
		return nil
	}
	file, err := os.Create(filepath.Join(o.Notes, fmt.Sprintf("%s-ended-the-process-%d.yaml", o.Scenario.Name, job+1)))
	if err != nil {
		return nil
	}
	return &note{file: file, scenario: o.Scenario}
}

// write takes one system call, since it comes before every run.
func (n *note) write(setup *world.Setup) {
	seed, drawn := setup.Choices.(sim.Seed)
	if n == nil || !drawn {
		return
	}
	head := &n.fixedHead
	if setup.Searching {
		head = &n.drawnHead
	}
	if *head == nil {
		f := failureOf(n.scenario, *setup, nil)
		f.Violates, f.Detail, f.Faults = NoPanic, "the process ended while this run was being made, by this job or another", nil
		*head = bytes.Replace(f.Marshal(), []byte("\nfaults: []\n"), []byte("\n"), 1)
	}
	text := fmt.Appendf(append(n.text[:0], *head...), "drawn_from: %d\nfaults:\n", seed)
	for _, rule := range setup.Rules {
		text = fmt.Appendf(text, "  - %s\n", rule)
	}
	for len(text) < len(n.text) {
		text = append(text, '\n')
	}
	n.text = text
	_, _ = n.file.WriteAt(text, 0) // as in openNote
}

func (n *note) remove() {
	if n != nil {
		_ = errors.Join(n.file.Close(), os.Remove(n.file.Name())) // one that stays replays as fixed
	}
}
