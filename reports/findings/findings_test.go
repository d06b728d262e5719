package findings

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

func reproduced(file, detail string) *search.Replay {
	return &search.Replay{
		File: file, Status: search.Reproduced, Failure: &search.Failure{Scenario: "mission", Violates: search.NoPanic, Detail: detail},
		Violations: []verdict.Violation{{Invariant: search.NoPanic, Detail: detail}},
	}
}

func readJUnit(t *testing.T, report *Report) (read suites) {
	t.Helper()
	require.NoError(t, xml.Unmarshal(Printer{}.JUnit(report), &read))
	return read
}

func TestJUnitIsValidWhateverAMessageHolds(t *testing.T) {
	const awkward = "\x1b[31m \x00 ]]> <b> & \xff"
	read := readJUnit(t, New([]*search.Replay{reproduced(awkward, awkward)}))
	c := read.Suites[0].Cases[0]
	assert.Contains(t, c.Name, "]]> <b> &")
	assert.Contains(t, c.Failure.Message, "]]> <b> &")
	assert.Contains(t, c.Failure.Text, "]]> <b> &")
}

func TestJUnitPassesOnlyWhatHeld(t *testing.T) {
	checks := []search.Check{{Invariant: "a", Standing: search.Held}, {Invariant: "b", Standing: search.Skipped}}
	corpus := []*search.Replay{{File: "fixed", Status: search.Fixed}, {File: "stale", Status: search.Stale}, reproduced("back", "")}
	read := readJUnit(t, New(corpus, &search.Result{Runs: 5, Checks: checks}, &search.Result{Runs: 1, Checks: checks, Interrupted: true}))
	assert.Equal(t, totals{Tests: 7, Failures: 1, Errors: 3}, read.totals)
	assert.Equal(t, totals{Tests: 2}, read.Suites[1].totals)
	assert.Equal(t, 1, read.Suites[1].Skipped)
}

func text(p Printer, report *Report) string { return written(p.Print, report) }

func TestTheReplayCommandCanBePasted(t *testing.T) {
	printer := Printer{ReplayFlags: []string{"--exec", "mine=python3 c.py"}}
	assert.Contains(t, text(printer, New([]*search.Replay{reproduced("Bob's $HOME/a.yaml", "")})),
		`morphsim replay 'Bob'\''s $HOME/a.yaml' --exec 'mine=python3 c.py'`)
}

func TestNondeterminismShowsBothEvents(t *testing.T) {
	report := New(nil, &search.Result{
		Runs: 1, Violated: []verdict.Invariant{search.Deterministic},
		Nondeterminism: &search.Divergence{Run: 51, Event: 9, First: &trace.Event{Time: 77, Actor: "sim", Body: &trace.Calm{}}},
	})
	assert.Nil(t, report.FailureFile)
	assert.Regexp(t, `run 51 .* event 9 differs\n  first: .*77.*calm.*\n  second: \(the trace has ended\)`, text(Printer{}, report))
}
