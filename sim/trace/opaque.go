package trace

import (
	"bytes"
	"encoding/json"
)

// Opaque is an event whose type this program lacks, and whose fields it can only show.
// Among some Kinds, it stands for the kind of its Name.
type Opaque struct {
	Name   Kind
	fields []byte // each after a comma
}

// IsOpaque reports whether the event's body is Opaque.
func (e Event) IsOpaque() bool {
	_, opaque := e.Body.(*Opaque)
	return opaque
}

// Kind implements Body.
func (o *Opaque) Kind() Kind { return o.Name }

// MarshalJSON implements json.Marshaler.
func (o *Opaque) MarshalJSON() ([]byte, error) {
	return []byte("{" + string(bytes.TrimPrefix(o.fields, []byte(","))) + "}"), nil
}

// UnmarshalJSON reads an event's line, and keeps its own fields in their order.
func (o *Opaque) UnmarshalJSON(line []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // the value then fails too
		key, _ := token.(string)
		var value json.RawMessage
		switch err = decoder.Decode(&value); key {
		case "t", "actor":
		case "kind":
			err = json.Unmarshal(value, &o.Name)
		default:
			o.fields = append(append(appendString(append(o.fields, ','), key), ':'), value...)
		}
	}
	return err
}
