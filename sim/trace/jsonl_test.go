package trace

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// fill gives every field of a body, whatever its kind, a drawn value or none.
func fill(t *rapid.T, v reflect.Value) {
	if v.Kind() != reflect.Struct && rapid.Bool().Draw(t, "left empty") {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range min(v.Len(), 2) {
			fill(t, v.Index(i))
		}
	case reflect.String:
		v.SetString(rapid.OneOf(rapid.StringMatching(`[ -~]{1,4}`), rapid.StringN(1, 4, -1)).Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(true)
	default:
		if n := rapid.Int8().Draw(t, "number"); v.CanInt() {
			v.SetInt(int64(n))
		} else if v.CanUint() {
			v.SetUint(uint64(uint8(n)))
		}
	}
}

func TestEveryKindIsWrittenAsEncodingJSONWritesItAndReadsBack(t *testing.T) {
	for _, empty := range slices.Concat(commonKinds, released) {
		kind := empty.Kind()
		t.Run(string(kind), rapid.MakeCheck(func(t *rapid.T) {
			body := reflect.New(reflect.TypeOf(empty).Elem()).Interface().(Body)
			fill(t, reflect.ValueOf(body).Elem())
			require.Equal(t, string(appendMarshalled(nil, body)), string(appendFields(nil, body)))

			written := Trace{{Time: -3, Actor: "a \"b\"", Body: body}}
			read, err := ParseLines(written.AppendLines(nil))
			require.NoError(t, err)
			require.Equal(t, written, read)
		}))
	}
}

func TestALineThatIsNoEventIsRefusedWithItsNumber(t *testing.T) {
	const calm = `{"t":0,"actor":"sim","kind":"calm"}` + "\n"
	_, err := ParseLines([]byte(calm + `{"t":0,"actor":"sim","kind":"storm"}`))
	require.EqualError(t, err, `event 2: unknown kind of event "storm"`)

	_, err = ParseLines([]byte(calm + calm[:20]))
	require.ErrorAs(t, err, new(*json.SyntaxError))

	_, err = ParseLines([]byte(`{"t":0,"actor":"team","kind":"revocation","mandate":"sha256:00"}`))
	require.ErrorContains(t, err, "is not a digest")
}

func TestFirstDifference(t *testing.T) {
	phases := func(numbers ...int) (run Trace) {
		for _, n := range numbers {
			run = append(run, Event{Body: &Phase{Phase: n}})
		}
		return run
	}
	for _, c := range []struct {
		other  Trace
		index  int
		differ bool
	}{{phases(0, 1, 2), 3, false}, {phases(0, 5, 2), 1, true}, {phases(0, 1), 2, true}} {
		index, differ := FirstDifference(phases(0, 1, 2), c.other)
		assert.Equal(t, c.index, index)
		assert.Equal(t, c.differ, differ)
		assert.Equal(t, c.differ, c.other.Digest() != phases(0, 1, 2).Digest())
	}
}
