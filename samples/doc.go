// Package samples holds complete games, written to be read and copied. Each
// folder has a README, and molen new starts a project from any of the first ten.
//
//   - platformer: JavaScript, on the platformer physics engine
//   - arena: TypeScript, on the kinematics physics engine
//   - towers: a TypeScript project with modules, two levels and an overlay
//   - duel: TypeScript, for two to sixteen players
//   - shooter: TypeScript, on a Tiled map: up to four players against 400 enemies
//   - skirmish: a TypeScript project with the navigation plugin: a strategy game for four
//   - marbles: TypeScript, on the rigid-body engine: meshes, a motor and a sensor
//   - wrecking: TypeScript, on the rigid-body engine: a chain and a wall
//   - circuit: TypeScript, with the vehicle plugin: six cars, lap times and a ghost
//   - glide: TypeScript, with the vehicle plugin: an aircraft, rings and a landing
//   - ride: a TypeScript project with figures, a horse to mount, and its types in a pack
//   - town: a TypeScript project with a style pack: a delivery through ambient traffic in a generated town
//   - bridge: TypeScript, on the rigid-body engine: ragdolls, and a suspension bridge whose ropes snap
//   - particles: Go, in floating and in fixed point
//   - ebiten: the platformer in a window; a module of its own
//   - server: many worlds of an embedded scene in one process
package samples
