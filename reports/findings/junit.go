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
// invariant, and a suite for the corpus with a case for each file.
func (p Printer) JUnit(r *Report) []byte {
	all := suites{Name: "morphsim check"}
	if r.Corpus != nil {
		all.add(p.corpusSuite(r.Corpus))
	}
	for _, result := range r.Searches {
		all.add(p.searchSuite(result))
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
		case search.Stale:
			c.Error = &remark{Message: "the failure no longer applies", Text: strings.Join(replay.Causes, "\n")}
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
			if check.Invariant == r.Violated[0] {
				c.Failure.Text = written(p.printFinding, r)
			}
		case r.Interrupted:
			c.Error = &remark{Message: "interrupted after " + count(r.Runs, "run")}
		case check.Standing == search.Skipped:
			c.Skipped = &remark{Message: "it applied to no run"}
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func written[T any](write func(io.Writer, T), value T) string {
	var text strings.Builder
	write(&text, value)
	return text.String()
}
