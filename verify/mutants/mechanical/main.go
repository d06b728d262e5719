// Command mechanical measures the fault search on mutants that nobody chose. It negates
// and drops each condition of the kernel's machines, shifts each bound and drops each
// statement, all in one build with a switch, and searches each mutant as `morphsim check`
// would. Run it from the module's root, on Unix:
//
//	go run ./verify/mutants/mechanical [FLAG...] [PATTERN...]
//
// A pattern is a folder or names files, as in kernel/plan or 'kernel/coordinator*.go'.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/morphsim/morphsim/sim"
)

// options are the command's flags.
type options struct {
	time               time.Duration
	sample, jobs       int
	seed               uint64
	least              int
	independent, tests bool
	scenarios          string
	out, again         string
}

func main() {
	var o options
	flag.DurationVar(&o.time, "time", 10*time.Second, "the processor time for each mutant, shared by the scenarios in which it makes a difference")
	flag.IntVar(&o.sample, "sample", 0, "try only `N` of the mutants, drawn from the seed")
	flag.IntVar(&o.jobs, "jobs", runtime.NumCPU(), "how many mutants to search at a time, each on one core")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the searches and of the sample")
	flag.IntVar(&o.least, "least", 0, "fail unless `PERCENT` of the mutants that change behaviour are caught")
	flag.BoolVar(&o.independent, "independent", false, "search as check --independent does")
	flag.BoolVar(&o.tests, "tests", false, "ask its package's unit tests whether a mutant that changed no trace changes behaviour")
	flag.StringVar(&o.scenarios, "scenarios", "", "search only these, with commas between them, which saves time (default all)")
	flag.StringVar(&o.out, "out", "", "write every mutant's fate to `FILE`")
	flag.StringVar(&o.again, "again", "", "leave out the mutants that were caught in `FILE`, which -out wrote")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := measure(ctx, &o, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "mechanical:", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context, o *options, patterns []string) (err error) {
	sources, mutants, err := rewriteMachines()
	if err != nil {
		return err
	}
	fates, err := o.choose(mutants, patterns)
	if err != nil {
		return err
	}
	l := &lab{options: o, mutants: len(mutants)}
	if l.dir, err = os.MkdirTemp("", "mutants"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(l.dir)) }()
	if err := l.prepare(ctx, sources, fates); err != nil {
		return err
	}
	if err := l.tryAll(ctx, fates); err != nil {
		return err
	}
	return report(os.Stdout, o, fates)
}

// rewriteMachines returns the sources that hold every mutant of the kernel, but for the parts that do I/O or serve tests.
func rewriteMachines() (sources map[string]string, mutants []mutant, err error) {
	sources = map[string]string{}
	err = fs.WalkDir(os.DirFS("."), "kernel", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"host", "simfs", "foldtest", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		text, err := os.ReadFile(file)
		if err == nil {
			sources[file], mutants, err = rewrite(file, string(text), mutants)
		}
		return err
	})
	return sources, mutants, err
}

// choose returns a fate to be filled in for each mutant that the flags and patterns ask for.
func (o *options) choose(mutants []mutant, patterns []string) (fates []fate, err error) {
	settled, err := caughtIn(o.again)
	if err != nil {
		return nil, err
	}
	for i, m := range mutants {
		matches := func(pattern string) bool {
			matched, _ := path.Match(pattern, m.file)
			return matched || filepath.Clean(pattern) == path.Dir(m.file)
		}
		if len(patterns) == 0 || slices.ContainsFunc(patterns, matches) {
			fates = append(fates, fate{mutant: m, number: i + 1})
		}
	}
	for draws := sim.Seed(o.seed).Stream("sample"); o.sample > 0 && len(fates) > o.sample; {
		at := sim.Between(draws, 0, len(fates)-1)
		fates = slices.Delete(fates, at, at+1)
	}
	if fates = slices.DeleteFunc(fates, func(f fate) bool { return settled[f.identity()] }); len(fates) == 0 {
		return nil, errors.New("no mutant is left to try")
	}
	return fates, nil
}
