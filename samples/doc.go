// Package samples holds complete games, written to be read and copied. Each
// folder has a README.
//
//   - platformer: JavaScript, on the platformer physics engine
//   - arena: TypeScript, on the kinematics physics engine
//   - particles: Go, in floating and in fixed point
package samples
