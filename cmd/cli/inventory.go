package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/kernel/host/workspace"
	"github.com/morphsim/morphsim/kernel/inventory"
)

func inventoryCommand() *cobra.Command {
	limits := inventory.DefaultLimits()
	var root string
	cmd := &cobra.Command{
		Use:   "inventory PATH",
		Short: "Measure a directory",
		Long: `Count what a directory holds, without following a link or opening a file.

PATH is absolute or relative to the workspace, and must lie inside it.
The exit code is 3 if the result is incomplete.`,
		Example: "  morphsim inventory docs\n  morphsim inventory . --max-depth 64 --max-entries 100000 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := workspace.Measure(cmd.Context(), root, args[0], limits)
			if err != nil {
				return err
			}
			if err := printResult(cmd, result, func(w io.Writer) { printInventory(w, result) }); err != nil {
				return err
			}
			if !result.Complete {
				return noVerdict(whyIncomplete(result, limits))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&root, "workspace", ".", "the `DIR` outside which nothing is read")
	flags.Var((*decimalFlag)(&limits.MaxDepth), "max-depth",
		fmt.Sprintf("the last level to list, 0..%d; 0 lists only the children of PATH", inventory.DepthCeiling))
	flags.Var((*decimalFlag)(&limits.MaxEntries), "max-entries", fmt.Sprintf("how many entries to count, 1..%d", inventory.EntriesCeiling))
	flags.Var((*decimalFlag)(&limits.MaxSamples), "max-samples", fmt.Sprintf("how many entries to name, 0..%d", inventory.SamplesCeiling))
	return cmd
}

func printInventory(w io.Writer, result inventory.Result) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "entries\t%d\nfiles\t%d\ndirectories\t%d\nsymlinks\t%d\nothers\t%d\nfile_bytes\t%d\n",
		result.Entries, result.Files, result.Directories, result.Symlinks, result.Others, result.FileBytes)
	fmt.Fprintf(table, "depth_limit_hit\t%t\nentry_limit_hit\t%t\ncomplete\t%t\n", result.DepthLimitHit, result.EntryLimitHit, result.Complete)
	if len(result.Problems) > 0 {
		fmt.Fprintf(table, "\nproblems (%d of %d)\n", len(result.Problems), result.ProblemCount)
	}
	for _, problem := range result.Problems {
		fmt.Fprintf(table, "%s\t%s: %s\n", problem.Cause, printablePath(problem.Path), problem.Detail)
	}
	if len(result.Sample) > 0 {
		fmt.Fprintf(table, "\nsample (%d of %d)\n", len(result.Sample), result.Entries)
	}
	for _, entry := range result.Sample {
		fmt.Fprintf(table, "%s\t%d\t%s\n", entry.Kind, entry.Size, printablePath(entry.Path))
	}
	_ = table.Flush() // a failed write to a terminal has nobody left to tell
}

// printablePath quotes a path that could otherwise break a line or drive the terminal.
func printablePath(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsGraphic(r) || r == '"' }) {
		return strconv.QuoteToGraphic(path)
	}
	return path
}

func whyIncomplete(result inventory.Result, limits inventory.Limits) error {
	var reasons []string
	if result.DepthLimitHit {
		reasons = append(reasons, fmt.Sprintf("there are entries below --max-depth %d", limits.MaxDepth))
	}
	if result.EntryLimitHit {
		reasons = append(reasons, fmt.Sprintf("there are entries beyond --max-entries %d", limits.MaxEntries))
	}
	if len(result.Problems) > 0 {
		first := result.Problems[0]
		reasons = append(reasons, fmt.Sprintf("%s could not be measured: %s", printablePath(first.Path), first.Detail))
	}
	return errors.New("incomplete: " + strings.Join(reasons, "; "))
}
