package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/search"
)

// brokenScenario is the one in which every assumption can be broken.
const brokenScenario = "contention"

// controlRuns is the length of the search in which nothing is broken.
const controlRuns = 1000

// assumptions searches the kernel once for each assumption, with a fixture that breaks it.
func (w *writer) assumptions(ctx context.Context) (Part, error) {
	return w.breakEach(ctx, world.Assumptions(), search.DefaultRuns, controlRuns)
}

func (w *writer) breakEach(ctx context.Context, assumptions []world.Assumption, mostRuns, controlRuns int) (Part, error) {
	results, err := w.suite.Assumptions(ctx, brokenScenario, assumptions, mostRuns, controlRuns)
	if err != nil {
		return Part{}, err
	}
	caption := fmt.Sprintf("What a search of %s, with seed %d, finds in the kernel when a fixture breaks one assumption. "+
		"Runs are counted to the first violation, or to the end if there is none, and faults after shrinking.", brokenScenario, search.DefaultSeed)
	rows := w.folder.Table("tables/assumptions", caption, table.Column{Title: "broken assumption"}, table.Column{Title: "violated invariant"},
		numbers("runs"), numbers("faults"), table.Column{Title: "also violated", Minor: true})
	part := Part{Name: "broken assumptions", File: "tables/assumptions.md", Summary: fmt.Sprintf("%d assumptions, each broken alone, and a search with none broken.", len(assumptions))}
	w.macros.Comment("The invariant that each broken assumption breaks.")
	w.macros.Define("assumptions", table.Count(len(assumptions)), "")
	w.macros.Define("unbroken runs", table.Count(controlRuns), "")
	for _, result := range results {
		rows.Add(w.recordSearch(result)...)
		if problem := problemOf(result); problem != "" {
			part.Problems = append(part.Problems, problem)
		}
	}
	return part, nil
}

// recordSearch saves what a search found, as a file that replays and as a timeline, and returns its row.
func (w *writer) recordSearch(result *search.Result) []table.Cell {
	name := string(result.Break)
	if name == "" {
		name = "none"
	}
	replay := result.Counterexample()
	if replay == nil {
		return []table.Cell{table.Name(name), table.Name("none"), table.Number(result.Runs), table.Decimal(""), table.Name("")}
	}
	replay.File = "failures/" + name + ".yaml"
	w.folder.Write(replay.File, string(replay.Failure.Marshal()))
	var story strings.Builder
	findings.Printer{}.PrintFailure(&story, replay, fmt.Sprintf("Run %d, after shrinking", result.Shrunk.Run))
	w.folder.Write("failures/"+name+".txt", story.String())
	var violated []string
	for _, invariant := range result.Violated {
		violated = append(violated, string(invariant))
	}
	w.macros.Define(name+" breaks", violated[0], "")
	return []table.Cell{
		table.Name(name), table.Name(violated[0]), table.Number(result.Shrunk.Run), table.Number(result.Shrunk.Faults), table.Name(strings.Join(violated[1:], ", ")),
	}
}

func problemOf(result *search.Result) string {
	switch {
	case result.Break == "" && len(result.Violated) > 0:
		return fmt.Sprintf("%s is violated with no assumption broken", result.Violated[0])
	case result.Break != "" && !slices.Contains(result.Violated, result.Sought):
		return fmt.Sprintf("breaking %s did not violate %s in %s runs", result.Break, result.Sought, table.Count(result.Runs))
	}
	return ""
}
