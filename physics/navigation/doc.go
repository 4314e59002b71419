// Package navigation finds ways over a grid in the XZ plane, walks agents along
// them, and finds the nearest entities. Its state is in components, and in a watch
// on each walking agent's progress. What it keeps besides is a cache, which decides
// no result.
//
// Agents steer by the grid alone, and push each other apart. That is cheap, and
// nearly always enough. Once a second each one's progress is reviewed, and only one
// that has made none for some seconds is helped: it takes a detour round those in
// its way, gives way to them, or reports that it is blocked.
//
//   - plugin.go, components.go: what scenes and scripts see.
//   - gridcache.go, footprints.go, tiles.go: from the world to the cost of each cell.
//   - costgrid.go, regions.go, sight.go: the cells, which are joined, and straight lines over them.
//   - path.go, flow.go: A*, and flow fields with their cache.
//   - system.go, steer.go, crowd.go, orders.go: agents.
//   - gaps.go: gaps that are too narrow to pass, beside agents that cannot be pushed.
//   - watch.go, review.go, jam.go: who is stuck, and among whom.
//   - unstick.go, detour.go: what a stuck agent does.
//   - nearest.go, spots.go, filter.go: the nearest entities that match.
package navigation
