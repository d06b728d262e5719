package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// Protocol is the version of the messages in this file.
const Protocol = 1

// A messageType says what a program is being told or asked.
type messageType string

const (
	helloType   messageType = "hello"
	startType   messageType = "start"
	replyType   messageType = "reply"
	timeoutType messageType = "timeout"
	signalType  messageType = "signal"
	decideType  messageType = "decide"
)

// A header begins every message to a program.
type header struct {
	// ID comes back in the answer, which shows that the two sides are in step.
	ID   int         `json:"id"`
	Type messageType `json:"type"`
}

type hello struct {
	header
	Protocol int    `json:"protocol"`
	Name     string `json:"name"`
}

// A role is something that a program can be used as.
type role string

const (
	controllerRole role = "controller"
	policyRole     role = "policy"
)

// A declaration answers hello.
type declaration struct {
	ID       int             `json:"id"`
	Protocol int             `json:"protocol"`
	Version  string          `json:"version"`
	Roles    []role          `json:"roles"`
	Keeps    []trace.Keeping `json:"keeps"`
}

// An input is one step of one machine. Which fields it has depends on its type.
type input struct {
	header
	Machine int         `json:"machine"`
	Now     kernel.Time `json:"now"`

	*assignment
	// Request is the request that Reply answers, as the program wrote it.
	Request json.RawMessage `json:"request,omitempty"`
	*kernel.Reply
	Timer  *kernel.TimerID   `json:"timer,omitempty"`
	Signal kernel.SignalType `json:"signal,omitempty"`
	Epoch  kernel.Epoch      `json:"epoch,omitempty"`
}

// An assignment is a world.Assignment, with everything worked out that would take
// hashing or a signature check.
type assignment struct {
	Coordinator trace.Actor   `json:"coordinator"`
	Incarnation int           `json:"incarnation"`
	Timeout     kernel.Time   `json:"timeout"`
	SkewBound   kernel.Time   `json:"skew_bound"`
	Plan        []plannedStep `json:"plan"`
	Successor   kernel.Head   `json:"successor"`
	Grant       *kernel.Grant `json:"grant"`
	Invalid     kernel.Reason `json:"invalid,omitempty"`
	Admission   admission     `json:"admission"`
	Terms       *kernel.Terms `json:"terms,omitempty"`
}

type admission struct {
	Observations []string    `json:"observations,omitempty"`
	MaxAge       kernel.Time `json:"max_age,omitempty"`
	MaxBudget    int64       `json:"max_budget,omitempty"`
}

// A plannedStep holds the requests that make and remove one effect, under their stable identities.
type plannedStep struct {
	Effect     *request `json:"effect"`
	Checkpoint *request `json:"checkpoint,omitempty"`
	Fence      *request `json:"fence,omitempty"`
	Undo       *request `json:"undo,omitempty"`
	Stage      *int     `json:"stage,omitempty"`
}

// A request is a kernel.Request without the grant, the scope and the journal's
// name, which are always those of the machine's own transition.
type request struct {
	Tag       json.RawMessage    `json:"tag,omitempty"`
	To        kernel.Address     `json:"to"`
	Op        kernel.Op          `json:"op"`
	Operation kernel.OperationID `json:"operation,omitempty"`
	Step      *int               `json:"step,omitempty"`
	Resource  kernel.OperationID `json:"resource,omitempty"`
	Input     kernel.Payload     `json:"input,omitempty"`
	Revision  *int               `json:"revision,omitempty"`
	Record    *kernel.Record     `json:"record,omitempty"`
	Head      *kernel.Head       `json:"head,omitempty"`
	From      kernel.Epoch       `json:"from,omitempty"`
}

// commands answers an input.
type commands struct {
	ID       int                  `json:"id"`
	Send     []json.RawMessage    `json:"send"`
	Timers   []timer              `json:"timers"`
	Stage    kernel.Stage         `json:"stage"`
	Resource kernel.OperationID   `json:"resource"`
	InDoubt  []kernel.OperationID `json:"in_doubt"`
}

type timer struct {
	Timer kernel.TimerID `json:"timer"`
	After *kernel.Time   `json:"after"`
	Stop  bool           `json:"stop"`
}

type question struct {
	header
	world.Situation
}

// A decision answers a question.
type decision struct {
	ID   int        `json:"id"`
	Wish world.Wish `json:"wish"`
}

// encode returns a message as a line.
func encode[T any](message T) []byte { return append([]byte(kernel.Encode(message)), '\n') }

// decode reads one object. It refuses a field that it does not know, since a
// misspelt command would otherwise be dropped and taken for a bug in the controller.
func decode[T any](text []byte) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	mismatch, mismatched := errors.AsType[*json.UnmarshalTypeError](err)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case text[0] != '{', malformed, err != nil && !json.Valid(text):
		return value, errors.New("it is not a JSON object; standard output is for answers alone, so log to standard error")
	case mismatched:
		return value, fmt.Errorf("%q cannot be this %s", mismatch.Field, mismatch.Value)
	case err != nil:
		return value, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	case decoder.InputOffset() != int64(len(text)):
		return value, errors.New("more follows the object; end each answer with a newline")
	}
	return value, nil
}

// sameJSON reports whether two answers differ in nothing but spacing and the order of keys.
func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

func checkID(got, want int) error {
	if got != want {
		return fmt.Errorf(`its "id" must be %d; write exactly one answer to each message, with the message's id`, want)
	}
	return nil
}

// oneOf reports a value that is not among those allowed.
func oneOf[T ~string](what string, value T, among ...T) error {
	_, err := world.Find(what, string(value), among, func(t T) string { return string(t) })
	return err
}
