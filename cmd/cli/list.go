package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

// A listing is named sections of what is built in.
type listing []listSection

type listSection struct {
	Title string     `json:"section"`
	Items []listItem `json:"items"`
}

type listItem struct {
	Name    string `json:"name"`
	Detail  string `json:"detail,omitempty"`
	Summary string `json:"summary,omitempty"`
}

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [SCENARIO]",
		Short:   "Show the built-in studies and scenarios, or every name that a study of one scenario can use",
		Example: "  morphsim list\n  morphsim list mission",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listBuiltins(cmd)
			}
			name := args[0]
			if !saga.IsPath(name) {
				name = strings.ToLower(strings.TrimSpace(name))
			}
			scenario, err := catalogueOf(cmd).Scenario(name)
			if err != nil {
				return err
			}
			sections := describeScenario(scenario)
			return printResult(cmd, sections, func(w io.Writer) {
				fmt.Fprintf(w, "%s: %s\n\n", scenario.Name, scenario.Summary)
				sections.print(w)
			})
		},
	}
}

func listBuiltins(cmd *cobra.Command) error {
	var studies []listItem
	names := runner.Options{Catalogue: catalogueOf(cmd)}.Names()
	for _, name := range names.Studies() {
		s, err := study.Load(name, names)
		if err != nil {
			return err
		}
		studies = append(studies, listItem{name, counted(s.Runs(), "run"), s.Description})
	}
	sections := listing{
		{"studies", studies},
		sectionOf("scenarios", names.Scenarios, func(s *world.Scenario) listItem { return listItem{Name: s.Name, Summary: s.Summary} }),
	}
	return printResult(cmd, sections, func(w io.Writer) {
		sections.print(w)
		fmt.Fprintln(w, "\n`morphsim run STUDY` runs a study, and `morphsim list SCENARIO` shows what one of your own can name.")
	})
}

func describeScenario(s *world.Scenario) listing {
	setup := s.Resolve(world.Setup{Seed: 1})
	surface := s.Surface(&setup)
	all := listing{
		sectionOf("controllers", s.Controllers, func(c world.Controller) listItem { return listItem{Name: c.Name, Summary: c.Summary} }),
		sectionOf("policies", s.Policies, func(p world.Policy) listItem { return listItem{Name: p.Name, Summary: p.Summary} }),
		sectionOf("demands", s.Demands, func(d world.Demand) listItem { return listItem{Name: d.Name, Summary: d.Summary} }),
		sectionOf("faults", s.Faults, func(f world.NamedFaults) listItem { return listItem{Name: f.Name, Summary: f.Summary} }),
		sectionOf("cases", s.Cases, bareItem),
		sectionOf("params", s.Params, func(p world.Param) listItem {
			switch {
			case p.Required:
				return listItem{string(p.Name), "required", p.Summary}
			case p.Words != nil:
				return listItem{string(p.Name), p.Format(setup.Params[p.Name]), p.Summary}
			}
			return listItem{string(p.Name), fmt.Sprintf("%d (%s)", setup.Params[p.Name], p.Range), p.Summary}
		}),
		sectionOf("metrics", runner.Columns(s), func(m verdict.Metric) listItem { return listItem{string(m.Name), string(m.Kind), m.Meaning} }),
		sectionOf("events, with their fields", s.Events.WithCommon(), func(body trace.Body) listItem {
			return listItem{Name: string(body.Kind()), Summary: strings.Join(study.EventFields(body), ", ")}
		}),
		sectionOf("invariants", s.Rubric().Invariants, func(r verdict.Rule) listItem { return listItem{Name: string(r.Name), Summary: r.HoldsWhen} }),
		sectionOf("rules: do", surface.Actions, func(a trace.Action) listItem { return listItem{Name: string(a), Summary: faults.Summary(a)} }),
		sectionOf("rules: what and field, for bend", distinctPoints(surface.Bends), func(p faults.BendPoint) listItem {
			return listItem{Name: string(p.Shape.What()), Summary: strings.Join(p.Shape.Fields(), ", ")}
		}),
		sectionOf("rules: op", surface.Ops, bareItem),
		sectionOf("rules: who, from, to", slices.Concat(firstAndLast(surface.Coordinators), surface.Owners, surface.Others), bareItem),
		sectionOf("check --break", s.Assumptions, bareItem),
	}
	if s.Promises != nil {
		all = append(all, sectionOf("check --break PROMISE=VALUE", s.Promises(&setup), func(p world.Promise) listItem { return listItem{Name: p.Key(), Detail: p.Value} }))
	}
	return slices.DeleteFunc(all, func(section listSection) bool { return len(section.Items) == 0 })
}

func distinctPoints(points []faults.BendPoint) (distinct []faults.BendPoint) {
	for _, point := range points {
		if !slices.ContainsFunc(distinct, func(p faults.BendPoint) bool { return p.Shape == point.Shape }) {
			distinct = append(distinct, point)
		}
	}
	return distinct
}

// firstAndLast leaves out the middle of a long run of numbered names.
func firstAndLast(names []trace.Actor) []trace.Actor {
	const most = 100
	if len(names) <= most {
		return names
	}
	return []trace.Actor{names[0], names[1], "...", names[len(names)-1]}
}

func sectionOf[T any](title string, things []T, describe func(T) listItem) listSection {
	section := listSection{Title: title}
	for _, thing := range things {
		section.Items = append(section.Items, describe(thing))
	}
	return section
}

func bareItem[T ~string](name T) listItem { return listItem{Name: string(name)} }

func (l listing) print(w io.Writer) {
	for i, section := range l {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, section.Title)
		section.print(w)
	}
}

// print writes a table, or one line if there are only names.
func (s listSection) print(w io.Writer) {
	var names []string
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, item := range s.Items {
		if item.Detail+item.Summary == "" {
			names = append(names, item.Name)
		} else {
			fmt.Fprintf(table, "  %s\v%s\v%s\n", item.Name, item.Detail, item.Summary)
		}
	}
	_ = table.Flush() // nobody is left to tell
	if len(names) > 0 {
		fmt.Fprintln(w, " ", strings.Join(names, ", "))
	}
}
