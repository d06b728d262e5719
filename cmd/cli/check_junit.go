package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/morphsim/morphsim/reports/findings"
)

// A junitFile is --junit. Once a check has begun, it never holds an earlier one's result.
type junitFile struct {
	path string
	// replaced says that an earlier result was there.
	replaced bool
}

// begin puts an error in the place of an earlier result, for a check that is killed.
func (j *junitFile) begin() error {
	if err := destination("--junit", j.path, false); err != nil {
		return err
	}
	info, err := os.Stat(j.path)
	if j.replaced = err == nil && info.Mode().IsRegular(); !j.replaced {
		return nil
	}
	if err := j.write(findings.Printer{}, noReport(errors.New("the check did not come to its end"))); err != nil {
		return noVerdict(err)
	}
	return nil
}

// refuse records bad input, which makes no new file, and returns it.
func (j *junitFile) refuse(cause error) error {
	if !j.replaced {
		return cause
	}
	return errors.Join(cause, j.write(findings.Printer{}, noReport(cause)))
}

func (j *junitFile) write(printer findings.Printer, report *findings.Report) error {
	if j.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(j.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(j.path, printer.JUnit(report), 0o666)
}

func noReport(cause error) *findings.Report {
	report := findings.New(nil)
	report.NoVerdict = messageOf(cause)
	return report
}
