// Package rigid moves 3D rigid bodies, with the same bits on every platform and
// after every restore. docs/systems/rigid-bodies.md has units, tuning and limits.
//
//   - plugin.go: [Plugin] and its [Options]; probe.go: its known answer
//   - components.go, collider.go, shapes.go, motion.go: what an entity can have
//   - events.go: [Collisions] and [CollisionEnds]
//   - queries.go, body.go, verbs.go: rays, casts and impulses, for Go and for scripts
//   - character*.go: the capsule character
//   - mirror.go: from the components to the engine; system.go: a step, and back
//
// The engine is in internal: collide (shapes, manifolds, casts),
// broad (the tree), solver (contacts and joints) and space, which ties them together.
package rigid
