package mission

import (
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// events lists the kinds of event that this package's worlds record.
var events = trace.Kinds{
	new(trace.Mission), new(trace.Phase), new(trace.Task), new(trace.Meter), new(trace.Artifact), new(trace.Report),
}

// tell is their story.Teller. All but the phases is background to a transition.
func tell(event trace.Event) (story.Sentence, bool) {
	sentence, known := word(event)
	sentence.Background = sentence.Tone != story.Heading
	return sentence, known
}

func word(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Mission:
		return story.Say("has %d phases and %d units; a specialist is forecast in %v and needed in %v",
			body.Phases, body.RoleBudget, body.Forecast, body.Need), true
	case *trace.Phase:
		return story.Say("phase %d", body.Phase).In(story.Heading), true
	case *trace.Task:
		return story.Say("gets the %s task %s, version %d", body.Type, body.ID, body.Version), true
	case *trace.Meter:
		if body.Stopped {
			return story.Say("stops the mission: the budget is spent").In(story.Trouble), true
		}
		return story.Say("charges %d for the phase", body.Units), true
	case *trace.Artifact:
		return story.Say("completes %s, version %d: %d/%d%s", body.ID, body.Version,
			body.Value.Numerator, body.Value.Denominator, story.Optional(", by ", body.Specialist)), true
	case *trace.Report:
		return story.Say("reports on %d tasks", len(body.Entries)), true
	}
	return story.Sentence{}, false
}
