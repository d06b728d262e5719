package morphsim

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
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
func Check(t testing.TB, scenario *Scenario, options Options) {
	t.Helper()
	if scenario == nil {
		t.Fatal("morphsim: Check needs a scenario")
	}
	catalogue := options.catalogue(t, scenario)
	searching := search.Options{
		Scenario: catalogue.Scenarios[0], Controller: options.Controller, Policy: options.Policy,
		Runs: options.Runs, Seed: cmp.Or(options.Seed, search.DefaultSeed),
	}
	var err error
	if name := options.Controller.Name; name != "" && !options.Controller.HasCode() {
		if searching.Controller, err = catalogue.Controller(searching.Scenario, name); err != nil {
			t.Fatalf("morphsim: the controller %s has no New, and is not the scenario's: %v", name, err)
		}
	}
	if name := options.Policy.Name; name != "" && catalogue.Policies == nil {
		if searching.Policy, err = catalogue.Policy(searching.Scenario, name); err != nil {
			t.Fatalf("morphsim: the policy %s has no Decide, and is not the scenario's: %v", name, err)
		}
	}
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
	var text strings.Builder
	for _, replay := range corpus {
		if replay.Status == search.Fixed && replay.Failure.DrawnFrom.Set {
			stopAt(t, os.Remove(replay.File)) // another job's run ended the process, or it was interrupted
		}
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

// removeIfEmpty removes the folders that only notes were kept in, short of the user's own.
func removeIfEmpty(dir, own string) {
	for dir != own && dir != "." && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
