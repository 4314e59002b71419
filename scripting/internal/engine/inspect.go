package engine

import "strings"

// How much of a value [Engine.Inspect] shows.
const (
	InspectDepth = 4
	inspectWidth = 32
)

// InspectList shows the first of n items, with commas between.
func InspectList(n int, item func(i int) string) string {
	var items []string
	for i := range min(n, inspectWidth) {
		items = append(items, item(i))
	}
	if n > inspectWidth {
		items = append(items, "…")
	}
	return strings.Join(items, ", ")
}
