// Package keyframe saves a world as Molen's JSON file, loads one, and says how
// two differ.
//
//   - keyframe.go: [Take] a keyframe of a world; parse.go: [Parse] a file's; write.go: writing one
//   - entities.go: how a keyframe holds its entities
//   - load.go: [Keyframe.Load], and what it refuses
//   - content.go: the identity of a host's content packs
//   - diff.go: [Diff]; fields.go: a difference field by field, and [Filter]
//   - delta.go, mirror.go: what changed between two keyframes, and applying it
package keyframe
