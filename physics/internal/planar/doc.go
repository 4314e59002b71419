// Package planar is the geometry of circles and axis-aligned boxes in a plane,
// and the broad phase that searches a list of them.
//
// Every search is defined by one pass over the list in order. [Index] only
// skips shapes that such a pass would reject, so it never changes a result.
//
//   - shape.go: shapes, probes and the contact between them.
//   - ray.go: rays against shapes.
//   - sweep.go: a moving shape against another.
//   - cells.go: sweeps and overlaps against a grid of walls.
//   - index.go: the list, and the choice between a scan, the grid and the tree.
//   - grid.go: constant-time lookups among shapes of similar size.
//   - fetch.go: reading the grid ahead of the lookups.
//   - tree.go, search.go: logarithmic lookups for everything else.
//   - refit.go: changing one shape without building anew.
package planar
