package trace

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strconv"
	"sync"
)

// AppendJSON appends the event as one JSON object, with no line end.
func (e Event) AppendJSON(to []byte) []byte {
	to = strconv.AppendInt(append(to, `{"t":`...), int64(e.Time), 10)
	to = appendString(append(to, `,"actor":`...), string(e.Actor))
	to = appendString(append(to, `,"kind":`...), string(e.Body.Kind()))
	return append(appendFields(to, e.Body), '}')
}

// MarshalJSON implements json.Marshaler.
func (e Event) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// UnmarshalJSON implements json.Unmarshaler, for the kinds that ParseLines reads.
func (e *Event) UnmarshalJSON(line []byte) (err error) {
	*e, err = builtIn.parse(line)
	return err
}

// AppendLines appends the trace as JSON Lines, one event to a line.
func (t Trace) AppendLines(to []byte) []byte {
	const usualLine = 112
	to = slices.Grow(to, usualLine*len(t))
	for _, event := range t {
		to = append(event.AppendJSON(to), '\n')
	}
	return to
}

// ParseLines reads what AppendLines wrote of a built-in scenario. An event whose type is not in this package is Opaque.
//
// Deprecated: Use the ParseLines of the scenario's Events.
func ParseLines(lines []byte) (Trace, error) { return builtIn.ParseLines(lines) }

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
