package retry

import (
	"testing"

	"github.com/morphsim/morphsim/reports/morphtest"
	"github.com/morphsim/morphsim/scenarios/world"
)

var (
	controller = world.Controller{Name: "retry", New: New}
	policy     = world.Policy{Name: "patient", Decide: Patient}
)

func TestController(t *testing.T) {
	morphtest.Check(t, "mission", morphtest.Options{Controller: controller, Runs: 1000})
}

func TestPolicy(t *testing.T) {
	morphtest.Check(t, "mission", morphtest.Options{Policy: policy, Runs: 1000})
}

func TestStudy(t *testing.T) {
	morphtest.Study(t, "study.yaml", morphtest.Options{Controller: controller, Policy: policy})
}
