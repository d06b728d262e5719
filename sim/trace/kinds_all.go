package trace

import "slices"

// WithCommon returns every kind that a trace may hold: these, and then the common ones that they do not replace.
func (k Kinds) WithCommon() Kinds {
	replaced := func(common Body) bool {
		return slices.ContainsFunc(k, func(own Body) bool { return own.Kind() == common.Kind() })
	}
	return slices.Concat(k, slices.DeleteFunc(slices.Clone(commonKinds), replaced))
}
