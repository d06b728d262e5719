package retry

import (
	"testing"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/scenarios/world"
)

var (
	controller = world.Controller{Name: "retry", New: New}
	policy     = world.Policy{Name: "patient", Decide: Patient}
)

func TestController(t *testing.T) {
	morphsim.Check(t, morphsim.Builtin("mission"), morphsim.Options{Controller: controller, Runs: 1000})
}

func TestPolicy(t *testing.T) {
	morphsim.Check(t, morphsim.Builtin("mission"), morphsim.Options{Policy: policy, Runs: 1000})
}

func TestStudy(t *testing.T) {
	morphsim.Study(t, nil, "study.yaml", morphsim.Options{Controller: controller, Policy: policy})
}
