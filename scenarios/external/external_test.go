//go:build unix

package external_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/external"
	"github.com/morphsim/morphsim/scenarios/external/externaltest"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"puppet": externaltest.Main}) }

// patient is a timeout that only a hung program reaches, on however busy a machine.
const patient = time.Minute

func start(t *testing.T, command string, timeout time.Duration) *external.Program {
	program, err := external.Start(t.Context(), external.Config{Name: "mine", Command: command, Timeout: timeout})
	require.NoError(t, err)
	t.Cleanup(program.Close)
	return program
}

func scenario(t *testing.T, name string) *world.Scenario {
	found, err := scenarios.Find(name)
	require.NoError(t, err)
	return found
}

// recruit makes a mission in which the program recruits, and is crashed once on the way.
func recruit(t *testing.T, program *external.Program) (trace.Trace, error) {
	mission := scenario(t, "mission")
	burst, err := world.Find("demand", "burst", mission.Demands, func(d world.Demand) string { return d.Name })
	require.NoError(t, err)
	controller, _ := program.Controller()
	crash := faults.Rule{Do: trace.Crash, What: trace.Reply, Op: trace.OpActivate, Nth: faults.Some(faults.Exactly(1))}
	return mission.Simulate(world.Setup{Controller: controller, Demand: burst, Seed: 1, Rules: []faults.Rule{crash}})
}

func requireMisbehaviour(t *testing.T, err error, want external.Misbehaviour, says string) {
	t.Helper()
	var failure *external.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, want, failure.Misbehaviour, "%v", err)
	assert.ErrorContains(t, err, says)
	assert.Less(t, len(err.Error()), 10_000)
	assert.NotContains(t, err.Error(), "\x1b")
}

// leaveChild returns the start of a command line that leaves a child running, and
// a function that waits until no such child, and no program, is left.
func leaveChild(t *testing.T) (prefix string, requireGone func()) {
	path := filepath.Join(t.TempDir(), "alive")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	alive, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	require.NoError(t, syscall.SetNonblock(int(alive.Fd()), false))
	return "exec 7>'" + path + "'; sleep 3600 >/dev/null 2>&1 & exec ", func() {
		ended := make(chan error, 1)
		go func() {
			_, err := io.ReadAll(alive) // it ends once no process holds the other end
			ended <- err
		}()
		select {
		case err := <-ended:
			require.NoError(t, err)
			require.NoError(t, alive.Close())
		case <-time.After(patient):
			t.Fatal("a process was left behind")
		}
	}
}

func TestTheKernelBehindThePipeMakesTheSameTrace(t *testing.T) {
	piped, declared := start(t, "puppet", patient).Controller()
	require.True(t, declared)
	contention := scenario(t, "contention")
	for _, schedule := range contention.Faults {
		setup := world.Setup{Seed: 7, Params: world.Params{"proposals": 3, "epochs": 2, "tenants": 1}, Rules: schedule.Rules(nil)}
		direct, err := contention.Simulate(setup)
		require.NoError(t, err)
		setup.Controller = piped
		through, err := contention.Simulate(setup)
		require.NoError(t, err)
		assert.Equal(t, direct[1:].Digest(), through[1:].Digest(), "%s: all but the controller's name", schedule.Name)
	}
}

func TestAProgramHasOnlyWhatItDeclares(t *testing.T) {
	program := start(t, "puppet -roles policy -keeps intents -version 'v2 β'", patient)
	controller, isController := program.Controller()
	policy, isPolicy := program.Policy()
	assert.False(t, isController)
	assert.True(t, isPolicy)
	assert.Equal(t, []trace.Keeping{trace.KeepsIntents}, controller.Keeps)
	assert.Equal(t, "v2 β", program.Version())
	wish, err := policy.Decide(world.Situation{Forecast: []bool{true}, Post: world.Vacant})
	require.NoError(t, err)
	assert.Equal(t, world.Recruit, wish)
}

