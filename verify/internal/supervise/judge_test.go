package supervise_test

import (
	"errors"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/internal/supervise"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func TestAJudgeThatDoesNotComeBackIsNeitherAPassNorAFinding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		for cause, read := range map[string]func(){
			"a judge panicked: boom":   func() { panic("boom") },
			"runtime.Goexit":           runtime.Goexit,
			"a judge has not returned": func() { <-release },
		} {
			_, err := supervise.Judge(t.Context(), nil, func() (verdict.Verdict, error) { read(); return verdict.Verdict{}, nil })
			require.ErrorContains(t, err, cause)
			_, finding := errors.AsType[*supervise.Panic](err)
			assert.False(t, finding, cause)
		}
	})
}
