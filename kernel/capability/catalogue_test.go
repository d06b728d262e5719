package capability_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
)

func TestOnlyWhatPassedHereForThisNeedIsInstalled(t *testing.T) {
	catalogue := capability.NewCatalogue(engine, "operator")
	admit := func(name string) capability.Installation {
		report := catalogue.Admit(&capability.Trial{Need: kernel.Digest{1}, Contract: capability.DefaultAffine, Code: module(t, name)})
		return capability.Installation{Subject: report.Subject, Task: "task", Operation: "affine"}
	}
	passed, otherNeed := admit("plain"), admit("plain")
	otherNeed.Need[0]++

	assert.Equal(t, capability.NotAdmitted, catalogue.Install(admit("one-wrong")))
	assert.Equal(t, capability.NotAdmitted, catalogue.Install(otherNeed))
	assert.Equal(t, capability.NotAdmitted, capability.NewCatalogue(engine, "operator").Install(passed))
	assert.Empty(t, catalogue.Installed())
	assert.Empty(t, catalogue.Install(passed))
	assert.Equal(t, []capability.Installation{passed}, catalogue.Installed())
}

func TestACallMustCiteItsTasksModuleAndAdmission(t *testing.T) {
	catalogue := capability.NewCatalogue(engine, "operator")
	trial := &capability.Trial{Contract: capability.DefaultAffine, Code: module(t, "plain")}
	report := catalogue.Admit(trial)
	clear(trial.Code) // the catalogue has its own copy
	call := func(change func(*work.Invocation)) (int64, capability.Reason) {
		invocation := work.Invocation{
			Task: "task", Operation: "affine", Arguments: []work.Argument{{Value: work.Integer(31)}},
			Implementation: work.Implementation{Artifact: report.Artifact.Digest, Admission: report.Digest()},
		}
		change(&invocation)
		result, refusal := catalogue.Call(&invocation)
		if refusal != nil {
			return 0, refusal.Reason
		}
		return result.Value, ""
	}
	_, reason := call(func(*work.Invocation) {})
	assert.Equal(t, capability.NotInstalled, reason, "admission alone")

	require.Empty(t, catalogue.Install(capability.Installation{Subject: report.Subject, Task: "task", Operation: "affine"}))
	value, _ := call(func(*work.Invocation) {})
	assert.EqualValues(t, 100, value)
	for want, changes := range map[capability.Reason][]func(*work.Invocation){
		capability.NotInstalled: {
			func(i *work.Invocation) { i.Task = "other" },
			func(i *work.Invocation) { i.Artifact[0]++ },
			func(i *work.Invocation) { i.Admission[0]++ },
		},
		capability.OutsideContract: {
			func(i *work.Invocation) { i.Arguments[0].Data = "256" },
			func(i *work.Invocation) { i.Arguments[0].Data = "x" },
		},
	} {
		for _, change := range changes {
			_, reason := call(change)
			assert.Equal(t, want, reason)
		}
	}
}
