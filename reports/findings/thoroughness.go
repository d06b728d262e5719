package findings

import (
	"fmt"
	"io"
	"strings"

	"github.com/morphsim/morphsim/verify/search"
)

// printThoroughness says how far a clean search went, and what it never reached.
func printThoroughness(w io.Writer, r *search.Result) {
	if s := r.Swept; s != nil {
		whose := "in the smallest world"
		if r.Shard != "" {
			whose = "of this shard's part of the smallest world"
		}
		fmt.Fprintf(w, "  %s, %s", whose, tried(s.SinglesTried, s.Singles, 1))
		if s.Pairs > 0 {
			fmt.Fprintf(w, ", and %s", tried(s.PairsTried, s.Pairs, 2))
		}
		fmt.Fprintln(w)
	}
	if n := r.Novelty; n != nil && n.Lately > 0 {
		fmt.Fprintf(w, "  new ground was still coming: %s reached some, %d in the last tenth\n", count(n.Runs, "run"), n.Lately)
	} else if n != nil {
		fmt.Fprintf(w, "  no new ground after run %d: %s reached some\n", n.LastRun, count(n.Runs, "run"))
	}
	for _, spec := range r.Specs {
		if spec.Runs < r.Runs {
			fmt.Fprintf(w, "  held to %s in %d of the runs: the others took no step that it describes\n", spec.Name, spec.Runs)
		}
	}
	printActions(w, r.Actions)
	if len(r.Situations) > 0 {
		printSituations(w, r)
	}
}

func tried(made, all, faults int) string {
	if made == all {
		return fmt.Sprintf("every %d-fault schedule was tried (%d)", faults, all)
	}
	return fmt.Sprintf("it tried %d of the %d %d-fault schedules", made, all, faults)
}

// printActions has a line for each spec, whose actions come together.
func printActions(w io.Writer, actions []search.ActionCount) {
	for len(actions) > 0 {
		spec, all := actions[0].Spec, 0
		var never []string
		for ; all < len(actions) && actions[all].Spec == spec; all++ {
			if actions[all].Runs == 0 {
				never = append(never, actions[all].Action)
			}
		}
		fmt.Fprintf(w, "  actions of %s, %d of %d taken", spec, all-len(never), all)
		if len(never) > 0 {
			fmt.Fprintf(w, "; never %s", strings.Join(never, ", "))
		}
		fmt.Fprintln(w)
		actions = actions[all:]
	}
}

func printSituations(w io.Writer, r *search.Result) {
	fmt.Fprintf(w, "  rare situations, %d of %d reached:\n", len(r.Situations)-len(r.NeverReached), len(r.Situations))
	for _, situation := range r.Situations {
		if situation.Runs > 0 {
			fmt.Fprintf(w, "  %9d  %s\n", situation.Runs, situation.Situation)
		}
	}
	for _, situation := range r.NeverReached {
		fmt.Fprintf(w, "  %9s  %s\n", "never", situation)
	}
}
