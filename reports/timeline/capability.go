package timeline

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/sim/trace"
)

func (*narrator) capability(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.CapabilityTask:
		var missing []string
		for _, m := range body.Missing {
			missing = append(missing, string(m.Operation))
		}
		return say("gives %s no implementation of %s%s", body.Task, list(missing), wording.Optional(", and no approval to ", body.Forbidden)), true
	case *trace.ModuleListing:
		return listed(body.Records).folding(), true
	case *trace.ModuleSubmission:
		return say("submits module %s, of %d bytes%s", digestOf(body.Code), len(body.Code), otherThan(event.Actor, body.By)), true
	case *trace.ModuleReview:
		return reviewed(body).folding(), true
	case *trace.ModuleReading:
		if body.Served != body.Asked {
			return say("serves %d bytes with the digest %s, in place of module %s", body.Served.Length, body.Served.Digest, body.Asked.Digest).in(Trouble), true
		}
		return say("serves module %s, to %s", body.Asked.Digest, body.For).folding(), true
	case *trace.ModuleTrial:
		return tried(event.Actor, body).folding(), true
	case *trace.ModuleInstallation:
		return say("installs module %s as %s, for %s", body.Module.Digest, body.Operation, body.Task), true
	case *trace.ModuleCall:
		if body.Reason != "" {
			return say("runs module %s on %d for %s: %s", body.Module.Digest, body.Input, body.Invocation, body.Reason).in(Trouble), true
		}
		return say("runs module %s on %d for %s, and gets %d", body.Module.Digest, body.Input, body.Invocation, body.Output).folding(), true
	case *trace.ModuleCatalogue:
		var held []string
		for _, installed := range body.Installed {
			held = append(held, fmt.Sprintf("%s for %s", installed.Module.Digest, installed.Task))
		}
		if held == nil {
			return say("ends with an empty catalogue"), true
		}
		return say("ends with the catalogue %s", list(held)), true
	case *trace.Fault:
		text, known := spoilings[trace.Fault{Do: body.Do, What: body.What}]
		return sentence{text: text, tone: Trouble}, known
	case *trace.Append:
		return acquiring(body)
	}
	return sentence{}, false
}

var spoilings = map[trace.Fault]string{
	{Do: faults.Corrupt, What: faults.Artifact}:    "flips a bit of a module",
	{Do: faults.Corrupt, What: faults.Module}:      "writes a module that is wrong on one input",
	{Do: faults.Truncate, What: faults.Artifact}:   "loses the last byte of a module",
	{Do: faults.Truncate, What: faults.Review}:     "allows one byte too few",
	{Do: faults.Substitute, What: faults.Artifact}: "swaps a module's bytes for another's",
	{Do: faults.Substitute, What: faults.Record}:   "has a record name wrong code, by its correct digest",
	{Do: faults.Substitute, What: faults.Review}:   "takes up another module than the one asked for",
	{Do: faults.Twin, What: faults.Record}:         "gains a second record of one key",
	{Do: faults.Age, What: faults.Record}:          "has a record expire",
}

// acquiringRecords names an acquirer's records, whose content the services' own sentences have told.
var acquiringRecords = map[trace.RecordType]string{
	"capability_search": "what the search found", "capability_approval": "the approver's answer", "capability_review": "the review",
	"capability_examination": "the examiner's verdict", "capability_admission": "the verdict of admission", "capability_outcome": "the need is met",
}

func acquiring(record *trace.Append) (sentence, bool) {
	what, known := acquiringRecords[record.Type]
	task := strings.TrimPrefix(string(record.Journal), "task/")
	switch {
	case !known || record.Reason == "":
	case record.Type == "capability_approval":
		return say("journals for %s: it has no grant, for %s", task, record.Reason).in(Trouble), true
	default:
		return say("journals for %s: the need is refused for %s", task, record.Reason).in(Trouble), true
	}
	return say("journals for %s: %s", task, what), known
}

func digestOf(code []byte) trace.Digest { return sha256.Sum256(code) }

// otherThan names the principal behind a service, unless the two have one name.
func otherThan(service trace.Actor, principal trace.Principal) string {
	if string(service) == string(principal) {
		return ""
	}
	return ", as " + string(principal)
}

func listed(records []trace.ModuleRecord) sentence {
	if len(records) == 0 {
		return say("lists no record")
	}
	const never = 1 << 52
	texts := make([]string, len(records))
	for i, r := range records {
		key := r.Key
		texts[i] = fmt.Sprintf("module %s as %s(a=%d,b=%d) of %s in %s under %s",
			r.Module.Digest, key.Contract.Name, key.Contract.A, key.Contract.B, key.Owner, key.Scope, key.Profile)
		if r.Expires < never {
			texts[i] += fmt.Sprintf(" until %d", r.Expires)
		}
	}
	return say("lists %s", list(texts))
}

func reviewed(review *trace.ModuleReview) sentence {
	if review.Module != review.Asked {
		return say("lets %d bytes of module %s be read, when asked about %s", review.Budget, review.Module.Digest, review.Asked.Digest)
	}
	return say("lets %d bytes of module %s be read", review.Budget, review.Module.Digest)
}

func tried(service trace.Actor, trial *trace.ModuleTrial) sentence {
	stage := "examination"
	if trial.For == trace.OpAdmit {
		stage = "admission"
	}
	s := say("runs the %s of module %s%s: %d of %d cases pass%s",
		stage, digestOf(trial.Code), otherThan(service, trial.By), trial.Passed, trial.Cases, wording.Optional(", so it fails for ", trial.Reason))
	if trial.Reason != "" {
		return s.in(Trouble)
	}
	return s
}
