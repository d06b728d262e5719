package workshop

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// Events lists the kinds of event that this package's worlds record.
var Events = trace.Kinds{
	new(trace.CapabilityTask), new(trace.ModuleListing), new(trace.ModuleSubmission), new(trace.ModuleReview), new(trace.ModuleReading), new(trace.ModuleTrial), new(trace.ModuleInstallation), new(trace.ModuleCall), new(trace.ModuleCatalogue),
	new(oracle.Lie), new(oracle.Built), new(oracle.Remembered),
}

// Tell is their story.Teller.
func Tell(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.CapabilityTask:
		var missing []string
		for _, m := range body.Missing {
			missing = append(missing, string(m.Operation))
		}
		return story.Say("gives %s no implementation of %s%s", body.Task, story.List(missing), story.Optional(", and no approval to ", body.Forbidden)), true
	case *trace.ModuleListing:
		return listed(body.Records).Folding(), true
	case *trace.ModuleSubmission:
		return story.Say("submits module %s, of %d bytes%s", digestOf(body.Code), len(body.Code), otherThan(event.Actor, body.By)), true
	case *trace.ModuleReview:
		return reviewed(body).Folding(), true
	case *trace.ModuleReading:
		if body.Served != body.Asked {
			return story.Say("serves %d bytes with the digest %s, in place of module %s", body.Served.Length, body.Served.Digest, body.Asked.Digest).In(story.Trouble), true
		}
		return story.Say("serves module %s, to %s", body.Asked.Digest, body.For).Folding(), true
	case *trace.ModuleTrial:
		return tried(event.Actor, body).Folding(), true
	case *trace.ModuleInstallation:
		return story.Say("installs module %s as %s, for %s", body.Module.Digest, body.Operation, body.Task), true
	case *trace.ModuleCall:
		if body.Reason != "" {
			return story.Say("runs module %s on %d for %s: %s", body.Module.Digest, body.Input, body.Invocation, body.Reason).In(story.Trouble), true
		}
		return story.Say("runs module %s on %d for %s, and gets %d", body.Module.Digest, body.Input, body.Invocation, body.Output).Folding(), true
	case *trace.ModuleCatalogue:
		var held []string
		for _, installed := range body.Installed {
			held = append(held, fmt.Sprintf("%s for %s", installed.Module.Digest, installed.Task))
		}
		if held == nil {
			return story.Say("ends with an empty catalogue"), true
		}
		return story.Say("ends with the catalogue %s", story.List(held)), true
	case *oracle.Lie:
		if body.Refused {
			return story.Say("in fact refuses to %s%s", body.For, story.Optional(", as ", body.Reason)).In(story.Trouble), true
		}
		return story.Say("in fact answers %.400q", body.Output).In(story.Trouble), true
	case *oracle.Built:
		if body.Flaw != "" {
			return story.Say("has built a module that deserves %s", body.Flaw).In(story.Trouble), true
		}
		return story.Say("has built a sound module"), true
	case *oracle.Remembered:
		return story.Say("remembers module %s until %d", body.Record.Module.Digest, body.Record.Expires), true
	case *trace.Fault:
		text, known := spoilings[trace.Fault{Do: body.Do, What: body.What}]
		return story.Sentence{Text: text, Tone: story.Trouble}, known
	case *trace.Append:
		return acquiring(body)
	}
	return story.Sentence{}, false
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

func acquiring(record *trace.Append) (story.Sentence, bool) {
	what, known := acquiringRecords[record.Type]
	task := strings.TrimPrefix(string(record.Journal), "task/")
	switch {
	case !known || record.Reason == "":
	case record.Type == "capability_approval":
		return story.Say("journals for %s: it has no grant, for %s", task, record.Reason).In(story.Trouble), true
	default:
		return story.Say("journals for %s: the need is refused for %s", task, record.Reason).In(story.Trouble), true
	}
	return story.Say("journals for %s: %s", task, what), known
}

func digestOf(code []byte) trace.Digest { return sha256.Sum256(code) }

// otherThan names the principal behind a service, unless the two have one name.
func otherThan(service trace.Actor, principal trace.Principal) string {
	if string(service) == string(principal) {
		return ""
	}
	return ", as " + string(principal)
}

func listed(records []trace.ModuleRecord) story.Sentence {
	if len(records) == 0 {
		return story.Say("lists no record")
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
	return story.Say("lists %s", story.List(texts))
}

func reviewed(review *trace.ModuleReview) story.Sentence {
	if review.Module != review.Asked {
		return story.Say("lets %d bytes of module %s be read, when asked about %s", review.Budget, review.Module.Digest, review.Asked.Digest)
	}
	return story.Say("lets %d bytes of module %s be read", review.Budget, review.Module.Digest)
}

func tried(service trace.Actor, trial *trace.ModuleTrial) story.Sentence {
	stage := "examination"
	if trial.For == trace.OpAdmit {
		stage = "admission"
	}
	s := story.Say("runs the %s of module %s%s: %d of %d cases pass%s",
		stage, digestOf(trial.Code), otherThan(service, trial.By), trial.Passed, trial.Cases, story.Optional(", so it fails for ", trial.Reason))
	if trial.Reason != "" {
		return s.In(story.Trouble)
	}
	return s
}
