//go:build temporal

package main

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
)

// startServer starts a dev server of the test's own, and returns its address. It has no UI, and --ip holds for its other ports too.
func startServer(t *testing.T) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		err = free.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	server := exec.CommandContext(t.Context(), "temporal", "server", "start-dev", "--headless", "--log-level", "never",
		"--ip", "127.0.0.1", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port),
		"--dynamic-config-value", `history.timerProcessorMaxTimeShift="10ms"`) // or timers are up to a second late
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context has killed it
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for {
		engine, err := client.DialContext(ctx, client.Options{HostPort: free.Addr().String()})
		if err == nil {
			engine.Close()
			return free.Addr().String()
		}
		if ctx.Err() != nil {
			t.Fatal("the server has not started: ", err)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// TestTrip needs morphsim and temporal on the PATH.
func TestTrip(t *testing.T) {
	trip := filepath.Join(t.TempDir(), "trip")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", trip, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("TEMPORAL_ADDRESS", startServer(t))
	for _, c := range []struct {
		bug   Bug
		flags string
		exit  int
		says  string
	}{
		{undoAfterStep, "", 1, `no-orphans is violated: trip \d+ ends undone, and \S+ is still in force`},
		{undoAtOnce, "", 1, `(?s)no-orphans is violated.*has nothing to (cancel|refund)`},
		// A lost key leaves orphans too, and the first violation ends a search.
		{keysInMemory, "--waive no-orphans", 1, `(?s)stable-effect is violated.*crashes`},
		{"", "--sagas 60", 0, `\d\d sagas in .* [1-9]\d* done, [1-9]\d* undone`},
	} {
		t.Run(strings.TrimSpace("trip "+string(c.bug)), func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			search := exec.CommandContext(ctx, "morphsim", "live", "world.yaml", "--run", `"$TRIP" `+string(c.bug), "--out", t.TempDir())
			search.Args = append(search.Args, strings.Fields("--at-once 20 --shrink-time 8s "+c.flags)...)
			search.Env = append(os.Environ(), "TRIP="+trip)
			output, err := search.CombinedOutput()
			if search.ProcessState.ExitCode() != c.exit || !regexp.MustCompile(c.says).Match(output) {
				t.Errorf("got %v, and want exit status %d and %s\n%s", err, c.exit, c.says, output)
			}
		})
	}
}
