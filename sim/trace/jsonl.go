package trace

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
)

// bodies makes an empty body of each kind, for decoding.
var bodies = map[Kind]func() Body{}

// register makes a body's kind known to the decoder. A body has no field named
// "t", "actor" or "kind", since these stand beside its fields in a line.
func register[T any, P interface {
	*T
	Body
}]() {
	kind := P(new(T)).Kind()
	if bodies[kind] != nil {
		panic(fmt.Sprintf("trace: two bodies of kind %q", kind))
	}
	bodies[kind] = func() Body { return P(new(T)) }
}

// AppendJSON appends the event as one JSON object, with no line end.
func (e Event) AppendJSON(to []byte) []byte {
	to = strconv.AppendInt(append(to, `{"t":`...), int64(e.Time), 10)
	to = appendString(append(to, `,"actor":`...), string(e.Actor))
	to = appendString(append(to, `,"kind":`...), string(e.Body.Kind()))
	return append(appendFields(to, e.Body), '}')
}

// MarshalJSON implements json.Marshaler.
func (e Event) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (e *Event) UnmarshalJSON(line []byte) error {
	var head struct {
		Time  Time  `json:"t"`
		Actor Actor `json:"actor"`
		Kind  Kind  `json:"kind"`
	}
	if err := json.Unmarshal(line, &head); err != nil {
		return err
	}
	newBody := bodies[head.Kind]
	if newBody == nil {
		return fmt.Errorf("unknown kind of event %q", head.Kind)
	}
	*e = Event{Time: head.Time, Actor: head.Actor, Body: newBody()}
	return json.Unmarshal(line, e.Body)
}

// AppendLines appends the trace as JSON Lines, one event to a line.
func (t Trace) AppendLines(to []byte) []byte {
	for _, event := range t {
		to = append(event.AppendJSON(to), '\n')
	}
	return to
}

// ParseLines reads what AppendLines wrote.
func ParseLines(lines []byte) (Trace, error) {
	var t Trace
	for line := range bytes.Lines(lines) {
		var event Event
		if err := event.UnmarshalJSON(line); err != nil {
			return nil, fmt.Errorf("event %d: %w", len(t)+1, err)
		}
		t = append(t, event)
	}
	return t, nil
}

// DigestLines returns the digest of a trace from its JSON Lines.
func DigestLines(lines []byte) Digest { return sha256.Sum256(lines) }

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Digest returns the SHA-256 of the trace's JSON Lines.
func (t Trace) Digest() Digest {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	*buffer = t.AppendLines((*buffer)[:0])
	return DigestLines(*buffer)
}

// FirstDifference returns the index of the first event at which two traces
// differ, which is the shorter one's length if it is a prefix of the other.
func FirstDifference(a, b Trace) (index int, differ bool) {
	var left, right []byte
	for i := range min(len(a), len(b)) {
		left, right = a[i].AppendJSON(left[:0]), b[i].AppendJSON(right[:0])
		if !bytes.Equal(left, right) {
			return i, true
		}
	}
	return min(len(a), len(b)), len(a) != len(b)
}
