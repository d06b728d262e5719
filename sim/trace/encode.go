package trace

import (
	"encoding/json"
	"fmt"
)

// appendFields appends a body's fields, each after a comma.
func appendFields(to []byte, body Body) []byte {
	object, err := json.Marshal(body)
	if err != nil {
		panic(fmt.Sprintf("trace: a %s event has no JSON form: %v", body.Kind(), err))
	}
	if len(object) == len("{}") {
		return to
	}
	return append(append(to, ','), object[1:len(object)-1]...)
}

func appendString(to []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return append(to, quoted...)
}
