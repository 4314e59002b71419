// Package scene turns documents in an [io/fs.FS] into a world.
//
// [Load] reads and checks a scene once, with its project, types, scripts and
// terrain. [Scene.Build] then makes any number of worlds from it.
//
// A load reads the scene, merges its bases and overlays, and checks the result against
// the scene's schema, which includes the keys that plugins declare. It then configures the
// plugins. This package knows no subsystem: each reads its own settings, and asks for its
// own checks and warnings, through [kernel.Scene]. Their components, with those that the
// project and the scene declare, are the vocabulary against which types, prefabs and
// entities are checked. Last, the scripts are compiled. The result is a list of plugins,
// one of which spawns the entities.
//
//   - scene.go, load.go: a [Scene], and the stages of loading one
//   - files.go: reading documents, and reporting their issues
//   - paths.go: the root that paths may not leave, and the overlays that a fixture names
//   - overlay.go, extends.go: partial scenes merged over it, and under it
//   - remove.go, removecomponents.go: what overlays take out
//   - plugins.go: which plugins a scene gets, and what they may ask of it
//   - content.go: files that name other files, and the entities that plugins make of them
//   - project.go, types.go: the project and its entity types
//   - entities.go, inherit.go: prefabs and entities, merged from their layers
//   - vocabulary.go: custom components and command types
//   - components.go: the built-in components that no system reads
//   - scripts.go, imports.go: reading scripts, and [Scene.Reload]; input.go: the input block
//   - identity.go: the digests that tell one version of a game from another
//   - validate.go: [Validate], for a document of any kind
//   - typings.go: [Typings], the names of a game as TypeScript
//   - version.go: the game's version and migrations; limits.go: what a small file may ask for
//   - warnings.go, keycodes.go: what is valid but probably a mistake
package scene
