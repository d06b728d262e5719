package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A decimalFlag is an integer flag that reads 010 as ten, where pflag's reads eight.
type decimalFlag int

func (d *decimalFlag) String() string { return strconv.Itoa(int(*d)) }
func (d *decimalFlag) Type() string   { return "N" }

func (d *decimalFlag) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil {
		return errors.New("want a whole number, in digits only")
	}
	*d = decimalFlag(value)
	return nil
}

// A seedFlag is an unsigned flag that reads 010 as ten, where pflag's reads eight.
type seedFlag uint64

func (s *seedFlag) String() string { return strconv.FormatUint(uint64(*s), 10) }
func (s *seedFlag) Type() string   { return "N" }

func (s *seedFlag) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return fmt.Errorf("want a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	*s = seedFlag(value)
	return nil
}

// A jobsFlag is --jobs, for the commands that use several cores. Left out, it is 0: one a core.
type jobsFlag struct{ count int }

const maxJobs, runsAtATime = 4096, "runs to make at a time"

func (j *jobsFlag) add(cmd *cobra.Command, howMany string) {
	cmd.Flags().Var((*decimalFlag)(&j.count), "jobs", "how many "+howMany+" (default: one a core)")
}

func (j *jobsFlag) validate(cmd *cobra.Command) error {
	if cmd.Flags().Changed("jobs") && (j.count < 1 || j.count > maxJobs) {
		return fmt.Errorf("--jobs %d is out of range; valid values: 1..%d", j.count, maxJobs)
	}
	return nil
}

// A failuresFlag is --out, for the commands that save a failure.
type failuresFlag struct{ dir string }

func (f *failuresFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dir, "out", filepath.Join("out", "failures"), "the `DIR` in which a failure is saved")
}

func (f *failuresFlag) validate() error {
	if f.dir == "" {
		return errors.New("--out needs the name of a folder")
	}
	return destination("--out", f.dir, true)
}

// destination refuses a path that holds, or lies under, something of the wrong kind.
func destination(flag, path string, folder bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s: %w", flag, err)
	case folder && !info.IsDir():
		return fmt.Errorf("%s %s is a file, not a folder", flag, path)
	case !folder && info.IsDir():
		return fmt.Errorf("%s %s is a folder, not a file", flag, path)
	}
	return nil
}

// assumptionNames lists the values of --break.
func assumptionNames() string {
	var names []string
	for _, assumption := range world.Assumptions() {
		names = append(names, string(assumption))
	}
	return strings.Join(names, ", ")
}

// waiving has each scenario waive those of some invariants that it has. Each must be one of some scenario's.
func waiving(among []*world.Scenario, names []string) ([]*world.Scenario, error) {
	among = slices.Clone(among)
	for _, name := range names {
		var found bool
		var refusal error
		for i, scenario := range among {
			rule, err := world.Find("invariant", name, scenario.Rubric().Invariants, func(r verdict.Rule) string { return string(r.Name) })
			if refusal = cmp.Or(refusal, err); err == nil {
				among[i], found = scenario.Waiving(rule.Name), true
			}
		}
		if !found {
			return nil, fmt.Errorf("--waive: %w", refusal)
		}
	}
	return among, nil
}
