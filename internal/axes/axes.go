// Package axes reads how variables are arranged: from an array's declaration, or from names such as mon_early.
package axes

// An Axis is one way in which like things differ.
type Axis struct {
	// Name is what to call it, and Named says that the user chose that.
	Name   string
	Named  bool
	Labels []string
}

// FromNames makes an axis of the k-th parts of some names, with its labels in the order of their first use,
// and gives each name's place on it. A name with no such part has the empty label.
func FromNames(names [][]string, k int) (axis Axis, places []int) {
	seen := map[string]int{}
	for _, parts := range names {
		label := ""
		if k < len(parts) {
			label = parts[k]
		}
		if _, listed := seen[label]; !listed {
			seen[label], axis.Labels = len(axis.Labels), append(axis.Labels, label)
		}
		places = append(places, seen[label])
	}
	return axis, places
}
