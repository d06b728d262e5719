package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// liveLimit ends a test that hangs. No test that passes waits for it.
const liveLimit = 5 * time.Minute

const (
	liveOwners = `name: shop
noun: order
owners:
  stock: {effects: {hold: {undo: release}}, deduplication: forever, sealing: true}
  payments: {effects: {charge: {undo: refund}}, deduplication: forever, sealing: true}
longest: {delay: 200ms, outage: 200ms}
`
	liveWorld = liveOwners + "plan: [stock.hold, payments.charge]\n"
)

var liveWorlds = map[string]string{
	"world.yaml":     liveWorld + "patience: 2m\n",
	"calm.yaml":      liveWorld + "patience: 2m\nfaults: none\n",
	"crash.yaml":     liveWorld + "patience: 2m\nfaults: [crash]\n",
	"impatient.yaml": liveWorld + "patience: 4s\nfaults: none\n",
	"slow.yaml":      strings.Replace(strings.ReplaceAll(liveWorld, "200ms", "5s"), "sealing: true", "sealing: true, latency: 1s", 1) + "faults: none\n",
	"plans.yaml": liveOwners + "patience: 2m\nfaults: none\nplans: {first: [stock.hold, payments.charge], second: [stock.hold, payments.charge]}\n" +
		"workload: [{plan: first, sagas: 1}, {plan: second, sagas: 1}]\n",
}

// A liveFolder is where one test runs morphsim and its workers.
type liveFolder struct {
	*testing.T
	dir string
}

// together runs tests at once, however few the cores, since they spend their time waiting.
func together(t *testing.T, tests map[string]func(liveFolder)) {
	t.Parallel()
	var all sync.WaitGroup
	for name, test := range tests {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				f := liveFolder{t, t.TempDir()}
				for name, text := range liveWorlds {
					f.write(name, text)
				}
				test(f)
				f.awaitNoWorker()
			})
		})
	}
	all.Wait()
}

func (f liveFolder) write(name, text string) {
	require.NoError(f, os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

// read returns the first file that fits a pattern, or nothing.
func (f liveFolder) read(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(f.dir, pattern))
	if len(paths) == 0 {
		return ""
	}
	text, err := os.ReadFile(paths[0])
	require.NoError(f, err)
	return string(text)
}

func (f liveFolder) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(f.Context(), liveLimit)
	f.Cleanup(cancel)
	command := exec.CommandContext(ctx, "sh", "-c", "exec morphsim "+line)
	command.Dir = f.dir
	return command
}

// exits runs morphsim, requires its exit code and some patterns in all that it prints, and returns its standard output.
func (f liveFolder) exits(code exitCode, line string, patterns ...string) string {
	f.Helper()
	var stdout, stderr bytes.Buffer
	command := f.command(line)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	printed := stdout.String() + stderr.String()
	require.Equal(f, int(code), command.ProcessState.ExitCode(), "%s\n%s", line, printed)
	for _, pattern := range patterns {
		assert.Regexp(f, pattern, printed, line)
	}
	return stdout.String()
}

func (f liveFolder) await(what string, holds func() bool) {
	require.Eventually(f, holds, liveLimit, 20*time.Millisecond, what)
}

// awaitNoWorker takes a zombie for gone, since a container may have no process that reaps orphans.
func (f liveFolder) awaitNoWorker() {
	for _, pid := range strings.Fields(f.read("pids")) {
		f.await("the end of process "+pid, func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return !bytes.Contains(stat, []byte("(worker) ")) || bytes.Contains(stat, []byte("(worker) Z"))
		})
	}
}

// live is a test of one search, which tries a failure again only once.
func live(code exitCode, world, command, flags string, patterns ...string) func(liveFolder) {
	return func(f liveFolder) {
		f.exits(code, fmt.Sprintf("live %s.yaml --run '%s' --sagas 12 --startup 2m --shrink-time 1ms --out out %s", world, command, flags), patterns...)
	}
}

