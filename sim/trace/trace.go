// Package trace is the record of a run: typed events in the order in which they
// happened, and their JSON Lines form. It is a leaf that imports nothing else of
// this project, so the oracle can read a run without the code that made it.
package trace

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// Time is virtual time, or a span of it, in ticks.
type Time int64

// An Actor is the name of a simulated process.
type Actor string

// A Kind names one type of event in the JSON form.
type Kind string

// A Body is the typed content of an event. Bodies are pointers to structs, and
// nobody changes one after it is recorded.
type Body interface{ Kind() Kind }

// An Event is one thing that an actor did or suffered, at its true time.
type Event struct {
	Time  Time
	Actor Actor
	Body  Body
}

// A Trace is every event of one run. It starts with Begin and ends with End.
type Trace []Event

// Begin returns the first event, or says why the trace cannot be judged.
func (t Trace) Begin() (*Begin, error) {
	if len(t) == 0 {
		return nil, errors.New("the trace is empty")
	}
	begin, ok := t[0].Body.(*Begin)
	if !ok {
		return nil, fmt.Errorf("the trace starts with a %s event, not with begin", t[0].Body.Kind())
	}
	if begin.Format != Format {
		return nil, fmt.Errorf("the trace has format %d, and this build reads format %d", begin.Format, Format)
	}
	return begin, nil
}

// A Digest is a SHA-256 sum, written as "sha256:" and 64 hexadecimal digits.
type Digest [32]byte

const digestPrefix = "sha256:"

// String returns the written form.
func (d Digest) String() string { return digestPrefix + hex.EncodeToString(d[:]) }

// Short returns the first eight digits, for people.
func (d Digest) Short() string { return hex.EncodeToString(d[:4]) }

// AppendText implements encoding.TextAppender.
func (d Digest) AppendText(to []byte) ([]byte, error) {
	return hex.AppendEncode(append(to, digestPrefix...), d[:]), nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) {
	return d.AppendText(make([]byte, 0, len(digestPrefix)+2*len(d)))
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error {
	digits, ok := strings.CutPrefix(string(text), digestPrefix)
	if !ok || len(digits) != 2*len(d) {
		return fmt.Errorf("%q is not a digest: want %s and %d hexadecimal digits", text, digestPrefix, 2*len(d))
	}
	_, err := hex.Decode(d[:], []byte(digits))
	return err
}
