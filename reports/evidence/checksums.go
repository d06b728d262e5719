package evidence

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const checksumsFile = "SHA256SUMS"

// writeChecksums lists, as sha256sum would, every file that is a function of the
// source. It returns how many there are, and the digest of the list.
func writeChecksums(dir string) (files int, digest string, err error) {
	var list []byte
	tree := os.DirFS(dir)
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "provenance.json" {
			return err
		}
		file, err := tree.Open(name)
		if err != nil {
			return err
		}
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		files, list = files+1, fmt.Appendf(list, "%x  %s\n", sum.Sum(nil), name)
		return errors.Join(err, file.Close())
	})
	if err != nil {
		return 0, "", err
	}
	if err := os.WriteFile(filepath.Join(dir, checksumsFile), list, 0o666); err != nil {
		_ = os.Remove(filepath.Join(dir, checksumsFile)) // part of a list would pass sha256sum -c
		return 0, "", err
	}
	return files, fmt.Sprintf("%x", sha256.Sum256(list)), nil
}
