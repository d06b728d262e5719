package tla

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/morphsim/morphsim/tla/internal/syntax"
)

// JarVariable is the environment variable that names tla2tools.jar.
const JarVariable = "TLA2TOOLS_JAR"

// TLC runs the reference checker with one worker, which makes its counts repeatable.
type TLC struct{ java, jar string }

// FindTLC returns the TLC that JarVariable names, or an ErrNoVerdict that says what is missing.
func FindTLC() (TLC, error) {
	jar := os.Getenv(JarVariable)
	if jar == "" {
		return TLC{}, fmt.Errorf("%w: TLC was not run: set %s to the path of tla2tools.jar", ErrNoVerdict, JarVariable)
	}
	jar, pathErr := filepath.Abs(jar)
	_, jarErr := os.Stat(jar)
	java, javaErr := exec.LookPath("java")
	if err := cmp.Or(pathErr, jarErr, javaErr); err != nil {
		return TLC{}, fmt.Errorf("%w: TLC was not run: %w", ErrNoVerdict, err)
	}
	return TLC{java: java, jar: jar}, nil
}

// Check runs TLC on a copy of the files. Modules beside the spec can be extended, whatever the library.
func (t TLC) Check(ctx context.Context, files Files) (Result, error) {
	result, err := t.run(ctx, files, 0)
	if err != nil || slices.Contains([]Verdict{Holds, Deadlock, failedAssertion}, result.Violated) {
		return result, err
	}
	if listed, err := syntax.Lists(files.Config.Name, files.Config.Text, string(result.Violated)); listed || err != nil {
		return result, err
	}
	return t.nameProperty(ctx, files, result)
}

// nameProperty finds the property of the configuration that a result violates. TLC
// gives no name for liveness, and otherwise the name or the place of a part of the
// property. So each is tried alone: for safety, no deeper than the counterexample.
func (t TLC) nameProperty(ctx context.Context, files Files, result Result) (Result, error) {
	isolated, err := syntax.IsolateProperties(files.Config.Name, files.Config.Text)
	if len(isolated) == 1 {
		result.Violated = Verdict(isolated[0].Property)
		return result, nil
	}
	depth := len(result.Counterexample)
	if result.Violated == someProperty {
		depth = 0
	}
	for _, one := range isolated {
		files.Config.Text = one.Text
		alone, err := t.run(ctx, files, depth)
		if err != nil {
			return result, err
		}
		if alone.Violated == result.Violated {
			if depth == 0 {
				result = alone // the loop that was found may be another property's
			}
			result.Violated = Verdict(one.Property)
			return result, nil
		}
	}
	return result, err
}

// shallow is a module that extends another with a bound on the depth of the search.
const shallow = `---- MODULE MorphsimShallow ----
EXTENDS %s
MorphsimTLC == INSTANCE TLC
MorphsimDepth == MorphsimTLC!TLCGet("level") <= %d
====
`

// run searches to some depth, or with 0 to any.
func (t TLC) run(ctx context.Context, files Files, depth int) (Result, error) {
	dir, err := os.MkdirTemp("", "morphsim-tlc-")
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	module := cmp.Or(syntax.ModuleName(files.Spec.Text), "Unnamed")
	texts := files.modules()
	texts[module+".tla"] = files.Spec.Text
	if depth > 0 {
		module, texts["MorphsimShallow.tla"] = "MorphsimShallow", fmt.Sprintf(shallow, module, depth)
		files.Config.Text += "\nCONSTRAINT MorphsimDepth\n"
	}
	texts[module+".cfg"] = files.Config.Text
	library, err := filepath.Abs(filepath.Dir(files.Spec.Name))
	for name, text := range texts {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	command := exec.CommandContext(ctx, t.java, "-XX:+UseParallelGC", "-Duser.language=en", "-Duser.country=US",
		"-Djava.io.tmpdir="+dir, "-DTLA-Library="+library, "-cp", t.jar, "tlc2.TLC",
		"-tool", "-workers", "1", "-fp", "0", "-lncheck", "final", "-metadir", "states", module)
	command.Dir, command.WaitDelay = dir, time.Second // a launcher's child may hold the output open
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, fmt.Errorf("%w: TLC was not run: %w", ErrNoVerdict, err)
	}
	return readTLC(files.Spec.Name, string(output), command.ProcessState.ExitCode())
}
