package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
)

type lit bool

func (l lit) TLAString() string { return map[lit]string{false: "off", true: "on"}[l] }

func TestStepsGiveTheSameAnswerWhenItIsRemembered(t *testing.T) {
	type fuse struct{ Lamp lit }
	spec := tla.Source{Name: "Fuse.tla", Text: "---- MODULE Fuse ----\nVARIABLE lamp\nInit == lamp = \"on\"\nNext == lamp = \"on\" /\\ lamp' = \"off\"\n===="}
	steps, on, off := conformance.NewSteps[fuse](spec, "INIT Init NEXT Next"), fuse{true}, fuse{false}
	refusal := func(why string, err error) string {
		require.NoError(t, err)
		return why
	}
	for range 2 {
		assert.Empty(t, refusal(steps.Start(on)))
		assert.Contains(t, refusal(steps.Start(off)), "does not start")
		assert.Empty(t, refusal(steps.Step(on, off, 0, nil)))
		assert.Empty(t, refusal(steps.Step(off, off, 0, nil)))
		assert.Equal(t, `no action of Fuse.tla takes lamp from "off" to "on"`, refusal(steps.Step(off, on, 0, nil)))
	}
	_, err := conformance.NewSteps[struct{ Other bool }](spec, "INIT Init NEXT Next").Start(struct{ Other bool }{})
	require.ErrorContains(t, err, "has no variable")
}
