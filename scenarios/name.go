package scenarios

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
)

var plainName = regexp.MustCompile(`^\pL[\pL\pN_.-]{0,63}$`)

// CheckName reports why a controller or a policy from outside cannot have a name.
// The name goes into run ids, and must never pass for one that is built in.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("the name %.80q must be a letter, and then up to 63 letters, digits and _ . -", name)
	}
	for _, s := range All() {
		if slices.ContainsFunc(s.Controllers, func(c world.Controller) bool { return c.Name == name }) ||
			slices.ContainsFunc(s.Policies, func(p world.Policy) bool { return p.Name == name }) {
			return fmt.Errorf("the name %q is built in: choose another", name)
		}
	}
	return nil
}
