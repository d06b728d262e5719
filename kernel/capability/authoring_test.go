package capability_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
)

func authoring(t *testing.T, drafts ...string) *rig {
	r := newRig(t, drafts...)
	r.authored = true
	return r
}

func TestAnAuthoredModuleIsExaminedThenAdmitted(t *testing.T) {
	r := authoring(t, "affine")
	assert.Equal(t, "100", r.run())
	assert.Equal(t, "approve author review read examine read admit approve install compute", r.asked())
}

func TestFifteenOfSixteenFailsAndStaysOnRecord(t *testing.T) {
	r := authoring(t, "one-wrong", "plain")
	require.Equal(t, "100", r.run())
	assert.Equal(t, 1, strings.Count(r.asked(), "admit"))

	verdicts := r.journal(capability.ExaminationRecord)
	require.Len(t, verdicts, 2)
	failed := decoded[capability.Report](t, verdicts[0].Data)
	assert.Equal(t, []int{15, 16}, []int{failed.Passed, failed.Cases})
	assert.Equal(t, []capability.Report{failed}, r.briefs[1].Failures)
}

func TestAFailedAdmissionCostsACorrection(t *testing.T) {
	r := authoring(t, "trap", "plain")
	require.Equal(t, "100", r.run())
	failed := r.briefs[1].Failures[0]
	assert.Equal(t, []any{kernel.Principal("operator"), capability.Trap}, []any{failed.By, failed.Reason})
}

func TestThereAreThreeCorrectionsAndNoFourth(t *testing.T) {
	for failures, want := range map[int]string{3: "100", 4: "no_corrections_left"} {
		r := authoring(t, append(slices.Repeat([]string{"one-wrong"}, failures), "plain")...)
		assert.Equal(t, want, r.run())
		assert.Len(t, r.briefs, 4)
		assert.Len(t, r.journal(capability.ExaminationRecord), 4)
	}
}

func TestNoPrincipalHasTwoParts(t *testing.T) {
	for _, c := range []struct{ author, examiner kernel.Principal }{{"one", "one"}, {"operator", "examiner"}, {"author", "operator"}} {
		r := authoring(t, "plain")
		r.author, r.examiner = c.author, c.examiner
		assert.Equal(t, "same_principal", r.run(), c)
		assert.Empty(t, r.catalogue.Installed())
	}
}

func TestBytesSwappedAfterExaminationAreNotAdmitted(t *testing.T) {
	r := authoring(t, "plain")
	r.spoil = func(reply *kernel.Reply) {
		if reply.Request.Op == capability.OpExamine {
			code := r.modules[r.keep("plain").Digest]
			code[len(code)-1]++
		}
	}
	assert.Equal(t, "wrong_digest", r.run())
	assert.NotContains(t, r.asked(), "admit")
}

func TestAnExaminationOfTooFewCasesIsRefused(t *testing.T) {
	r := authoring(t, "plain")
	alter(r, capability.OpExamine, func(report *capability.Report) { report.Cases, report.Passed = 15, 15 })
	assert.Equal(t, "wrong_report", r.run())
}
