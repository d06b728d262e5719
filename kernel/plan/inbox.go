package plan

import "github.com/morphsim/morphsim/kernel"

// An inbox holds the steers and rulings that a coordinator has been sent since it
// started. A signal that cannot be read is neither.
type inbox struct {
	read    int
	steers  []Steer
	rulings []Ruling
}

func (i *inbox) follow(signals []kernel.Signal) {
	for _, signal := range signals[i.read:] {
		switch signal.Type {
		case SteerSignal:
			i.steers = appendDecoded(i.steers, signal.Data)
		case RulingSignal:
			i.rulings = appendDecoded(i.rulings, signal.Data)
		default:
		}
	}
	i.read = len(signals)
}

func appendDecoded[T any](list []T, data kernel.Payload) []T {
	if value, err := kernel.Decode[T](data); err == nil {
		return append(list, value)
	}
	return list
}
