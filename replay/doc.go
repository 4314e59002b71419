// Package replay runs a command log again, and says whether the result is the
// recorded one and, if not, whose fault that is.
//
// It works on a [Build] function, so a game written only in Go needs no scene.
//
//   - fixture.go: the *.replay.json file, and files of commands
//   - run.go: a headless run; [Fixture.Record]
//   - verify.go: [Fixture.Verify] and its three verdicts
//   - report.go: what is printed
package replay
