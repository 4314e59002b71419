// Package kernel is a deterministic world: the same plugins, seed and commands
// give the same state, bit for bit, on every platform.
//
// By task:
//
//   - Make a game: [Plugin], [New], [World.AddSystem], [World.Step].
//   - Describe state: [Define], [Opt], [ID], [Transforms], [Provider].
//   - Read and write it: [ComponentOf], [World.Spawn], [Query2]; or by name and as
//     JSON, [World.Get], [World.SpawnJSON], [World.Select].
//   - Write in bulk, or keep an index: [ComponentOf.Amender], [ComponentOf.Watch], [Journal].
//   - Write a field that data names, as tweens do: [World.SetPart], [World.SetUnchecked].
//   - Take settings from a scene, and check it: [Plugin].Settings, [Scene].
//   - Take input: [DefineCommand], [World.Submit], [World.OnCommand].
//   - Play with others: [Match], [Join], [Leave].
//   - Tell what happened: [DefineEvent], [World.Emit], [World.On].
//   - Offer a function to scripts: [DefineVerb], [World.Charge], [RebuildCharge].
//   - Stop a tick that runs long: [Config].Interrupt.
//   - Patch a game: [Plugin].Version, [Migration], [World.LoadVersion].
//   - Compare runs: [World.Hash], [World.Checksum], [World.Identity], [Observer].
//   - Find misspelt names: [Audit].
//   - Go back: [World.Snapshot] in memory, [World.Save] for files.
//
// Inside a step, writes take effect at once, while spawns, removals and
// destructions wait for the flush that follows each system. Between steps
// nothing waits.
//
// A [World] is made of parts, which world.go lists. Entities and components
// are in package internal/storage, which explains slots, the flush and stamps. A
// write reaches it through the catalog, which checks and meters it. step.go runs
// the commands and systems. digest.go, state.go and snapshot.go each cover the same
// state: the counters, the generator, the storage, the providers and, but for the
// checksum, the command queue.
//
// A world belongs to one goroutine at a time. Definitions never change, so any
// number of worlds may share them.
package kernel

//go:generate go run ./internal/genquery
