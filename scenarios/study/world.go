package study

import (
	"errors"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
)

// parseWorld reads a scenario that is a world: written out, as a bundle's study has it, or
// in a file whose path counts from the study's folder. It returns nil for any other.
func (p *parser) parseWorld(n *node, names []string) (*world.Scenario, error) {
	if n.Kind == yaml.MappingNode {
		scenario, err := saga.Parse(p.file, []byte(n.Flow()))
		if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
			err = n.Errorf("scenario: %s", mistake.Cause)
		}
		return scenario, err
	}
	path, err := n.Scalar("scenario")
	if err != nil || p.catalogue.recorded || !saga.IsPath(path) || yamltree.IndexFolded(names, path) >= 0 {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(p.file), path)
	}
	scenario, err := saga.Load(path)
	if err != nil {
		return nil, n.Errorf("%v", err)
	}
	return scenario, nil
}

// scenarioYAML writes a world out in full, unless it is a program's own, so that a bundle stands alone.
func (s *Study) scenarioYAML() string {
	if s.Scenario.World != "" && s.Scenario.Program == "" {
		return s.Scenario.World
	}
	return s.Scenario.Name
}

// wordsOf returns how a param's values are written, if not as numbers.
func wordsOf(s *world.Scenario, param string) world.Words {
	if at := slices.Index(paramNames(s), param); at >= 0 {
		return s.Params[at].Words
	}
	return nil
}

// readWords adds the values of a param such as 24h or never to its axis, each in one spelling.
func (p *parser) readWords(axis *Axis, n *node) error {
	items, err := n.Values(axis.Name)
	if len(items) > maxAxisValues {
		return n.Errorf("more than the limit of %d values on one axis", maxAxisValues)
	}
	for _, item := range items {
		text, err := item.Scalar(axis.Name)
		if err != nil {
			return err
		}
		value, err := axis.words.Parse(text)
		if err != nil {
			return item.Errorf("%s: %v", axis.Name, err)
		}
		if _, twice := axis.position(text); twice {
			return item.Errorf("%s: %s is given twice", axis.Name, axis.words.Format(value))
		}
		p.add(axis, axis.words.Format(value), item)
	}
	return err
}

// checkRequired reports a param of a world that has a value neither there nor in the study.
func (p *parser) checkRequired() error {
	if err := p.Scenario.CheckRequired(p.params(p.point(p.coordinates(0)))); err != nil {
		return p.keys["scenario"].Errorf("%v", err)
	}
	return nil
}

// spelled returns the one spelling of a value of an axis.
func (a Axis) spelled(value string) string {
	if a.words != nil {
		if number, err := a.words.Parse(value); err == nil {
			return a.words.Format(number)
		}
	}
	return value
}
