package main

import (
	"encoding/json"
	"io"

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
