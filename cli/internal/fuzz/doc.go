// Package fuzz plays seeded commands into a game, and looks for what breaks it.
//
// A [Search] makes many runs. In each, a [Player] with a seed of its own sends commands
// whose payloads fit their schemas. Half of the runs are tame, with the values of ordinary
// play; the rest are wild, with extreme values and ids that name nothing. A run fails by
// a fault, an assertion or a check for hidden state. The first that does is then shrunk.
//
//   - player.go, entities.go: a [Player], which makes up commands and needs no search
//   - payload.go, number.go, text.go: values that fit a JSON Schema
//   - bindings.go: the schemas of what a scene's input block sends
//   - match.go: whether a game is multiplayer; joins and leaves
//   - makeup.go: one run of ordinary play, for molen check
//   - search.go: many runs on all cores
//   - trial.go: one run, and the ways in which it can fail
//   - shrink.go: a shorter and plainer run that fails in the same way
package fuzz
