// Package worldgen makes buildings and props from a batch and a style pack, with the
// same bits on every platform. The manual is docs/systems/worldgen.md.
//
//   - library.go: style packs, landmarks and businesses
//   - output.go: Generate, and the content hash
//   - draws.go, labels.go: seeded choices, and matching labels
//   - scatter.go, mask.go: where props go
//   - footprint.go, building.go, roof.go, facade.go, paint.go, mesh.go: buildings
//   - plugin.go, verbs.go, colliders.go, drawing.go, models.go: the output in a world
package worldgen
