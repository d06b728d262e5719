package study

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
)

const randomCase = "random"

// Random reports whether the demand, the faults or the case of a run's cell are
// drawn by chance, which makes its runs trials even if they all come out alike.
func (s *Study) Random(run Run) bool {
	setup, err := s.Setup(run)
	if err != nil {
		return false
	}
	uncertain := func(p faults.Probability) bool { return 0 < p && p < faults.Certain }
	draws := func(r faults.Rule) bool {
		return uncertain(r.Probability.Value) || r.For.Value.From != r.For.Value.To || r.AtDrawn+r.ForDrawn != "" ||
			r.Do == faults.Bend && (r.Bending.Field == "" || r.Bending.How == "")
	}
	return setup.Case == randomCase || uncertain(setup.Demand.NeedProbability) || uncertain(setup.Demand.ForecastError) || slices.ContainsFunc(setup.Rules, draws)
}
