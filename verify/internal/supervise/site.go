package supervise

import (
	"path"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// frames matches a call in the text of a stack, which is all that Go shows of another goroutine's.
var frames = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.+:\d+)`)

// bystanders matches the functions that are never at fault: this package's, and
// those of the libraries through which code panics, fails a test or waits.
var bystanders = regexp.MustCompile(`^(panic$|(runtime|testing|sync|time|internal)[./])|/stretchr/testify/|/internal/supervise\.`)

// siteIn names the innermost line of a stack that can be at fault.
func siteIn(stack string) string {
	for _, frame := range frames.FindAllStringSubmatch(stack, -1) {
		if function, line := frame[1], frame[2]; !bystanders.MatchString(function) {
			return path.Base(function) + " (" + path.Base(line) + ")"
		}
	}
	return "an unknown place"
}

// siteOfChild names the line at which the run that this goroutine last started stands.
func siteOfChild() string {
	const mostBytes = 16 << 20
	self := strings.Fields(string(debug.Stack()))[1] // "goroutine 7 [running]:"
	all := make([]byte, mostBytes)
	for _, stack := range slices.Backward(strings.Split(string(all[:runtime.Stack(all, true)]), "\n\n")) {
		if strings.Contains(stack, " in goroutine "+self+"\n") {
			return siteIn(stack)
		}
	}
	return siteIn("")
}
