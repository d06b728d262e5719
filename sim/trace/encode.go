package trace

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Every run's trace is encoded, to take its digest. So the kinds that make up
// nearly all of a trace are written here by hand, to the same bytes that
// encoding/json gives. A new kind needs nothing in this file.

// appendFields appends a body's fields, each after a comma.
func appendFields(to []byte, body Body) []byte {
	f := fields(to)
	switch b := body.(type) {
	case *Deliver:
		return f.number(`,"message":`, int64(b.Message))
	case *Send:
		return f.send(b)
	case *Append:
		if len(b.Residual) == 0 {
			return f.append(b)
		}
	case *Effect:
		return f.effect(b)
	case *Status:
		return f.text(`,"stage":`, string(b.Stage)).textIfSet(`,"resource":`, string(b.Resource))
	case *Phase:
		return f.number(`,"phase":`, int64(b.Phase))
	case *Task:
		if len(b.Values) > 0 {
			return f.task(b)
		}
	case *Artifact:
		return f.artifact(b)
	}
	return appendMarshalled(to, body)
}

func appendMarshalled(to []byte, body Body) []byte {
	object, err := json.Marshal(body)
	if err != nil {
		panic(fmt.Sprintf("trace: a %s event has no JSON form: %v", body.Kind(), err))
	}
	if len(object) == len("{}") {
		return to
	}
	return append(append(to, ','), object[1:len(object)-1]...)
}

// plain marks the bytes that encoding/json leaves as they are in a string.
var plain = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&'
	}
	return plain
}()

func appendString(to []byte, text string) []byte {
	for i := range len(text) {
		if !plain[text[i]] {
			quoted, _ := json.Marshal(text) // a string always has a JSON form
			return append(to, quoted...)
		}
	}
	return append(append(append(to, '"'), text...), '"')
}

// fields is a line being written. A key comes with all the punctuation before its value.
type fields []byte

func (f fields) number(key string, n int64) fields {
	return strconv.AppendInt(append(f, key...), n, 10)
}
func (f fields) text(key, text string) fields { return appendString(append(f, key...), text) }

func (f fields) textIfSet(key, text string) fields {
	if text == "" {
		return f
	}
	return f.text(key, text)
}

func (f fields) digest(key string, d *Digest) fields {
	f, _ = d.AppendText(append(append(f, key...), '"')) // it never fails
	return append(f, '"')
}

func (f fields) digestIfSet(key string, d *Digest) fields {
	if *d == (Digest{}) {
		return f
	}
	return f.digest(key, d)
}

func (f fields) send(b *Send) fields {
	return f.number(`,"message":`, int64(b.Message)).text(`,"to":`, string(b.To)).text(`,"what":`, string(b.What)).text(`,"op":`, string(b.Op)).
		textIfSet(`,"operation":`, string(b.Operation)).textIfSet(`,"outcome":`, string(b.Outcome))
}

func (f fields) append(b *Append) fields {
	return f.text(`,"journal":`, string(b.Journal)).number(`,"revision":`, int64(b.Revision)).text(`,"type":`, string(b.Type)).
		digestIfSet(`,"proposal":`, &b.Proposal).textIfSet(`,"operation":`, string(b.Operation)).textIfSet(`,"verb":`, string(b.Verb)).
		textIfSet(`,"reason":`, string(b.Reason)).digestIfSet(`,"decision":`, &b.Decision).textIfSet(`,"ending":`, string(b.Ending)).
		digestIfSet(`,"winner":`, &b.Winner).textIfSet(`,"data":`, b.Data)
}

func (f fields) effect(b *Effect) fields {
	return f.text(`,"operation":`, string(b.Operation)).digest(`,"proposal":`, &b.Proposal).
		text(`,"scope":{"tenant":`, b.Scope.Tenant).text(`,"mission":`, b.Scope.Mission).number(`},"step":`, int64(b.Step)).
		text(`,"verb":`, string(b.Verb)).textIfSet(`,"resource":`, string(b.Resource)).digestIfSet(`,"input":`, &b.Input)
}

func (f fields) task(b *Task) fields {
	f = f.text(`,"id":`, b.ID).number(`,"version":`, int64(b.Version)).text(`,"type":`, string(b.Type)).number(`,"values":[`, b.Values[0])
	for _, value := range b.Values[1:] {
		f = f.number(",", value)
	}
	return append(f, ']')
}

func (f fields) artifact(b *Artifact) fields {
	return f.text(`,"id":`, b.ID).number(`,"version":`, int64(b.Version)).digest(`,"input_digest":`, &b.InputDigest).
		number(`,"value":{"numerator":`, b.Value.Numerator).number(`,"denominator":`, b.Value.Denominator).
		digest(`},"digest":`, &b.Digest).textIfSet(`,"specialist":`, string(b.Specialist))
}
