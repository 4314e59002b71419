// Package typings writes the TypeScript declarations of what a game's scripts see.
//
//   - typings.go: a [Game], and its part of the file
//   - schema.go: from a JSON Schema to a type
//   - verbs.go: the verbs of plugins
//   - core.d.ts: what scripts see in every game
package typings
