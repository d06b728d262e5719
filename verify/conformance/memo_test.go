package conformance

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValuesThatDifferHaveDifferentKeys(t *testing.T) {
	type value struct {
		On    bool
		N     int
		U     uint
		Words [2]string
		Lists [2][]bool
		Sets  [2]Set[int]
	}
	seen := map[string]value{}
	for _, v := range []value{
		{}, {On: true}, {N: 1}, {N: -1}, {U: 1}, {Words: [2]string{"a", ""}}, {Words: [2]string{"", "a"}}, {Words: [2]string{"b", ""}},
		{Lists: [2][]bool{{false}}}, {Lists: [2][]bool{1: {false}}}, {Lists: [2][]bool{{true}}},
		{Sets: [2]Set[int]{{0: false}}}, {Sets: [2]Set[int]{1: {0: false}}}, {Sets: [2]Set[int]{{0: true}}}, {Sets: [2]Set[int]{{1: true}}},
	} {
		key, keyed := appendKey(nil, reflect.ValueOf(v))
		assert.True(t, keyed)
		assert.NotContains(t, seen, string(key), "%+v", v)
		seen[string(key)] = v
	}
	_, keyed := appendKey(nil, reflect.ValueOf(map[int][]*int{1: {nil}}))
	assert.False(t, keyed, "a value with no form must reach its error every time")
}
