// Package molen is a deterministic game-simulation kernel with replay tooling.
// It has no code of its own.
//
// Start at package kernel to write a game in Go, at scene to load one from
// documents, and at cli to build your own molen command.
package molen
