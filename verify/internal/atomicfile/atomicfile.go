// Package atomicfile writes a file that is either whole or not there.
package atomicfile

import (
	"errors"
	"os"
)

// Write writes data to temp, which must be on the same file system as path, and then renames it.
func Write(path, temp string, data []byte) error {
	f, err := os.Create(temp)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	return nil
}
