package inventory

import "slices"

// firstNames returns the n least names of a directory in order, and whether it
// has more. It holds at most 2n names, however many there are. A listing that
// fails gives no names, because those read so far depend on its order.
func firstNames(directory Directory, n int) (names []string, more bool, err error) {
	trim := func() {
		slices.Sort(names)
		if names = slices.Compact(names); len(names) > n {
			names, more = slices.Delete(names, n, len(names)), true
		}
	}
	for name, err := range directory.Names() {
		switch {
		case err != nil:
			return nil, false, err
		case n == 0:
			return nil, true, nil
		case more && name >= names[n-1]:
			continue
		}
		if names = append(names, name); len(names) == 2*n {
			trim()
		}
	}
	trim()
	return names, more, nil
}
