package oracle

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file follows a module from its submission to its installation.

const (
	domainSize       = 256
	examinationCases = 16
	maxSubmissions   = 1 + 3
)

// A trial is an examination or an admission, marked anew.
type trial struct {
	*trace.ModuleTrial
	at     trace.Actor
	module trace.Module
	// right counts the distinct inputs of the domain that got the right answer.
	right int
	// passed says that this is as many as the trial must have.
	passed bool
}

// A report is a verdict as a journal or a brief holds it.
type report struct {
	Need          trace.Digest
	Artifact      trace.Module
	By            trace.Principal
	Cases, Passed int
	Fuel          int64
	Reason        trace.Reason
}

func (t *trial) report() report {
	return report{Need: t.Need, Artifact: t.module, By: t.By, Cases: t.Cases, Passed: t.Passed, Fuel: t.Fuel, Reason: t.Reason}
}

func moduleOf(code []byte) trace.Module {
	return trace.Module{Digest: sha256.Sum256(code), Length: len(code)}
}

// expected is the contract affine, in the arithmetic of a byte.
func expected(contract trace.Contract, x int64) int64 {
	return int64(byte(contract.A)*byte(x) + byte(contract.B))
}

// passed returns a trial that a module passed, or nil.
func passed(trials []*trial, module trace.Module) *trial {
	return find(trials, func(t *trial) bool { return t.module == module && t.passed })
}

func (j *observer) submitted(by trace.Actor, n *need, submission *trace.ModuleSubmission) {
	j.spend(by, n, n.task.Maker)
	earlier := len(n.submissions)
	n.submissions, n.candidates = append(n.submissions, submission), append(n.candidates, moduleOf(submission.Code))
	switch {
	case !n.authored() && !n.absent:
		j.Violate(oneFreshRecord, "a module is generated for %s, whose journal holds no search that came up empty", n)
	case !n.authored() && earlier > 0:
		j.Violate(boundedCorrections, "a second module is generated for %s", n)
	case earlier >= maxSubmissions:
		j.Violate(boundedCorrections, "%s gets correction %d", n, earlier)
	case earlier != len(n.failures):
		j.Violate(boundedCorrections, "%s gets submission %d, with %d failed verdicts on record", n, earlier+1, len(n.failures))
	case !n.briefs(submission.Brief):
		j.Violate(trueVerdicts, "the maker of %s was not told exactly the contract and the failed verdicts", n)
	}
	if find(j.needs, func(other *need) bool {
		return other != n && other.absent && len(other.submissions) > 0 && other.key() == n.key()
	}) != nil {
		j.Reach(twoGenerations)
	}
}

// briefs reports whether a text says all that a maker may know, and nothing else.
func (n *need) briefs(text string) bool {
	var brief struct {
		Need     trace.Digest
		Contract trace.Contract
		Failures []report
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&brief) == nil && brief.Need == n.digest && brief.Contract == n.contract && slices.Equal(brief.Failures, n.failures)
}

// mark counts a trial's right answers.
func mark(contract trace.Contract, event *trace.ModuleTrial) (right int) {
	var counted [domainSize]bool
	for i, x := range event.Inputs[:min(len(event.Inputs), len(event.Answers))] {
		if 0 <= x && x < domainSize && !counted[x] && event.Answers[i] == expected(contract, x) {
			counted[x] = true
			right++
		}
	}
	return right
}

func (j *observer) tried(at trace.Actor, n *need, event *trace.ModuleTrial) {
	j.fuel += event.Fuel
	t := &trial{ModuleTrial: event, at: at, module: moduleOf(event.Code), right: mark(n.contract, event)}
	if !slices.Contains(n.candidates, t.module) {
		j.Violate(sameBytes, "%s tried %s for %s, which is not what was submitted or recorded", at, t.module.Digest, n)
	}
	cases := domainSize
	if event.For == trace.OpExamine {
		cases = examinationCases
		t.passed, n.examinations = t.right == cases, append(n.examinations, t)
	} else {
		t.passed = t.right == cases
		j.admitting(n, t)
	}
	if event.Cases != cases || event.Passed != t.right || t.passed != (event.Reason == "") {
		j.Violate(trueVerdicts, "%s says that %s passed %d of %d cases, for which it gives the verdict %q, and %d of %d answers are right",
			at, t.module.Digest, event.Passed, event.Cases, event.Reason, t.right, cases)
	}
	if n.authored() && !n.separate(t) {
		n.justify("same_principal")
	}
}

func (j *observer) admitting(n *need, t *trial) {
	if find(n.admissions, func(earlier *trial) bool { return earlier.module == t.module }) != nil {
		j.Reach(triedAgain)
	}
	n.admissions = append(n.admissions, t)
	switch {
	case n.authored() && passed(n.examinations, t.module) == nil:
		j.Violate(sameBytes, "%s is put to admission for %s, and has not passed all of the examiner's cases", t.module.Digest, n)
	case t.passed:
	case n.authored():
		j.Reach(missedByExam)
	default:
		n.justify(t.Reason)
	}
}

// separate reports whether the principal of a trial has had no other part in its module.
func (n *need) separate(t *trial) bool {
	wrote := find(n.submissions, func(s *trace.ModuleSubmission) bool { return s.By == t.By })
	examined := find(n.examinations, func(e *trial) bool { return e.By == t.By })
	return wrote == nil && (examined == nil || t.For == trace.OpExamine)
}

// reported holds a journalled verdict against the trials that were really run.
func (j *observer) reported(n *need, trials []*trial, r report) {
	t := find(trials, func(t *trial) bool { return t.report() == r })
	switch {
	case t == nil && r.Cases == domainSize:
		j.Violate(admittedHere, "the journal of %s holds an admission of %s that was not run for this need", n, r.Artifact.Digest)
	case t == nil:
		j.Violate(trueVerdicts, "the journal of %s holds a verdict on %s that no trial gave", n, r.Artifact.Digest)
	case !t.passed:
		n.failures = append(n.failures, r)
	}
}

func (j *observer) installed(at trace.Actor, n *need, event *trace.ModuleInstallation) {
	j.spend(at, n, trace.OpInstall)
	n.installation, n.runtime = event, at
	admission, examination := passed(n.admissions, event.Module), passed(n.examinations, event.Module)
	switch {
	case admission == nil || admission.at != at:
		j.Violate(admittedHere, "%s installed %s for %s, and had not seen it pass admission for that need", at, event.Module.Digest, n)
	case event.Task != n.task.Task || event.Operation != n.operation:
		j.Violate(admittedHere, "%s installed the module of %s as %s of %s", at, n, event.Operation, event.Task)
	case n.refusal != "":
		j.Violate(trueRefusal, "%s installed a module for %s, whose need was refused", at, n)
	case len(n.candidates) == 0 || n.candidates[len(n.candidates)-1] != event.Module:
		j.Violate(sameBytes, "%s installed %s for %s, which is not the latest candidate", at, event.Module.Digest, n)
	case examination != nil && (!n.separate(examination) || !n.separate(admission)):
		j.Violate(separatePrincipals, "the module of %s was examined by %s and admitted by %s, and one principal had two parts", n, examination.By, admission.By)
	case n.warm:
		j.Reach(foundInMemory)
	case len(n.submissions) == maxSubmissions:
		j.Reach(lastCorrection)
	}
}