func TestLiveGivesNoWrongProgramAPass(t *testing.T) {
	const late = `called POST /\S+ for saga 1 after its batch was judged.*raise --linger`
	together(t, map[string]func(liveFolder){
		"never connects":        live(exitNoVerdict, "calm", "worker never-connects", "--startup 1s", `has not called GET \$MORPHSIM_URL/next in 1s`),
		"does not exist":        live(exitNoVerdict, "calm", "no-such-worker", "", `exited \(exit status 127\)`, `no-such-worker.*not found`),
		"exits at once":         live(exitNoVerdict, "calm", "echo broken >&2; exit 7", "", `exited \(exit status 7\)\. Its last output:\n +broken`),
		"exits with 0":          live(exitNoVerdict, "calm", "true", "", `exited \(exit status 0\), and printed nothing`),
		"exits later":           live(exitNoVerdict, "calm", "worker exits-later", "", `exited \(exit status 0\)`, `worker starts`),
		"prints without end":    live(exitNoVerdict, "calm", "yes | head -n 1000000; echo last; exit 1", "", `(?s)^.{0,999}(\n +y){1000}(\n +y){1000}(\n +y){0,50}\n +last`),
		"ceases to ask":         live(exitNoVerdict, "calm", "worker asks-once", "--startup 5s", `has (ceased to call|not called|ended no saga)`),
		"ends nothing in time":  live(exitNoVerdict, "calm", "worker ends-nothing", "--startup 2s", `has (ended no saga|not called .*) in 2s`),
		"ends nothing":          live(exitNoVerdict, "impatient", "worker ends-nothing", "", `has ended no saga within the world's patience`, `worker starts`),
		"hangs up":              live(exitNoVerdict, "impatient", "worker hangs-up", "", `has ended no saga`),
		"floods with calls":     live(exitNoVerdict, "calm", "worker floods", "", `more than the limit of 20000 calls for saga 1`),
		"sends a huge body":     live(exitNoVerdict, "calm", "worker huge-body", "", `larger than the limit of 1 MiB`),
		"fills the journal":     live(exitNoVerdict, "calm", "worker fills-journal", "", `more than the limit of 256 MiB`),
		"hoards connections":    live(exitNoVerdict, "calm", "worker hoards-connections", "", `more than the limit of 4096 connections`),
		"makes an unknown call": live(exitNoVerdict, "calm", "worker unknown-call", "", `/stock/sell.*valid calls: POST /stock/hold`),
		"late effect":           live(exitNoVerdict, "calm", "worker late-effect", "", late),
		"late undo":             live(exitNoVerdict, "calm", "worker late-undo", "", late),
		"late ending":           live(exitNoVerdict, "calm", "worker late-ending", "", late),
		"done with no effects":  live(exitFinding, "calm", "worker done-at-once", "", `true-ending is violated: order 1 ends done, and stock.hold is not in force`),
		"always undone":         live(exitFinding, "world", "worker always-undone", "", `valid-completes is violated`),
		"always undone, waived": live(exitNoVerdict, "calm", "worker always-undone", "--waive valid-completes", `ended no saga as done`),
		"undone but once":       live(exitFinding, "world", "worker undone-but-once", "", `valid-completes is violated`),
		"undoes one plan":       live(exitFinding, "plans", "worker undoes-one-plan", "", `valid-completes is violated`, `starts order 1: second`),
		"drops some":            live(exitFinding, "impatient", "worker drops-some", "--sagas 4", `eventually-closed is violated: order \d never ends`),
		"acts after its ending": live(exitFinding, "calm", "worker acts-after-ending", "--linger 3s", `stable-effect is violated`, `replay \S+ --run .* --linger 3s`),
		"changes its ending":    live(exitFinding, "calm", "worker changes-ending", "--linger 3s", `ends undone, and had ended done`),
	})
}

func TestLiveGivesNoAwkwardProgramAFalseAlarm(t *testing.T) {
	together(t, map[string]func(liveFolder){
		"plain":              live(exitHolds, "world", "worker", "--sagas 100", `1\d\d sagas in .* [1-9]\d* undone, 0 in doubt; [1-9]\d* faults`),
		"sequential":         live(exitHolds, "world", "worker sequential", "--sagas 30"),
		"slow":               live(exitHolds, "world", "worker slow", ""),
		"many loops":         live(exitHolds, "world", "worker many-loops", "--sagas 60"),
		"repeats its ending": live(exitHolds, "calm", "worker repeats-ending", ""),
		"ignores 410":        live(exitHolds, "calm", "worker ignores-410", ""),
		"one at once":        live(exitHolds, "calm", "worker", "--at-once 1 --sagas 4", `in 4 runs`),
		"for a time":         live(exitHolds, "calm", "worker", "--time 1ms --at-once 1", `in 2 runs`),
		"times out unseen":   live(exitHolds, "calm", "worker undone-once", "", ` 1 undone`),
		"times out": func(f liveFolder) {
			live(exitHolds, "slow", "worker times-out-once", "--sagas 2", ` 1 undone`)(f)
			assert.Contains(f, f.read("out/*.jsonl"), `"kind":"saga_timeout"`)
		},
	})
}

