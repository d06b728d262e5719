package morphsim_test

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

const tillWorld = `
name: till
owners:
  payments: {effects: {charge: {}}, deduplication: 1h, lookup: exact, latency: 20ms..40ms}
plan: [payments.charge]
longest: {delay: 5s, outage: 30s}
faults: [drop, crash]
`

func tillScenario(t *testing.T) *morphsim.Scenario {
	scenario, err := saga.Parse("till.yaml", []byte(tillWorld))
	require.NoError(t, err)
	return scenario
}

// A till repeats a charge until it is answered, or gives up after one try if it is hasty.
type till struct {
	timeout         time.Duration
	hasty, freshKey bool
	// afterSilence, if set, is started on a goroutine of its own.
	afterSilence func()
}

func (c till) charge(ctx context.Context, url string, client *http.Client) error {
	key := url
	if client.Timeout = c.timeout; c.freshKey {
		key = rand.Text()
	}
	for {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url+"/payments/charge", nil)
		request.Header.Set("Idempotency-Key", key)
		response, err := client.Do(request)
		switch {
		case err == nil && response.StatusCode == http.StatusOK:
			return response.Body.Close()
		case c.hasty || ctx.Err() != nil:
			time.Sleep(time.Minute) // so that no request lands after the ending
			return errors.New("no sale")
		case c.afterSilence != nil:
			go c.afterSilence()
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (c till) options(t *testing.T) morphsim.Options {
	return morphsim.Options{Controller: morphsim.Func(t, "till", c.charge), Runs: 100}
}

func TestCodeThatAlwaysGivesUpFailsCheckAndAssumptions(t *testing.T) {
	scenario, options := tillScenario(t), till{timeout: time.Millisecond, hasty: true}.options(t)
	for _, test := range []func(testing.TB){
		func(t testing.TB) { morphsim.Check(t, scenario, options) },
		func(t testing.TB) { morphsim.Assumptions(t, scenario, options) },
	} {
		r := record(test)
		assert.True(t, r.failed)
		assert.Contains(t, r.log.String(), "no run has a saga that ends done")
	}
}

func TestAssumptionsOfAFunction(t *testing.T) {
	options := till{timeout: time.Second}.options(t)
	options.Dir = t.TempDir()
	needed := map[string]verdict.Invariant{}
	for _, promise := range morphsim.Assumptions(t, tillScenario(t), options).Promises {
		needed[promise.Key()] = promise.Invariant
	}
	assert.Equal(t, verdict.StableEffect, needed["payments.deduplication"])
	require.Contains(t, needed, "payments.lookup")
	assert.Empty(t, needed["payments.lookup"])
	left, err := os.ReadDir(options.Dir)
	require.NoError(t, err)
	assert.Empty(t, left, "nothing is saved that would fail the next go test")

	scenario, forgetful := tillScenario(t), till{timeout: time.Second, freshKey: true}.options(t)
	forgetful.Dir = options.Dir
	for _, says := range []string{"It fails with every promise kept", "The saved failure"} {
		r := record(func(t testing.TB) { morphsim.Assumptions(t, scenario, forgetful) })
		assert.True(t, r.failed)
		assert.Contains(t, r.log.String(), says)
	}
}

// The second note is of a run with a promise broken, which violates stable-effect as it should.
func TestTheNextTestAfterAPanicInAGoroutine(t *testing.T) {
	if dir := os.Getenv("MORPHSIM_TEST_CHILD"); dir != "" {
		options := till{timeout: time.Second, afterSilence: func() { panic("silence") }}.options(t)
		options.Dir = dir
		morphsim.Assumptions(t, tillScenario(t), options)
		return
	}
	dir := t.TempDir()
	var notes []string
	for _, from := range []string{"the search", "its note"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.cpu=1")
		child.Env = append(os.Environ(), "MORPHSIM_TEST_CHILD="+dir)
		printed, err := child.CombinedOutput()
		require.Error(t, err, from)
		assert.Contains(t, string(printed), "panic: silence", from)
		notes, _ = filepath.Glob(filepath.Join(dir, "till-ended-the-process-*.yaml"))
		require.Len(t, notes, 1, from)
	}
	note, err := os.ReadFile(notes[0])
	require.NoError(t, err)
	broken := filepath.Join(dir, "till-ended-the-process-2.yaml")
	require.NoError(t, os.WriteFile(broken, append(note, "break: payments.deduplication=never\n"...), 0o666))

	mended := till{timeout: time.Second}.options(t)
	mended.Dir = dir
	morphsim.Check(t, tillScenario(t), mended)
	assert.NoFileExists(t, notes[0])
	assert.NoFileExists(t, broken)
}

func TestAStudyComparesTwoRetryPolicies(t *testing.T) {
	const study = `
scenario: till
seeds: 1..30
controllers: [eager, patient]
faults:
  - {name: flaky, rules: [{do: drop, what: reply, probability: 0.3}]}
claims:
  - {name: safe, sum: violations, equals: 0}
  - {name: shorter-tail, p95: time_to_end, where: {controller: patient}, minus: {controller: eager}, at_least: 4000}
`
	scenario := tillScenario(t)
	policies := []morphsim.Controller{
		morphsim.Func(t, "eager", till{timeout: 200 * time.Millisecond, freshKey: true}.charge),
		morphsim.Func(t, "patient", till{timeout: 5 * time.Second, freshKey: true}.charge),
	}
	made := func(text string) string {
		file := filepath.Join(t.TempDir(), "retries.yaml")
		require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
		b := morphsim.Study(t, scenario, file, morphsim.Options{Controller: policies[0], Others: policies[1:]})
		assert.Equal(t, []string{"eager", "patient"}, b.Provenance.Inexact)
		assert.Contains(t, b.Provenance.Remarks(), "eager is ordinary code, whose runs may not be made again exactly. They are verified from their stored traces.")
		return b.Dir
	}
	// A bundle is verified by the test that has the functions, and by a command line that lacks them.
	verified := func(dir string, check func(runner.Verification)) {
		for _, catalogue := range []scenarios.Catalogue{{Controllers: policies}, {}} {
			v, err := runner.Verify(t.Context(), dir, runner.Options{Catalogue: catalogue})
			require.NoError(t, err)
			check(v)
		}
	}
	dir := made(study)
	verified(dir, func(v runner.Verification) {
		assert.Equal(t, 60, v.Judged)
		assert.Zero(t, v.Remade+v.Failures.Count+v.Unchecked.Count, v)
	})
	forgeFirstRow(t, dir)
	verified(dir, func(v runner.Verification) {
		assert.Contains(t, strings.Join(v.Failures.First, "\n"), "judged again from its stored trace, sagas is 1, and its row says 2")
	})
	verified(made(study+"traces: none\n"), func(v runner.Verification) {
		assert.Equal(t, 60, v.Unchecked.Count)
		assert.Zero(t, v.Failures.Count, v.Failures)
	})

	scenario = scenario.Waiving(verdict.StableEffect)
	v, err := runner.Verify(t.Context(), made(study), runner.Options{})
	require.NoError(t, err)
	assert.Equal(t, 60, v.Unchecked.Count, "a world that the test has changed is judged only there")
}

// forgeFirstRow changes a metric in a bundle of one block, and every checksum that would give it away.
func forgeFirstRow(t *testing.T, dir string) {
	read := func(pattern string) string {
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		require.Len(t, files, 1, pattern)
		text, err := os.ReadFile(files[0])
		require.NoError(t, err)
		return string(text)
	}
	sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	replace := func(file, old, forged string) {
		before := read(file)
		after := strings.Replace(before, old, forged, 1)
		require.NotEqual(t, before, after, file)
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(after), 0o666))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(strings.ReplaceAll(read("manifest.json"), sum(before), sum(after))), 0o666))
	}
	var record struct {
		Fired  bundle.Fired
		SHA256 string
	}
	require.NoError(t, json.Unmarshal([]byte(read("blocks.jsonl")), &record))
	replace("runs.csv", "flaky,1,1,", "flaky,1,2,")
	_, rows, _ := strings.Cut(read("runs.csv"), "\n")
	replace("blocks.jsonl", record.SHA256, sum(fmt.Sprintln(0, len(rows), record.Fired)+rows+read("traces/*")))
}