func TestAMisbehavingControllerGetsNoVerdictAndLeavesNoProcess(t *testing.T) {
	for _, c := range []struct {
		flags string
		want  external.Misbehaviour
		says  string
	}{
		{"-trick hang -after 3", external.Hung, "no answer in 2s"},
		{"-trick endless-blanks", external.Hung, "no answer in 2s"},
		{"-trick endless-stderr", external.Hung, "stderr:  noise"},
		{"-trick exit -after 3", external.Exited, "exit status 7"},
		{"-trick exit", external.Exited, "stderr:  out of cheese"},
		{"-trick close", external.BrokeProtocol, "closed its standard output"},
		{"-trick log -after 3", external.BrokeProtocol, "log to standard error"},
		{"-trick twice", external.BrokeProtocol, "exactly one answer"},
		{"-trick endless-line", external.Flooded, "longer than 1 MiB"},
		{`-say '{"timers":[` + strings.Repeat(`{"timer":0,"after":0},`, 999) + `{"timer":0,"after":0}]}'`, external.Flooded, "100000 requests and timers"},
		{"-trick random", external.Nondeterministic, "the same process answered differently"},
		{"-trick count", external.Nondeterministic, "the same process answered differently"},
		{"-trick pid", external.Nondeterministic, "another process answered differently"},
		{"-trick remember", external.Nondeterministic, "keep nothing outside a machine"},
		{`-say '{"sned":[]}'`, external.BrokeProtocol, `unknown field "sned"`},
		{`-say '{"send":{}}'`, external.BrokeProtocol, `"send" cannot be this object`},
		{`-say '{"send":[null]}'`, external.BrokeProtocol, "send[0]: a request is a JSON object"},
		{`-say '{"send":[{"to":"store","op":"drop"}]}'`, external.BrokeProtocol, "valid choices: load, append, swap, lineage"},
		{`-say '{"send":[{"to":"store","op":"append","record":{"type":"x"}}]}'`, external.BrokeProtocol, `needs a "revision"`},
		{`-say '{"send":[{"to":"store","op":"swap"}]}'`, external.BrokeProtocol, `needs a "head"`},
		{`-say '{"send":[{"to":"budget","op":"reserve","operation":"x","step":9}]}'`, external.BrokeProtocol, `"step" from 0 to 1`},
		{`-say '{"send":[{"to":"bank","op":"reserve","operation":"x","step":0}]}'`, external.BrokeProtocol, `is "budget", not "bank"`},
		{`-say '{"send":[{"to":"budget","op":"fence","operation":"x","step":0}]}'`, external.BrokeProtocol, "op for step 0"},
		{`-say '{"timers":[{"timer":0,"after":-1}]}'`, external.BrokeProtocol, "timers[0]"},
		{`-say '{"timers":[{"timer":0,"after":1.5}]}'`, external.BrokeProtocol, "cannot be this number 1.5"},
		{`-say '{"stage":"done"}'`, external.BrokeProtocol, `unknown stage "done"`},
		{`-say '{"resource":"x"}'`, external.BrokeProtocol, `comes with a "stage"`},
	} {
		t.Run(c.flags[:min(len(c.flags), 60)], func(t *testing.T) {
			t.Parallel()
			prefix, requireGone := leaveChild(t)
			program := start(t, prefix+"puppet "+c.flags, patient)
			if c.want == external.Hung {
				program.SetTimeout(2 * time.Second)
			}
			_, err := recruit(t, program)
			requireMisbehaviour(t, err, c.want, c.says)
			program.Close()
			requireGone()
		})
	}
}

func TestAnExitIsReportedThoughAChildHoldsStandardError(t *testing.T) {
	t.Parallel()
	prefix, requireGone := leaveChild(t)
	_, err := recruit(t, start(t, prefix+"sh -c 'sleep 3600 >/dev/null & exec puppet -trick exit'", patient))
	requireMisbehaviour(t, err, external.Exited, "exit status 7")
	requireGone()
}

func TestAMisbehavingPolicyGetsNoVerdict(t *testing.T) {
	for flags, want := range map[string]external.Misbehaviour{
		"-trick alternate":       external.Nondeterministic,
		`-say '{"wish":"hire"}'`: external.BrokeProtocol,
		"-trick exit":            external.Exited,
	} {
		policy, _ := start(t, "puppet "+flags, patient).Policy()
		_, err := scenario(t, "mission").Simulate(world.Setup{Policy: policy})
		requireMisbehaviour(t, err, want, `"type":"decide"`)
	}
}

