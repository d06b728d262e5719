package inventory

import "github.com/morphsim/morphsim/kernel"

// A Figure is a number as someone stated it, with the range that rounds to it.
type Figure struct {
	Least int64 `json:"least"`
	Most  int64 `json:"most"`
}

func (f *Figure) allows(n int64) bool { return f == nil || f.Least <= n && n <= f.Most }

// A Claim is what someone says of a directory. With no figures it only asks for them.
type Claim struct {
	Path        string  `json:"path"`
	Directories *Figure `json:"directories,omitempty"`
	FileBytes   *Figure `json:"file_bytes,omitempty"`
}

// Observation returns the observation by which a proposal binds the claim.
func (c *Claim) Observation() kernel.Observation {
	return kernel.Observation{Name: "claim", Digest: kernel.Encode(c).Digest()}
}

// A Standing is what became of a claim.
type Standing string

// The standings. All but Refused rest on a complete measurement.
const (
	Confirmed    Standing = "confirmed"
	Contradicted Standing = "contradicted"
	Measured     Standing = "measured" // the claim had no figures
	Refused      Standing = "refused"
)

// The reasons for refusing a claim, beside those for which a grant does not hold.
const (
	NoMeasurement         kernel.Reason = "no_measurement"
	IncompleteMeasurement kernel.Reason = "incomplete_measurement"
	MeasurementsDisagree  kernel.Reason = "measurements_disagree"
)

// A Verdict settles a claim.
type Verdict struct {
	Standing Standing      `json:"standing"`
	Reason   kernel.Reason `json:"reason,omitempty"`
	// Totals are the measured ones, and Evidence the operations whose receipts give them.
	Totals   Totals               `json:"totals,omitzero"`
	Evidence []kernel.OperationID `json:"evidence,omitempty"`
}

// A measurement is the journalled receipt of a job on the claim's directory.
type measurement struct {
	operation kernel.OperationID
	result    Result
}

// weigh is the rule of evidence. It reads only the totals of complete
// measurements: never a sample, and the claim's figures only to compare them.
func (c *Claim) weigh(measurements []measurement) Verdict {
	var verdict Verdict
	for _, m := range measurements {
		if !m.result.Complete {
			continue
		}
		if len(verdict.Evidence) > 0 && verdict.Totals != m.result.Totals {
			return Verdict{Standing: Refused, Reason: MeasurementsDisagree}
		}
		verdict.Totals, verdict.Evidence = m.result.Totals, append(verdict.Evidence, m.operation)
	}
	switch {
	case len(measurements) == 0:
		return Verdict{Standing: Refused, Reason: NoMeasurement}
	case len(verdict.Evidence) == 0:
		return Verdict{Standing: Refused, Reason: IncompleteMeasurement}
	case c.Directories == nil && c.FileBytes == nil:
		verdict.Standing = Measured
	case c.Directories.allows(verdict.Totals.Directories) && c.FileBytes.allows(verdict.Totals.FileBytes):
		verdict.Standing = Confirmed
	default:
		verdict.Standing = Contradicted
	}
	return verdict
}
