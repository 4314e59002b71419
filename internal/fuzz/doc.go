// Package fuzz plays seeded commands into a game, and looks for what breaks it.
//
//   - player.go, roll.go: a [Player], which makes up commands and needs no search
//   - payload.go, number.go, text.go: values that fit a JSON Schema
//   - search.go: many runs on all cores
//   - trial.go: one run, and the ways in which it can fail
//   - shrink.go: a shorter and plainer run that fails in the same way
package fuzz
