package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// maxNamedDetails is how many of a part's changed details a phrase lists.
const maxNamedDetails = 4

// mainDetail is the key, among a part's details, of the thing that the part is
// named for, such as a script's code. A change of that alone needs no more words.
const mainDetail = "its code"

// changedDetails says where two versions of a part differ, as " (config.speed)".
// It returns "" if either lacks details, or if only their order changed.
func changedDetails(before, after value.Value) string {
	if before.Kind() != value.KindObject || after.Kind() != value.KindObject {
		return ""
	}
	names := appendChanged(nil, nil, before, after)
	if len(names) == 0 || slices.Equal(names, []string{mainDetail}) {
		return ""
	}
	if more := len(names) - maxNamedDetails; more > 0 {
		names = append(names[:maxNamedDetails], fmt.Sprintf("and %d more", more))
	}
	return " (" + strings.Join(names, ", ") + ")"
}

func appendChanged(names, path []string, before, after value.Value) []string {
	switch {
	case value.Identical(before, after):
		return names
	case !before.Defined():
		return append(names, value.FormatPath(path)+" is new")
	case !after.Defined():
		return append(names, value.FormatPath(path)+" is gone")
	case before.Kind() != value.KindObject || after.Kind() != value.KindObject:
		return append(names, value.FormatPath(path))
	}
	had := len(names)
	for key := range before.With(membersOf(after)...).Members() {
		names = appendChanged(names, append(slices.Clip(path), key), before.Get(key), after.Get(key))
	}
	if len(names) == had && len(path) > 0 {
		names = append(names, "the order of "+value.FormatPath(path))
	}
	return names
}

func membersOf(object value.Value) (members []value.Member) {
	for key, v := range object.Members() {
		members = append(members, value.M(key, v))
	}
	return members
}
