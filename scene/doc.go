// Package scene turns documents in an [io/fs.FS] into a world.
//
// [Load] reads and checks a scene once, with its project, types, scripts and
// terrain. [Scene.Build] then makes any number of worlds from it.
//
//   - scene.go, load.go: a [Scene], and the stages of loading one
//   - overlay.go, extends.go: partial scenes merged over it, and under it
//   - mods.go: overlays in a root of their own; remove.go, removecomponents.go: what they take out
//   - systems.go: which plugins a scene gets, in which order
//   - files.go, paths.go: reading documents, and where their paths may lead
//   - project.go, types.go: the project and its entity types
//   - entities.go, inherit.go: prefabs and entities, merged from their layers
//   - vocabulary.go: custom components and command types
//   - components.go: the built-in components that no system reads
//   - rigid.go: the rigid engine's settings; trial.go: trying bodies and vehicles
//   - scripts.go, imports.go, terrain.go, input.go: those parts of a scene
//   - reload.go: [Scene.Reload], for the scripts of a running world
//   - identity.go: the digests that tell one version of a game from another
//   - validate.go: [Validate], for a document of any kind
//   - typings.go: [Typings], the names of a game as TypeScript
//   - version.go: the game's version and migrations; limits.go: what a small file may ask for
//   - oddities.go: warnings of what is valid but probably a mistake; keycodes.go, combinations.go:
//     of key bindings, and of components, that do nothing
//   - sources.go: the game's text, in which assertions look for its names
package scene
