package morphsim

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// Check searches a scenario for a fault schedule under which an invariant is
// violated. It shrinks the one that it finds, saves it, and fails the test with
// its timeline.
//
// Saved failures are made again first, so one that is committed is a regression
// test. One that no longer applies fails the test too, and is never passed over.
func Check(t testing.TB, scenario *Scenario, options Options) {
	t.Helper()
	if scenario == nil {
		t.Fatal("morphsim: Check needs a scenario")
	}
	catalogue := options.catalogue(t, scenario)
	searching := options.search(t, catalogue)
	dir := options.failures(t, scenario)
	corpus := replaySaved(t, dir, catalogue)

	searching.Notes = dir
	result, trouble := search.Run(t.Context(), searching)
	removeIfEmpty(dir, options.Dir)
	if result == nil {
		stopAt(t, trouble)
	}
	for _, failure := range result.Counterexamples() {
		if err := failure.Save(dir); err != nil {
			t.Errorf("morphsim: %v", err) // the report then quotes the file
		}
	}
	var text strings.Builder
	findings.Printer{ReplayCommand: goTest(t)}.Print(&text, findings.New(corpus, result))
	if trouble != nil {
		t.Fatalf("morphsim: %v\n%s", trouble, &text)
	} else if len(result.Violated) > 0 || result.Interrupted {
		t.Fatalf("\n%s", &text)
	}
	t.Logf("\n%s", &text)
}

// search returns the search of a catalogue's first scenario, with the controller and the policy looked up.
func (o *Options) search(t testing.TB, catalogue scenarios.Catalogue) search.Options {
	t.Helper()
	searching := search.Options{
		Scenario: catalogue.Scenarios[0], Controller: o.Controller, Policy: o.Policy,
		Runs: o.Runs, Seed: cmp.Or(o.Seed, search.DefaultSeed), Independent: o.Independent,
	}
	var err error
	if name := o.Controller.Name; name != "" && !o.Controller.HasCode() {
		if searching.Controller, err = catalogue.Controller(searching.Scenario, name); err != nil {
			t.Fatalf("morphsim: the controller %s has no New, and is not the scenario's: %v", name, err)
		}
	}
	if name := o.Policy.Name; name != "" && catalogue.Policies == nil {
		if searching.Policy, err = catalogue.Policy(searching.Scenario, name); err != nil {
			t.Fatalf("morphsim: the policy %s has no Decide, and is not the scenario's: %v", name, err)
		}
	}
	return searching
}

// failures returns the folder in which a test keeps them.
func (o *Options) failures(t testing.TB, scenario *Scenario) string {
	return cmp.Or(o.Dir, filepath.Join("testdata", "failures", url.QueryEscape(t.Name()), scenario.Name))
}

// replaySaved stops the test unless every failure in a folder is fixed.
func replaySaved(t testing.TB, dir string, catalogue scenarios.Catalogue) []*search.Replay {
	t.Helper()
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	corpus, err := search.ReplayCorpus(dir, search.Plugins(catalogue))
	stopAt(t, err)
	corpus = slices.DeleteFunc(corpus, func(replay *search.Replay) bool {
		spent := isSpentNote(replay)
		if spent {
			stopAt(t, os.Remove(replay.File))
		}
		return spent
	})
	var text strings.Builder
	for _, replay := range corpus {
		if replay.Status != search.Fixed {
			text.WriteString("\nThe saved failure " + replay.File + ", made again:\n")
			findings.PrintReplay(&text, replay)
		}
		if replay.Status == search.Stale || replay.Status == search.Unavailable {
			text.WriteString("Mend it or remove it.\n")
		}
	}
	if text.Len() > 0 {
		t.Fatalf("%s", &text)
	}
	return corpus
}

// isSpentNote reports whether a file only held a run that was in progress when the process ended, and has
// nothing to show. A run with a promise broken is meant to violate something, so there only a panic counts.
func isSpentNote(replay *search.Replay) bool {
	panicked := slices.ContainsFunc(replay.Violations, func(v verdict.Violation) bool { return v.Invariant == search.NoPanic })
	expected := replay.Status == search.Reproduced && replay.Failure.Break != "" && !panicked
	return (replay.Status == search.Fixed || expected) && replay.Failure.DrawnFrom.Set
}

// removeIfEmpty removes the folders that only notes were kept in, short of the user's own.
func removeIfEmpty(dir, own string) {
	for dir != own && dir != "." && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
