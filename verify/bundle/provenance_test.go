package bundle

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The texts have the form that go version -m prints.
func TestWhichBuildsAreTheSame(t *testing.T) {
	const (
		pseudo    = "v0.0.0-20260101000000-0123456789ab"
		installed = "mod\texample.com/m\t" + pseudo + "\th1:one=\n"
		tagged    = "mod\texample.com/m\tv1.0.0\th1:two=\n"
		checkout  = "mod\texample.com/m\t" + pseudo + "\t\nbuild\tvcs.revision=0123456789abcdef\n"
		unstamped = "mod\texample.com/m\t(devel)\t\n"
	)
	for name, c := range map[string]struct {
		first, second string
		same          bool
	}{
		"one version":                 {tagged, tagged, true},
		"two versions":                {tagged, installed, false},
		"a tag that was moved":        {tagged, "mod\texample.com/m\tv1.0.0\th1:three=\n", false},
		"a version and its checkout":  {installed, checkout, true},
		"a tag and some checkout":     {tagged, checkout, false},
		"one revision":                {checkout, checkout, true},
		"a checkout with changes":     {installed, checkout + "build\tvcs.modified=true\n", false},
		"no version":                  {unstamped, unstamped, false},
		"a replaced dependency":       {tagged, tagged + "dep\texample.com/d\tv1.0.0\n=>\t../d\t(devel)\t\n", false},
		"a dependency in a workspace": {checkout, checkout + "dep\texample.com/d\t(devel)\t\n", false},
	} {
		var builds [2]Build
		for i, text := range []string{c.first, c.second} {
			info, err := debug.ParseBuildInfo(text)
			require.NoError(t, err)
			builds[i] = sourceOf(info)
		}
		builds[0].Executable, builds[1].Executable = "one", "another"
		assert.Equal(t, c.same, builds[0].Same(builds[1]), name)
		assert.Equal(t, c.same, builds[1].Same(builds[0]), name)
	}
}
