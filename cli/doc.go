// Package cli is the molen command. A game with systems in Go builds its own:
//
//	func main() { cli.Main(Game) }
//
// That program runs the game alone when it has neither a scene nor a project, and
// also runs scenes that list the game's plugins under "uses".
//
// Each command is defined in the file of its name, such as replay.go or simrun.go,
// and any more of its work in files whose names begin alike. They share these:
//
//   - program.go, root.go: a session and its exit code; the tree of commands
//   - flags.go, flagvalues.go, arguments.go: the flags of more than one command; how values parse; what a line must hold
//   - help.go, completion.go, output.go: help; shell completion; results, warnings and errors
//   - worlds.go, overlays.go, seed.go, strict.go: from arguments to a function that builds a world
//   - run.go, runevents.go: one run without a window
//   - files.go, fixturefile.go, recordings.go: reading files; rewrite.go: editing them
//
// What needs no session is under internal: screen (colour and the progress bar), suite
// (replay's reports), sweep, inspect, profile and ignored.
package cli