func TestLiveLeavesNothingRunning(t *testing.T) {
	signalled := func(signal syscall.Signal, code int) func(liveFolder) {
		return func(f liveFolder) {
			command := f.command("live calm.yaml --run 'worker forks ignores-410' --time 1h --at-once 1")
			require.NoError(f, command.Start())
			f.await("a saga", func() bool { return strings.Contains(f.read("offers"), `"saga":"2"`) })
			require.NoError(f, command.Process.Signal(signal))
			require.Error(f, command.Wait())
			assert.Equal(f, code, command.ProcessState.ExitCode())
			assert.GreaterOrEqual(f, len(strings.Fields(f.read("pids"))), 2)
		}
	}
	together(t, map[string]func(liveFolder){
		"SIGINT":  signalled(syscall.SIGINT, int(exitNoVerdict)),
		"SIGTERM": signalled(syscall.SIGTERM, int(exitNoVerdict)),
		"SIGKILL": signalled(syscall.SIGKILL, -1),
		"its end": func(f liveFolder) {
			bystander := exec.CommandContext(f.Context(), "sleep", "600")
			require.NoError(f, bystander.Start())
			for seed := 1; !strings.Contains(f.read("out/*.jsonl"), `"kind":"restart"`); seed++ {
				require.Less(f, seed, 20, "no crash strikes")
				require.NoError(f, os.RemoveAll(filepath.Join(f.dir, "out")))
				live(exitHolds, "crash", "worker forks ignores-410", fmt.Sprint("--sagas 40 --seed ", seed))(f)
			}
			require.NoError(f, bystander.Process.Signal(syscall.SIGTERM))
			assert.EqualError(f, bystander.Wait(), "signal: terminated")
		},
		"the program's exit": live(exitNoVerdict, "calm", "worker forks exits-later", "", `exited`),
	})
}

// savedFailure is a failure as live saves it.
func savedFailure(faults string) string {
	return "format: 1\nviolates: stable-effect\nscenario: shop\ncontroller: live\nseed: 0\nfaults: [" + faults + "]\nworld:\n  " +
		strings.ReplaceAll(liveWorlds["world.yaml"], "\n", "\n  ")
}

const crashAtHold = "{do: crash, what: reply, op: hold, from: stock, to: order-1, nth: 1}"

func TestLiveOffersSagas(t *testing.T) {
	offers := func(f liveFolder) (all []offer) {
		for line := range strings.Lines(f.read("offers")) {
			all = append(all, offer{})
			require.NoError(f, json.Unmarshal([]byte(line), &all[len(all)-1]))
		}
		return all
	}
	together(t, map[string]func(liveFolder){
		"on loopback, with the plans in turn": func(f liveFolder) {
			live(exitHolds, "plans", "worker", "--sagas 3")(f)
			assert.Regexp(f, `^{"saga":"1","url":"http://127\.0\.0\.1:\d+/\S+","plan":"first","cancel":false}\n{"saga":"2",.*"second".*\n{"saga":"3",.*"first".*\n$`, f.read("offers"))
		},
		"with 204 for nothing yet, and 410 at the end": func(f liveFolder) {
			command := f.command("live calm.yaml --run 'worker' --linger 1h")
			require.NoError(f, command.Start())
			f.await("a 204", func() bool { return strings.HasPrefix(f.read("polls"), "204\n") })
			require.NoError(f, command.Process.Kill())
			require.Error(f, command.Wait())
			for try := 1; !strings.HasSuffix(f.read("polls"), "410\n"); try++ { // a worker that is slow to ask is killed first
				require.Less(f, try, 20, "no 410 comes")
				live(exitHolds, "calm", "worker", "--sagas 2")(f)
			}
		},
		"again after a crash, with the cancel": func(f liveFolder) {
			f.write("failure.yaml", savedFailure(crashAtHold+", {do: cancel, what: request, op: hold, from: order-1, to: stock, nth: 1}"))
			f.exits(exitHolds, "replay failure.yaml --run worker")
			first := slices.DeleteFunc(offers(f), func(o offer) bool { return o.Saga != "1" })
			require.GreaterOrEqual(f, len(first), 2)
			assert.False(f, first[0].Cancel)
			assert.Equal(f, offer{"1", first[0].URL, "shop", true}, first[len(first)-1])
		},
		"again only once the dead process's requests are recorded": func(f liveFolder) {
			f.write("failure.yaml", savedFailure("{do: crash, what: request, op: hold, from: order-1, to: stock, nth: 1}"))
			command := f.command("replay failure.yaml --run 'worker sends-ahead'")
			require.NoError(f, command.Start())
			f.await("a second life", func() bool { return strings.Count(f.read("sent"), "\n") >= 2 })
			require.NoError(f, command.Process.Kill())
			require.Error(f, command.Wait())
			assert.Equal(f, []string{"0", "30"}, strings.Fields(f.read("sent"))[:2])
		},
	})
}

