package oracle

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file follows a module from its submission to its installation.

const (
	admissionCases   = 256
	examinationCases = 16
	maxSubmissions   = 1 + 3

	samePrincipal trace.Reason = "same_principal"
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
	// said is the report that the task was given, or nil if that was none on these bytes and cases.
	said *report
}

// principal returns who a trial, which may be nil, was said to be by.
func (t *trial) principal() trace.Principal {
	if t == nil || t.said == nil {
		return ""
	}
	return t.said.By
}

// cleared reports whether the task was told, and had no way to doubt, that the module passed.
func (t *trial) cleared() bool {
	return t.said != nil && t.said.Reason == "" && (t.passed || *t.said != t.report())
}

// A report is a verdict as a journal or a brief holds it.
type report struct {
	Need     trace.Digest    `json:"need"`
	Artifact trace.Module    `json:"artifact"`
	By       trace.Principal `json:"by"`
	Cases    int             `json:"cases"`
	Passed   int             `json:"passed"`
	Fuel     int64           `json:"fuel"`
	Reason   trace.Reason    `json:"reason,omitempty"`
}

func (t *trial) report() report {
	return report{Need: t.Need, Artifact: t.module, By: t.By, Cases: t.Cases, Passed: t.Passed, Fuel: t.Fuel, Reason: t.Reason}
}

func moduleOf(code []byte) trace.Module {
	return trace.Module{Digest: sha256.Sum256(code), Length: len(code)}
}

// passed returns a trial that a module passed, or nil.
func passed(trials []*trial, module trace.Module) *trial {
	return find(trials, func(t *trial) bool { return t.module == module && t.passed })
}

func (j *observer) submitted(by trace.Actor, n *need, submission *trace.ModuleSubmission) {
	j.spend(by, n, n.task.Maker)
	earlier := len(n.submissions)
	n.author, n.examination, n.admission = submission.By, nil, nil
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

func (j *observer) tried(at trace.Actor, n *need, event *trace.ModuleTrial) {
	j.fuel += event.Fuel
	t := &trial{ModuleTrial: event, at: at, module: moduleOf(event.Code), right: mark(n.contract, event)}
	t.said = new(t.report())
	if !slices.Contains(n.candidates, t.module) {
		j.Violate(sameBytes, "%s tried %s for %s, which is not what was submitted or recorded", at, t.module.Digest, n)
	}
	cases := admissionCases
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
	if t.passed && event.Series != nil && !slices.ContainsFunc(event.Series, func(input []int64) bool { return len(input) > 1 }) {
		j.Violate(trueVerdicts, "%s passes %s on single values, whose variance is always 0", at, t.module.Digest)
	}
	// An examination may miss the one input on which a module fails, and no other flaw.
	flaw, known := n.built[t.module]
	missed := t.passed && event.For == trace.OpExamine && slices.Contains(flawsOfOneInput, flaw)
	if known && event.Reason != flaw && !missed {
		j.Violate(trueVerdicts, "%s gives %s the verdict %q, and it was built to deserve %q", at, t.module.Digest, event.Reason, flaw)
	}
}

var flawsOfOneInput = []trace.Reason{"wrong_answer", "trap", "out_of_fuel", "too_deep"}

// build takes in the flaw of the latest candidate.
func (n *need) build(flaw trace.Reason) {
	if n.built == nil {
		n.built = map[trace.Module]trace.Reason{}
	}
	if len(n.candidates) > 0 {
		n.built[n.candidates[len(n.candidates)-1]] = flaw
	}
}

func (j *observer) admitting(n *need, t *trial) {
	if find(n.admissions, func(earlier *trial) bool { return earlier.module == t.module }) != nil {
		j.Reach(triedAgain)
	}
	n.admissions = append(n.admissions, t)
	cleared := func(e *trial) bool { return e.module == t.module && e.cleared() }
	switch {
	case n.authored() && find(n.examinations, cleared) == nil:
		j.Violate(sameBytes, "%s is put to admission for %s, and has not passed all of the examiner's cases", t.module.Digest, n)
	case t.passed && n.contract.Name == variance && !triesEdges(t.Series):
		j.Violate(admittedHere, "%s is admitted for %s, and was not tried on the edges of its contract", t.module.Digest, n)
	case !t.passed && n.authored():
		j.Reach(missedByExam)
	}
}

// reported holds a journalled verdict against what was said of the trials that were really
// run, and returns the one that it is of, or nil.
func (j *observer) reported(n *need, trials []*trial, r report) *trial {
	t := find(trials, func(t *trial) bool { return t.said != nil && *t.said == r })
	switch {
	case t == nil && r.Cases == admissionCases:
		j.Violate(admittedHere, "the journal of %s holds an admission of %s that was not run for this need", n, r.Artifact.Digest)
	case t == nil:
		j.Violate(trueVerdicts, "the journal of %s holds a verdict on %s that no trial gave", n, r.Artifact.Digest)
	case !t.cleared():
		n.failures = append(n.failures, r)
	}
	if t != nil && r.Reason != "" {
		j.Reach(workgraph.Refused(r.Reason))
	}
	return t
}

// examined and admitted take in the journal's verdicts, and say what the need must then be refused for.

func (j *observer) examined(n *need, r report) {
	if n.examination = j.reported(n, n.examinations, r); r.By == n.author {
		n.due = samePrincipal
	}
}

func (j *observer) admitted(n *need, r report) {
	switch n.admission = j.reported(n, n.admissions, r); {
	case !n.authored():
		n.due = r.Reason
	case r.By == n.author || n.examination != nil && r.By == n.examination.principal():
		n.due = samePrincipal
	}
}

func (j *observer) installed(at trace.Actor, n *need, event *trace.ModuleInstallation) {
	j.spend(at, n, trace.OpInstall)
	n.installation, n.runtime, j.installations = event, at, append(j.installations, n)
	admission, examination := passed(n.admissions, event.Module), cmp.Or(n.examination, passed(n.examinations, event.Module))
	parts := []trace.Principal{n.author, examination.principal(), cmp.Or(n.admission, admission).principal()}
	switch {
	case admission == nil || admission.at != at:
		j.Violate(admittedHere, "%s installed %s for %s, and had not seen it pass admission for that need", at, event.Module.Digest, n)
	case event.Task != n.task.Task || event.Operation != n.operation:
		j.Violate(admittedHere, "%s installed the module of %s as %s of %s", at, n, event.Operation, event.Task)
	case n.refusal != "":
		j.Violate(trueRefusal, "%s installed a module for %s, whose need was refused", at, n)
	case len(n.candidates) == 0 || n.candidates[len(n.candidates)-1] != event.Module:
		j.Violate(sameBytes, "%s installed %s for %s, which is not the latest candidate", at, event.Module.Digest, n)
	case examination != nil && len(slices.Compact(slices.Sorted(slices.Values(parts)))) < len(parts):
		j.Violate(separatePrincipals, "the module of %s was written, examined and admitted by %v, and one principal had two parts", n, parts)
	case n.admission == nil || !n.admission.cleared() || n.admission.module != event.Module:
		j.Violate(admittedHere, "%s installed %s for %s, whose journal does not say that it passed admission", at, event.Module.Digest, n)
	case n.warm:
		j.Reach(foundInMemory)
	case len(n.submissions) == maxSubmissions:
		j.Reach(lastCorrection)
	}
}
