// Package particles is a game written in Go: 200 particles that push each other
// about in a box. It is chaotic, so one wrong bit grows to a whole unit in about
// 400 ticks, which makes it a sharp test of a platform's arithmetic.
//
// Each variant is a plugin with a component of its own, so they can share a world.
//
//   - float.go: [Plain] and [Windy], in float64
//   - fixed.go: the same rules in fixed point
//   - game.go: what they share, from the first positions to the digest
//   - cmd/particles: the molen command with all of them built in
package particles
