package study

import (
	"errors"

	"github.com/morphsim/morphsim/internal/yamltree"
)

// An Error is a fault in a study file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return (*yamltree.Error)(e).Error() }

// inFile gives a fault in a file the type and the name that callers know it by.
func inFile(file string, err error) error {
	if located, ok := errors.AsType[*yamltree.Error](yamltree.InFile(file, err)); ok {
		return (*Error)(located)
	}
	return err
}

type node = yamltree.Node

// PlainText turns a file as it was saved or pasted into text that YAML takes, line for line.
//
// Deprecated: Parse does this itself.
func PlainText(data []byte) ([]byte, error) { return yamltree.PlainText(data) }
