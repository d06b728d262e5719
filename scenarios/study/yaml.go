package study

import "github.com/morphsim/morphsim/internal/yamltree"

// An Error is a fault in a study file.
type Error = yamltree.Error

type node = yamltree.Node

// PlainText turns a file as it was saved or pasted into text that YAML takes, line for line.
//
// Deprecated: Parse does this itself.
func PlainText(data []byte) ([]byte, error) { return yamltree.PlainText(data) }
