package search

import "github.com/morphsim/morphsim/scenarios"

// Plugins are controllers and policies that are not built in.
//
// Deprecated: Use scenarios.Catalogue.
type Plugins = scenarios.Catalogue
