package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interruptGrace is how long a command has to end by itself, once it is interrupted.
const interruptGrace = 1500 * time.Millisecond

// interruptible returns a context that Ctrl-C and SIGTERM end. A command that has not
// ended soon after is cut off, which is safe: whatever it writes survives a kill.
func interruptible() context.Context {
	// With this, a reader that has gone, as head does, is an error of a write and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(interruptGrace)
		go fmt.Fprintln(os.Stderr, "morphsim: interrupted") // it may be a full pipe that holds the command up
		time.Sleep(interruptGrace / 30)
		os.Exit(int(exitNoVerdict))
	})
	return ctx
}
