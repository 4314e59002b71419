// Package samples holds complete games, written to be read and copied. Each
// folder has a scene, its scripts, a recorded win and a README.
//
//   - platformer: JavaScript, on the platformer physics engine
//   - arena: TypeScript, on the kinematics physics engine
package samples
