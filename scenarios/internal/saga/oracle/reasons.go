package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var refusals = []verdict.Situation{"refused: sealed", "refused: unsent", "refused: never_arrived", "refused: unavailable", "refused: in_doubt", "refused: withdrawn"}

// Reasons notes each reason for which a journal says that a key or a saga was given up.
var Reasons = judge.Judge{Situations: refusals, Read: func(run *judge.Run) {
	for _, e := range run.Events() {
		if record, journalled := e.Body.(*event.Journalled); journalled && record.Reason != "" {
			if at := slices.Index(refusals, verdict.Situation("refused: "+record.Reason)); at >= 0 {
				run.Reach(refusals[at])
			}
		}
	}
}}
