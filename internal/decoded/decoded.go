// Package decoded is json.Unmarshal behind a memo. A payload is read by its writer, its owner,
// and each coordinator that recovers, and a search makes the same payloads in run after run.
// The memo is keyed on the type and the whole text, and hands out copies, so it changes speed and nothing else.
package decoded

import (
	"encoding/json"
	"hash/maphash"
	"reflect"
	"strings"
	"sync/atomic"
)

// The memo starts afresh once its texts come to mostBytes, and keeps none that is longer than longestText.
const mostBytes, longestText = 16 << 20, 2 << 20

var (
	slots [1 << 12]atomic.Pointer[entry]
	held  atomic.Int64 // the length of their texts
	seed  = maphash.MakeSeed()
)

type entry struct {
	text   string
	value  any // a *T, which nobody changes
	detach detacher
}

// JSON returns what json.Unmarshal makes of a text and a zero T. The value is the caller's own.
func JSON[T any](text string) (T, error) {
	t := reflect.TypeFor[T]()
	slot := &slots[(maphash.String(seed, text)^maphash.Comparable(seed, t))%uint64(len(slots))]
	if known := slot.Load(); known != nil && known.text == text {
		if value, same := known.value.(*T); same {
			return copyOf(value, known.detach), nil
		}
	}
	value := new(T)
	err := json.Unmarshal([]byte(text), value)
	shape := shapeOf(t)
	if err != nil || !shape.plain || len(text) > longestText {
		return *value, err
	}
	if replace(slot, &entry{strings.Clone(text), value, shape.detach}); held.Load() > mostBytes {
		for i := range slots {
			replace(&slots[i], nil)
		}
	}
	return copyOf(value, shape.detach), nil
}

func replace(slot *atomic.Pointer[entry], with *entry) {
	held.Add(with.length() - slot.Swap(with).length())
}

func (e *entry) length() int64 {
	if e == nil {
		return 0
	}
	return int64(len(e.text))
}

func copyOf[T any](value *T, detach detacher) T {
	if detach == nil {
		return *value
	}
	own := *value
	detach(reflect.ValueOf(&own).Elem())
	return own
}