func TestABadHandshakeSaysWhatIsWrong(t *testing.T) {
	for answer, says := range map[string]string{
		`ready`: "not a JSON object",
		`{"id":1,"protocol":2,"version":"1","roles":["policy"]}`:                   "this morphsim speaks 1",
		`{"id":1,"protocol":1,"roles":["policy"]}`:                                 `its "version"`,
		`{"id":1,"protocol":1,"version":1,"roles":["policy"]}`:                     `"version" cannot be this number`,
		`{"id":1,"protocol":1,"version":"1"}`:                                      `its "roles"`,
		`{"id":1,"protocol":1,"version":"1","roles":["owner"]}`:                    `unknown role "owner"`,
		`{"id":1,"protocol":1,"version":"1","roles":["policy"],"keeps":["diary"]}`: "valid choices: intents, endings, admissions",
		`{"protocol":1,"version":"1","roles":["policy"]}`:                          `its "id" must be 1`,
		`{"id":1,"protocol":1,"version":"1","roles":["policy"]}{}`:                 "more follows",
	} {
		_, err := external.Start(t.Context(), external.Config{Name: "mine", Command: "echo '" + answer + "'; cat", Timeout: patient})
		requireMisbehaviour(t, err, external.BrokeProtocol, says)
	}
	_, err := external.Start(t.Context(), external.Config{Name: "mine", Command: "./no-such-program", Timeout: patient})
	requireMisbehaviour(t, err, external.Exited, "no-such-program")
}

func TestAnswersMayBeWrittenAsOnWindows(t *testing.T) {
	const answer = `\357\273\277\r\n{"id":1,"protocol":1,"version":"1","roles":["policy"]}\r\n`
	assert.Equal(t, "1", start(t, "printf '"+answer+"'; cat >/dev/null", patient).Version())
}

func TestAProgramThatIsEditedWhileItRunsIsNoticed(t *testing.T) {
	_, err := recruit(t, start(t, "puppet -version $$", patient))
	requireMisbehaviour(t, err, external.Nondeterministic, "its handshake changed")
}

func TestAnInterruptionEndsAHungProgramAndIsNotItsFault(t *testing.T) {
	prefix, requireGone := leaveChild(t)
	ctx, interrupt := context.WithCancel(t.Context())
	program, err := external.Start(ctx, external.Config{Name: "mine", Command: prefix + "puppet -trick hang", Timeout: time.Hour})
	require.NoError(t, err)
	defer program.Close()
	time.AfterFunc(100*time.Millisecond, interrupt)
	_, err = recruit(t, program)
	require.ErrorIs(t, err, context.Canceled)
	requireGone()
}

func TestClosingEndsWhatAGoodProgramLeftRunning(t *testing.T) {
	prefix, requireGone := leaveChild(t)
	program := start(t, prefix+"puppet", patient)
	events, err := recruit(t, program)
	require.NoError(t, err)
	require.Contains(t, string(events.AppendLines(nil)), `"restart"`)
	program.Close()
	requireGone()
}

// once returns a program's controller as a search has it for most runs.
func once(program *external.Program) world.Controller {
	controller, _ := program.Controller()
	controller.Open = controller.OpenOnce
	return controller
}

func dropping(nth int) world.Setup {
	return world.Setup{
		Seed: 7, Params: world.Params{"proposals": 2, "epochs": 1, "tenants": 1},
		Rules: []faults.Rule{{Do: trace.Drop, Nth: faults.Some(faults.Exactly(nth))}},
	}
}

func TestRememberedAnswersMakeTheSameTraceWithFewerMessages(t *testing.T) {
	log := filepath.Join(t.TempDir(), "messages")
	program := start(t, "while read -r line; do printf '%s\\n' \"$line\" >>'"+log+"'; printf '%s\\n' \"$line\"; done | puppet", patient)
	contention := scenario(t, "contention")
	sent := func(nth int) int {
		require.NoError(t, os.WriteFile(log, nil, 0o600))
		setup := dropping(nth)
		direct, err := contention.Simulate(setup)
		require.NoError(t, err)
		setup.Controller = once(program)
		through, err := contention.Simulate(setup)
		require.NoError(t, err)
		assert.Equal(t, direct[1:].Digest(), through[1:].Digest(), "with message %d lost", nth)
		text, err := os.ReadFile(log)
		require.NoError(t, err)
		return strings.Count(string(text), "\n")
	}
	for nth := 60; nth > 0; nth -= 10 {
		assert.Positive(t, sent(nth))
	}
	assert.Zero(t, sent(30))
}

func TestAProcessThatCatchesUpMustAnswerAsItDid(t *testing.T) {
	controller, contention := once(start(t, "puppet -trick slower", patient)), scenario(t, "contention")
	first, second := dropping(60), dropping(30)
	first.Controller, second.Controller = controller, controller
	_, err := contention.Simulate(first)
	require.NoError(t, err)
	_, err = contention.Simulate(second)
	requireMisbehaviour(t, err, external.Nondeterministic, "answered differently")
}
