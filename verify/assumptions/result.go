package assumptions

import (
	"errors"

	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// A Result is what a controller relies on, or what would mend it.
type Result struct {
	Scenario   string `json:"scenario"`
	Controller string `json:"controller"`
	Seed       uint64 `json:"seed,string"`
	// Runs counts the runs of all the searches.
	Runs int `json:"runs"`
	// AsWritten is the search with every promise kept. If it is clean there are Promises, and otherwise Remedies.
	AsWritten Trial `json:"as_written"`
	// Promises leaves out any that is already at its weakest.
	Promises []Reliance `json:"promises"`
	Remedies []Remedy   `json:"remedies,omitempty"`
	// Unsettled names the promises whose searches were not finished, and NoVerdict says why.
	Unsettled   []string `json:"unsettled,omitempty"`
	Interrupted bool     `json:"interrupted,omitempty"`
	NoVerdict   string   `json:"no_verdict,omitempty"`
}

// A Trial is what one search found.
type Trial struct {
	Runs int `json:"runs"`
	// Invariant is the gravest that was violated, if any was.
	Invariant verdict.Invariant `json:"invariant"`
	// Failure is the shrunk run, and FailureFile where Save has put it.
	Failure     *search.Replay `json:"-"`
	FailureFile string         `json:"failure_file"`
}

// A Reliance says whether one promise is needed. Its Trial is the search with the promise broken.
type Reliance struct {
	// Owner and Value are empty for an assumption of a scenario that is no world file.
	Owner   string `json:"owner"`
	Promise string `json:"promise"`
	Value   string `json:"value,omitempty"`
	// Needed is false if it was not seen to be needed in so many Runs, when it was BrokenTo its weakest.
	Needed   bool   `json:"needed"`
	BrokenTo string `json:"broken_to,omitempty"`
	Trial
	// WeakestClean is set for a promise that can be a duration. The value stayed clean in CleanRuns.
	WeakestClean string `json:"weakest_clean"`
	CleanRuns    int    `json:"clean_runs,omitempty"`
	// Nearest is the failing value next to WeakestClean, unless only BrokenTo failed.
	Nearest *Nearest `json:"nearest_failing,omitempty"`
}

// Key names the promise as `check --break` does.
func (r *Reliance) Key() string { return keyOf(r.Owner, r.Promise) }

// Nearest is a value of a promise that just fails.
type Nearest struct {
	Value string `json:"value"`
	Trial
}

// A Remedy is one promise made stronger, with the controller told so.
type Remedy struct {
	Owner   string `json:"owner"`
	Promise string `json:"promise"`
	Value   string `json:"value"`
	// Stronger is the weakest value that Mends, or else the strongest that was tried.
	Stronger string `json:"stronger"`
	Mends    bool   `json:"mends"`
	Trial
}

// Key names the promise as `check --break` does.
func (r *Remedy) Key() string { return keyOf(r.Owner, r.Promise) }

// Save saves each failure into a folder, and sets its FailureFile.
func (r *Result) Save(dir string) error {
	err := r.AsWritten.save(dir)
	for i := range r.Promises {
		if err = errors.Join(err, r.Promises[i].save(dir)); r.Promises[i].Nearest != nil {
			err = errors.Join(err, r.Promises[i].Nearest.save(dir))
		}
	}
	return err
}

func (t *Trial) save(dir string) error {
	if t.Failure == nil {
		return nil
	}
	err := t.Failure.Save(dir)
	t.FailureFile = t.Failure.File
	return err
}
