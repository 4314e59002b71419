// Package cli is the molen command. A game with systems in Go builds its own:
//
//	func main() { cli.Main(Game) }
//
// That program runs the game alone when it has neither a scene nor a project, and
// also runs scenes that list the game's plugins under "uses".
//
// Each command is in the file of its name, such as replay.go or simrun.go. It is given a
// session, which has the output, the warnings and the flags that commands share. Those
// flags set the session's opener (internal/open), which turns an argument into a run: its
// kind, its game, its ticks and a way to seek. The other files are:
//
//   - program.go, root.go, signals.go: a session and its exit code; the tree of commands; Ctrl-C
//   - flags.go, flagvalues.go, arguments.go: the flags of more than one command; how values parse; what a line must hold
//   - output.go: results, warnings and errors
//   - sim.go, room.go: what sim run shares with sim watch, and bot with referee
//
// Work that needs no session is under internal, one package for each job.
package cli
