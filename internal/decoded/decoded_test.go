package decoded

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type inner struct{ Numbers []int }

type nested struct {
	inner
	Pointer *inner
	List    []*inner
	Pair    [2]inner
	Table   map[string]inner
	Bytes   []byte
	Empty   []int
	Absent  []int
}

const nestedText = `{"Numbers":[1],"Pointer":{"Numbers":[2]},"List":[{"Numbers":[3]},null],"Pair":[{},{"Numbers":[4]}],` +
	`"Table":{"a":{"Numbers":[5]},"b":{}},"Bytes":"Bg==","Empty":[]}`

// agrees decodes a text twice, and holds each result to the library's. It returns the last.
func agrees[T any](t *testing.T, text string) (got T) {
	t.Helper()
	var want T
	wantErr := json.Unmarshal([]byte(text), &want)
	for range 2 {
		var err error
		got, err = JSON[T](text)
		require.Equal(t, wantErr, err)
		require.Equal(t, want, got)
	}
	return got
}

func TestWhatACallerChangesIsItsOwn(t *testing.T) {
	for range 2 {
		v, err := JSON[nested](nestedText)
		require.NoError(t, err)
		v.Numbers[0], v.Pointer.Numbers[0], v.List[0].Numbers[0], v.Pair[1].Numbers[0], v.Table["a"].Numbers[0], v.Bytes[0] = 9, 9, 9, 9, 9, 9
		v.List[1], v.Table["c"] = v.Pointer, inner{}
		agrees[nested](t, nestedText)
	}
}

func TestEachTypeAndTextHasItsOwnResult(t *testing.T) {
	for n := range 2 * len(slots) {
		agrees[int](t, strconv.Itoa(n))
		agrees[int8](t, strconv.Itoa(n))
	}
	for _, text := range []string{"", "null", "{", `{"Numbers":[1,"x"],"Empty":[2]}`} {
		agrees[nested](t, text)
		agrees[*nested](t, text)
	}
}

type counted struct{ calls int }

var calls int

func (c *counted) UnmarshalText([]byte) error {
	calls++
	c.calls = calls
	return nil
}

type tree struct{ Children []tree }

func TestWhatACopyCouldNotMatchIsDecodedEachTime(t *testing.T) {
	first, _ := JSON[[]counted](`["a"]`)
	second, _ := JSON[[]counted](`["a"]`)
	assert.Equal(t, first[0].calls+1, second[0].calls)

	agrees[any](t, `[1]`).([]any)[0] = nil
	agrees[any](t, `[1]`)
	agrees[tree](t, `{"Children":[{"Children":[{}]}]}`).Children[0].Children[0].Children = []tree{}
	agrees[tree](t, `{"Children":[{"Children":[{}]}]}`)
}

func TestARememberedTextIsNotParsedAgain(t *testing.T) {
	agrees[inner](t, `{"Numbers":[1,2,3]}`)
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { _, _ = JSON[inner](`{"Numbers":[1,2,3]}`) }), 3.0)
}

func TestTheMemoIsBounded(t *testing.T) {
	for n := range 2 * mostBytes / longestText {
		_, err := JSON[int](strconv.Itoa(n) + strings.Repeat(" ", longestText-10))
		require.NoError(t, err)
		var bytes int64
		for i := range slots {
			bytes += slots[i].Load().length()
		}
		require.LessOrEqual(t, bytes, int64(mostBytes))
		require.Equal(t, bytes, held.Load())
	}
}
