package search_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// A dawdler takes 9 s over each of its first steps, which is too little to be taken for a hang.
type dawdler struct {
	kernel.Machine
	steps int
}

func (d *dawdler) Step(in kernel.Input, out *kernel.Commands) {
	if d.steps--; d.steps >= 0 {
		time.Sleep(9 * time.Second)
	}
	d.Machine.Step(in, out)
}

// slowOnce is a controller whose nth machine is the kernel, and dawdles over some steps.
func slowOnce(nth int32, steps int, others func(world.Assignment) kernel.Machine) world.Controller {
	var made atomic.Int32
	return world.Controller{Name: "slow", New: func(a world.Assignment) kernel.Machine {
		if made.Add(1) == nth {
			return &dawdler{theKernel(a), steps}
		}
		return others(a)
	}}
}

func theKernel(a world.Assignment) kernel.Machine { return transition.New(a.Config) }

// searchOnVirtualTime waits for any step that the search leaves in progress.
func searchOnVirtualTime(t *testing.T, o search.Options) (result *search.Result, err error) {
	synctest.Test(t, func(t *testing.T) {
		result, err = search.Run(t.Context(), o)
		time.Sleep(time.Minute)
	})
	return result, err
}

func TestARunThatOutlastsTheSearchHasNoVerdict(t *testing.T) {
	for _, c := range []struct {
		time     time.Duration
		steps    int // the most that end in time
		overtime string
	}{{time.Second, 3, "30s"}, {35 * time.Second, 7, "35s"}} {
		o := options(t, "mission", "")
		o.Time, o.Jobs, o.Controller = c.time, 1, slowOnce(1, c.steps, theKernel)
		result, err := searchOnVirtualTime(t, o)
		require.NoError(t, err)
		assert.Equal(t, 1, result.Runs)

		o.Controller = slowOnce(1, c.steps+1, theKernel)
		result, err = searchOnVirtualTime(t, o)
		require.ErrorContains(t, err, "run 1 of seed 1: it or its repeat was still going "+c.overtime+" after")
		assert.NotEmpty(t, result.NoVerdict)
		assert.False(t, result.Interrupted)
	}
}

func TestARunThatIsCutOffHidesNoViolation(t *testing.T) {
	panics := func(world.Assignment) kernel.Machine { panic("a bug") }
	for name, c := range map[string]struct {
		jobs int
		slow int32
	}{"another job's": {2, 1}, "its own, before its repeat": {1, 2}} {
		o := options(t, "mission", "")
		o.Time, o.Jobs, o.Controller = time.Second, c.jobs, slowOnce(c.slow, 4, panics)
		result, err := searchOnVirtualTime(t, o)
		require.ErrorContains(t, err, "still going", name)
		require.Equal(t, []verdict.Invariant{search.NoPanic}, result.Violated, name)
		assert.NotNil(t, result.Counterexample(), name)
	}
}
