// Package cli is the molen command. A game with systems in Go builds its own:
//
//	func main() { cli.Main(Game) }
//
// That program runs the game alone when it is given no scene, and also runs
// scenes that list the game's plugins under "uses".
//
//   - program.go: the root command, and exit codes
//   - simrun.go, replay.go, selftest.go: one command each
//   - replayer.go, twins.go, suite.go, suitereport.go, junit.go: replay's work on one input, on many, and its output
//   - fixturefile.go, recordings.go: opening and writing fixtures and recordings
//   - progress.go: the bar on a terminal
//   - check.go, fuzz.go: two more; exhibit.go writes what fuzz found
//   - validate.go; simwatch.go, watchreport.go: validate; sim watch, and what it prints
//   - diff.go, diffkeyframes.go: diff; inspect*.go: inspect, its three kinds of file and its three views
//   - shot.go, shotreel.go: shot, and the three kinds of run that it draws
//   - types.go, schema.go: the two commands that help editors
//   - worlds.go: from arguments to a function that builds a world
//   - simsweep.go, sweeprows.go: sim sweep, and its rows; events.go: sim run --events
//   - bot.go, botplay.go: bot's flags, and its play
//   - referee.go, refereeroom.go, refereeoutcome.go: referee on a recording, in a room, and what it prints
//   - bundle.go, bundleshelf.go: bundle, and bundles as scenes; --bundles
//   - export.go: export
//   - view.go, viewsources.go, viewproject.go: view, what it opens, and the folder that it keeps to
//   - strict.go: --strict
//   - overlays.go: --with and --seed, and how fixtures and recordings keep them
//   - files.go, rewrite.go: reading and replacing files
package cli
