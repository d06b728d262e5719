package oracle

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges, as part of measured-evidence, that a claim is admitted exactly when its grant holds and is for it.

// objections lists the reasons to refuse a claim at some time, before any job.
func (j *Observer) objections(c *claim, at trace.Time) []trace.Reason {
	if c.grant.Proposal == nil {
		return nil
	}
	reasons := j.replies.Objections(c.grant, at)
	if c.jobs == nil {
		return reasons
	}
	text, _ := json.Marshal(struct { // it has only text and numbers
		Path        string        `json:"path"`
		Directories *trace.Figure `json:"directories,omitempty"`
		FileBytes   *trace.Figure `json:"file_bytes,omitempty"`
	}{c.Path, c.Directories, c.FileBytes})
	if !slices.Contains(c.grant.Observations, trace.Observation{Name: "claim", Digest: sha256.Sum256(text)}) {
		reasons = append(reasons, "missing_observation")
	}
	if !slices.EqualFunc(c.grant.Plan, c.jobs.Inputs, func(step trace.Step, input trace.Digest) bool {
		return step.Verb == "measure" && step.Owner != "" && step.Owner != "store" && step.Input == input && step.Undo == "" && step.Units == 0
	}) {
		reasons = append(reasons, "wrong_plan")
	}
	return reasons
}

// checkAdmission goes by when the coordinator first tried to write, since its record may be slow to reach the store.
func (j *Observer) checkAdmission(c *claim) {
	if reasons := j.objections(c, c.firstWrite); len(reasons) > 0 {
		j.Violate(measuredEvidence, "the claim about %s is admitted, and should be refused as %s", c.Path, reasons[0])
	}
	c.admitted = true
}
