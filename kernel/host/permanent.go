package host

import "errors"

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error that asking again cannot cure, such as a record that
// cannot be read. Any other error from a store or an owner counts as a lost reply.
func Permanent(err error) error { return permanentError{err} }

// IsPermanent reports whether an error, or one that it wraps, was marked by Permanent.
func IsPermanent(err error) bool { return errors.As(err, new(permanentError)) }
