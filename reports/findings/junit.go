package findings

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/morphsim/morphsim/verify/search"
)

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	totals
	Suites []suite `xml:"testsuite"`
}

type totals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	totals
	Skipped int        `xml:"skipped,attr"`
	Time    string     `xml:"time,attr,omitempty"`
	Cases   []testCase `xml:"testcase"`
	Output  string     `xml:"system-out,omitempty"`
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Failure *remark `xml:"failure"`
	Error   *remark `xml:"error"`
	Skipped *remark `xml:"skipped"`
}

type remark struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a report as JUnit XML: a suite for each search with a case for each
// invariant, a suite for the corpus with a case for each file, and an error if there is no verdict.
func (p Printer) JUnit(r *Report) []byte {
	all := suites{Name: "morphsim check"}
	if r.Corpus != nil {
		all.add(p.corpusSuite(r.Corpus))
	}
	for _, result := range r.Searches {
		all.add(p.searchSuite(result))
	}
	if r.NoVerdict != "" {
		all.add(p.noVerdictSuite(r))
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		panic(fmt.Sprintf("findings: a report has no XML form: %v", err))
	}
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}

func (all *suites) add(s suite) {
	for _, c := range s.Cases {
		switch s.Tests++; {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	all.totals = totals{Tests: all.Tests + s.Tests, Failures: all.Failures + s.Failures, Errors: all.Errors + s.Errors}
	all.Suites = append(all.Suites, s)
}

func (p Printer) corpusSuite(corpus []*search.Replay) suite {
	s := suite{Name: "corpus"}
	for _, replay := range corpus {
		c := testCase{Name: replay.File, Class: s.Name}
		switch replay.Status {
		case search.Reproduced:
			c.Failure = &remark{Message: headline(replay), Text: written(p.printSaved, replay)}
		case search.Stale, search.Unavailable:
			c.Error = &remark{Message: "the failure " + unmadeBecause[replay.Status], Text: strings.Join(replay.Causes, "\n")}
		case search.Unfinished:
			c.Error = &remark{Message: headline(replay), Text: written(p.printSaved, replay)}
		case search.Fixed:
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func (p Printer) searchSuite(r *search.Result) suite {
	s := suite{Name: subject(r), Time: fmt.Sprintf("%.3f", r.Elapsed.Seconds()), Output: written(printSearch, r)}
	for _, check := range r.Checks {
		c := testCase{Name: string(check.Invariant), Class: r.Scenario + "." + r.Controller}
		switch {
		case check.Standing == search.Violated:
			c.Failure = &remark{Message: fmt.Sprintf("violated in %s, first in run %d of seed %d", count(check.Violating, "run"), check.FirstRun, r.Seed)}
			c.Failure.Text = written(func(w io.Writer, r *search.Result) { p.printFinding(w, r, check.Invariant) }, r)
		case check.Standing == search.Waived:
			c.Skipped = &remark{Message: "it is waived"}
		case r.NoVerdict != "":
			c.Skipped = &remark{Message: "the search had no verdict after " + count(r.Runs, "run")}
		case r.Interrupted:
			c.Error = &remark{Message: "interrupted after " + count(r.Runs, "run")}
		case check.Standing == search.Skipped:
			c.Skipped = &remark{Message: "it applied to no run"}
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

// noVerdictSuite has one case, which says what kept a check from its end.
func (p Printer) noVerdictSuite(r *Report) suite {
	message, _, _ := strings.Cut(r.NoVerdict, "\n")
	cause := &remark{Message: message, Text: r.NoVerdict}
	for _, result := range r.Searches {
		if len(result.Violated) == 0 && result.Shrunk != nil {
			cause.Text += "\n\n" + written(p.printShrunk, result.Shrunk)
		}
	}
	return suite{Name: "morphsim", Cases: []testCase{{Name: string(search.Finishes), Class: "morphsim", Error: cause}}}
}

func written[T any](write func(io.Writer, T), value T) string {
	var text strings.Builder
	write(&text, value)
	return text.String()
}
