// Package physics holds what the movement systems share: their components, the
// collision event, spatial queries and terrain. It moves nothing itself; add
// [Plugin] to a world, and then kinematics, platformer or character.
//
//   - collider.go, components.go: the components and the [Collision] event.
//   - tiles.go: [Tiles], a grid of cells that is one collider.
//   - queries.go, casts.go: [Raycast], [OverlapCircle], [OverlapBox] and [CastCircle], for Go and for scripts.
//   - cache.go: the list of colliders that they share.
//   - terrain.go, heightmap.go: [Terrain], and reading it from a PNG.
//   - noise.go: [GenerateHeightmap].
//   - plugin.go: the plugins, their verbs and their probes.
//   - scene.go, drawing.go: their settings in a scene, and how they are drawn.
//
// docs/systems/physics.md describes the behaviour.
package physics