func TestLiveReportsAndReplays(t *testing.T) {
	together(t, map[string]func(liveFolder){
		"a failure": func(f liveFolder) {
			var report struct {
				Violated    []string
				FailureFile string `json:"failure_file"`
				Searches    []struct {
					Sagas     struct{ Begun int }
					TraceFile string `json:"trace_file"`
				}
			}
			printed := f.exits(exitFinding, "live crash.yaml --run 'worker fresh-keys' --shrink-time 2s --out out --json --junit junit.xml")
			require.NoError(f, json.Unmarshal([]byte(printed), &report))
			require.Equal(f, []string{"stable-effect"}, report.Violated)
			assert.Positive(f, report.Searches[0].Sagas.Begun)
			assert.Regexp(f, `name="stable-effect".*\s*<failure .*in force twice.*came back in \d+ of \d+ tries`, f.read("junit.xml"))
			assert.Contains(f, f.read(report.FailureFile), "do: crash")
			assert.Contains(f, f.read(report.FailureFile), "live_longest: 2000")
			f.exits(exitFinding, "replay "+report.Searches[0].TraceFile, `in force twice`, `Violated: stable-effect`)
			f.exits(exitNoVerdict, "replay "+report.FailureFile, `--run`)

			traces := f.read(report.Searches[0].TraceFile)
			firstBatch := regexp.MustCompile(`(?s)^.*?"kind":"end".*?\n`).FindString(traces)
			f.write("cut.jsonl", firstBatch)
			f.exits(exitNoVerdict, "replay cut.jsonl", `cut short`)
			f.write("doctored.jsonl", firstBatch+traces[strings.LastIndex(traces, liveFootingStart):])
			f.exits(exitBadInput, "replay doctored.jsonl", `has been changed`)
		},
		"a pass": func(f liveFolder) {
			live(exitHolds, "calm", "worker", "--junit junit.xml --at-once 1 --sagas 3")(f)
			assert.Contains(f, f.read("junit.xml"), `failures="0" errors="0"`)
			f.exits(exitHolds, "replay out/*.jsonl --json", `"batches": ?3`)
			traces := f.read("out/*.jsonl")
			for name, c := range map[string]struct {
				text string
				code exitCode
				says string
			}{
				"crlf":     {strings.ReplaceAll(traces, "\n", "\r\n"), exitHolds, `again: 3`},
				"cut":      {traces[:len(traces)/2], exitNoVerdict, `cut short`},
				"doctored": {strings.Replace(traces, `"ending":"done"`, `"ending":"undone"`, 1), exitBadInput, `has been changed`},
				"twice":    {traces + traces, exitBadInput, `has been changed`},
				"garbled":  {strings.Replace(traces, "\n", "\nhello\n", 1), exitBadInput, `garbled.jsonl:2: this is no event`},
				"empty":    {"", exitBadInput, `not a file of traces`},
			} {
				f.write(name+".jsonl", c.text)
				f.exits(c.code, "replay "+name+".jsonl", c.says)
			}
		},
		"no verdict": func(f liveFolder) {
			live(exitNoVerdict, "calm", "worker late-effect", "--junit junit.xml --json", `"no_verdict"`)(f)
			assert.Contains(f, f.read("junit.xml"), `<error `)
			f.exits(exitNoVerdict, "replay out/*.jsonl", `the search had no verdict`)
		},
		"a saved failure": func(f liveFolder) {
			f.write("failure.yaml", savedFailure(crashAtHold))
			f.exits(exitFinding, "replay failure.yaml --run 'worker fresh-keys'", `in force twice`, `came back in [1-9]\d* of \d+ tries`)
			f.exits(exitNoVerdict, "replay failure.yaml --run true", `exited`)
		},
		"a saved failure that is not met": func(f liveFolder) {
			f.write("failure.yaml", savedFailure(crashAtHold))
			f.exits(exitNoVerdict, "replay failure.yaml --run 'worker always-undone'", `never fired`)
		},
		"a corpus that fails": func(f liveFolder) {
			require.NoError(f, os.Mkdir(filepath.Join(f.dir, "corpus"), 0o700))
			f.write("corpus/failure.yaml", savedFailure(crashAtHold))
			live(exitFinding, "calm", "worker fresh-keys", "--corpus corpus", `corpus/failure.yaml`)(f)
		},
		"a corpus that is fixed": func(f liveFolder) {
			require.NoError(f, os.Mkdir(filepath.Join(f.dir, "corpus"), 0o700))
			f.write("corpus/failure.yaml", savedFailure(crashAtHold))
			live(exitHolds, "calm", "worker", "--corpus corpus --sagas 3", `fixed`, ` 3 sagas in`)(f)
		},
		"bad usage": func(f liveFolder) {
			for flags, says := range map[string]string{
				"--run ' '": `--run needs`, "--sagas 1": `at least 2`, "--at-once 1001": `1\.\.1000`,
				"--linger 0s": `at least 1ms`, "--waive nothing": `nothing`,
			} {
				live(exitBadInput, "calm", "worker", flags, says)(f)
			}
			live(exitBadInput, "missing", "worker", "", `missing.yaml`)(f)
			assert.Empty(f, f.read("pids"))
		},
	})
}
