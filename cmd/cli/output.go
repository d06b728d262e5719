package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"
)

const jsonFlag = "json"

// printResult writes a command's result to standard output: as one JSON value
// under --json, and otherwise through text.
func printResult[T any](cmd *cobra.Command, result T, text func(io.Writer)) error {
	asJSON, err := cmd.Flags().GetBool(jsonFlag)
	if err != nil {
		return err
	}
	if !asJSON {
		text(cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// An output is standard output. It keeps its first error to itself, so that a
// command finishes its work and writes its files whatever becomes of its text.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(text []byte) (int, error) {
	if o.err == nil {
		_, o.err = o.to.Write(text)
	}
	return len(text), nil
}

// join adds a lost result to a command's own error, whose exit code stands. A reader that chose to stop has lost nothing.
func (o *output) join(err error) error {
	if o.err == nil || errors.Is(o.err, syscall.EPIPE) {
		return err
	}
	lost := fmt.Errorf("the result was not written: %w", o.err)
	if err == nil {
		return noVerdict(lost)
	}
	if err.Error() != "" {
		lost = errors.Join(err, lost)
	}
	return exitError{code: exitCodeOf(err), cause: lost}
}
