package cli

import (
	"cmp"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress shows runs done and time left on standard error, if that is a terminal.
type progress struct {
	verb    string
	unit    string // what is counted, if not runs
	bar     *progressbar.ProgressBar
	started bool
	resumed int // the runs that were done before this process began
}

// show takes a total of -1 for one that is not known.
func (p *progress) show(done, total int) {
	if !p.started {
		p.started, p.resumed = true, done
		if done != total && term.IsTerminal(int(os.Stderr.Fd())) {
			// The bar covers only what is left, or resuming would look like great speed.
			p.bar = progressbar.NewOptions(total-done,
				progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription(p.verb),
				progressbar.OptionSetWidth(20),
				progressbar.OptionShowCount(),
				progressbar.OptionShowIts(),
				progressbar.OptionSetItsString(cmp.Or(p.unit, "runs")),
				progressbar.OptionThrottle(100*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
	}
	if p.bar != nil {
		_ = p.bar.Set(done - p.resumed) // a broken terminal is no reason to stop a study
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear() // as in show
	}
}
