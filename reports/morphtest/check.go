package morphtest

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/verify/search"
)

// Check searches a scenario for a fault schedule under which an invariant is
// violated. It shrinks the one that it finds, saves it, and fails the test with
// its timeline.
//
// Saved failures are made again first, so one that is committed is a regression
// test. One that no longer applies fails the test too, and is never passed over.
func Check(t testing.TB, scenario string, options Options) {
	t.Helper()
	plugins, err := options.plugins()
	stopAt(t, err)
	found, err := scenarios.Find(scenario)
	stopAt(t, err)
	dir := cmp.Or(options.Dir, filepath.Join("testdata", "failures", url.QueryEscape(t.Name()), scenario))
	corpus := replaySaved(t, dir, plugins)

	result, trouble := search.Run(t.Context(), search.Options{
		Scenario: found, Controller: options.Controller, Policy: options.Policy,
		Runs: options.Runs, Seed: cmp.Or(options.Seed, search.DefaultSeed),
	})
	if result == nil {
		stopAt(t, trouble)
	}
	if failure := result.Counterexample(); failure != nil {
		if err := failure.Save(dir); err != nil {
			t.Errorf("morphtest: %v", err) // the report then quotes the file
		}
	}
	var text strings.Builder
	findings.Printer{ReplayCommand: []string{"go", "test", "-run", onlyThis(t)}}.Print(&text, findings.New(corpus, result))
	if trouble != nil {
		t.Fatalf("morphtest: %v\n%s", trouble, &text)
	} else if len(result.Violated) > 0 || result.Interrupted {
		t.Fatalf("\n%s", &text)
	}
	t.Logf("\n%s", &text)
}

// replaySaved stops the test unless every failure in a folder is fixed.
func replaySaved(t testing.TB, dir string, plugins search.Plugins) []*search.Replay {
	t.Helper()
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	corpus, err := search.ReplayCorpus(dir, plugins)
	stopAt(t, err)
	var text strings.Builder
	for _, replay := range corpus {
		if replay.Status != search.Fixed {
			text.WriteString("\nThe saved failure " + replay.File + ", made again:\n")
			findings.PrintReplay(&text, replay)
		}
		if replay.Status == search.Stale {
			text.WriteString("Mend it or remove it.\n")
		}
	}
	if text.Len() > 0 {
		t.Fatalf("%s", &text)
	}
	return corpus
}

// onlyThis returns the pattern for go test -run that selects one test or subtest.
func onlyThis(t testing.TB) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
}
