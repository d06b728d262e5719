package tla

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The codes of TLC's messages, from its class tlc2.output.EC.
const (
	tlcInvariantInitially = "2107"
	tlcPropertyInitially  = "2108"
	tlcInvariant          = "2110"
	tlcActionProperty     = "2112"
	tlcDeadlock           = "2114"
	tlcTemporalProperty   = "2116"
	tlcBackToState        = "2122"
	tlcAssertion          = "2132"
	tlcSuccess            = "2193"
	tlcDepth              = "2194"
	tlcStatistics         = "2199"
	tlcProgress           = "2200"
	tlcState              = "2217"
	tlcStuttering         = "2218"
	tlcVersion            = "2262"

	tlcErrorClass = "1"
)

// The verdicts for which TLC gives no name.
const (
	someProperty    Verdict = "a temporal property"
	failedAssertion Verdict = "an assertion"
)

var (
	tlcMessage   = regexp.MustCompile(`(?s)@!@!@STARTMSG (\d+):(\d+) @!@!@\s*(.*?)\s*@!@!@ENDMSG \d+ @!@!@\s*`)
	tlcFrame     = regexp.MustCompile(`@!@!@\w+ [\d:]+ @!@!@\s*`) // of a message within another
	tlcViolated  = regexp.MustCompile(`(?s)^(?:Invariant|Property|Action property) (.*?) is violated`)
	tlcAction    = regexp.MustCompile(`^\d+: <(\w+)`)
	tlcVariable  = regexp.MustCompile(`(?m)^(?:/\\ )?(\w+) = `)
	tlcChatter   = regexp.MustCompile(`(?m)^(?:Parsing file|Semantic processing of module) .*\n`)
	tlcException = regexp.MustCompile(`java\.io\.|OutOfMemoryError|StackOverflowError`)
	digits       = regexp.MustCompile(`\d[\d,]*`)
)

// tlcBlamesInput holds TLC's exit codes for a false assumption, an expression that
// it cannot evaluate, and a spec or configuration that it cannot parse.
var tlcBlamesInput = map[int]bool{10: true, 75: true, 76: true, 77: true, 150: true, 151: true}

// tlcOtherError is the exit code for every error that has none of its own. Most are
// the spec's, such as a formula that TLC cannot handle.
const tlcOtherError = 255

// tlcOwnFailures holds the codes of the messages that blame memory, the stack, the
// disk, the command line or TLC itself.
var tlcOwnFailures = map[string]bool{
	"1001": true, "1002": true, "1003": true, "1005": true, "1102": true, "2100": true, "2101": true, "2117": true, "2123": true, "2124": true,
	"2125": true, "2126": true, "2127": true, "2128": true, "2129": true, "2134": true, "2135": true, "2137": true, "2138": true, "2160": true,
	"2161": true, "2162": true, "2163": true, "2167": true, "2174": true, "2175": true, "2270": true,
}

// readTLC reads what TLC prints under -tool. Only its message of success means that a spec holds.
func readTLC(spec, output string, exitCode int) (Result, error) {
	var result Result
	var complaints []string
	succeeded, failed := false, false
	for _, message := range tlcMessage.FindAllStringSubmatch(output, -1) {
		code, class, text := message[1], message[2], message[3]
		succeeded = succeeded || code == tlcSuccess
		result.take(code, text)
		if class == tlcErrorClass {
			complaints = append(complaints, text)
			failed = failed || tlcOwnFailures[code] || tlcException.MatchString(text)
		}
	}
	if result.Violated != Holds || succeeded && exitCode == 0 {
		return result, nil
	}
	unframed := tlcChatter.ReplaceAllString(tlcMessage.ReplaceAllString(output, ""), "")
	said := strings.TrimSpace(tlcFrame.ReplaceAllString(unframed+strings.Join(complaints, "\n"), ""))
	if !failed && (tlcBlamesInput[exitCode] || exitCode == tlcOtherError && len(complaints) > 0) {
		return result, fmt.Errorf("%s: TLC says: %s", spec, said)
	}
	return result, fmt.Errorf("%w: TLC stopped with exit code %d: %s", ErrNoVerdict, exitCode, said)
}

func (r *Result) take(code, text string) {
	switch code {
	case tlcVersion:
		r.Checker = text
	case tlcStatistics:
		r.Generated, r.Distinct = numberIn(text, 0), numberIn(text, 1)
	case tlcDepth, tlcProgress: // after a liveness violation only the latter has the depth
		r.Depth = numberIn(text, 0)
	case tlcInvariant, tlcActionProperty, tlcInvariantInitially, tlcPropertyInitially:
		r.Violated = "a property"
		if name := tlcViolated.FindStringSubmatch(text); name != nil {
			r.Violated = Verdict(name[1])
		}
		if code == tlcInvariantInitially || code == tlcPropertyInitially {
			r.addStep(text)
		}
	case tlcDeadlock:
		r.Violated = Deadlock
	case tlcAssertion:
		r.Violated = failedAssertion
	case tlcTemporalProperty:
		r.Violated = someProperty
	case tlcState:
		r.addStep(text)
	case tlcStuttering:
		r.Loop = len(r.Counterexample)
	case tlcBackToState:
		r.Loop = numberIn(text, 0)
	}
}

func numberIn(text string, index int) int {
	numbers := digits.FindAllString(text, index+1)
	if index >= len(numbers) {
		return 0
	}
	n, _ := strconv.Atoi(strings.ReplaceAll(numbers[index], ",", ""))
	return n
}

// addStep reads a heading, and then a variable on each line that is not indented.
func (r *Result) addStep(text string) {
	heading, body, _ := strings.Cut(text, "\n")
	step := Step{Action: "Init", State: map[string]string{}}
	if action := tlcAction.FindStringSubmatch(heading); action != nil && len(r.Counterexample) > 0 {
		step.Action = action[1]
	}
	values := tlcVariable.Split(body, -1)
	for i, variable := range tlcVariable.FindAllStringSubmatch(body, -1) {
		step.State[variable[1]] = strings.Join(strings.Fields(values[i+1]), " ")
	}
	r.Counterexample = append(r.Counterexample, step)
}
