// Package navigation finds ways over a grid in the XZ plane, walks agents along
// them, and finds the nearest entities. All its state is in components: what it
// keeps besides is a cache, which decides no result.
//
//   - plugin.go, components.go: what scenes and scripts see.
//   - gridcache.go: from the world to the cost of each cell.
//   - costgrid.go, sight.go: the cells, and straight lines over them.
//   - path.go, flow.go: A*, and flow fields with their cache.
//   - system.go, steer.go, crowd.go, orders.go: agents.
//   - nearest.go, filter.go: the nearest entities that match.
package navigation
