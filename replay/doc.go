// Package replay runs a command log again, and says whether the result is the
// recorded one and, if not, where it first differs and who made it so.
//
// It works on a [Build] function, so a game written only in Go needs no scene.
//
// A verdict takes up to three passes. The first plays the run and compares its digests with
// the recorded ones. If they differ, two fresh worlds are stepped side by side: if those part,
// the game is not deterministic, and if not, its behaviour has drifted. Last, where there is a
// trace, a traced run is walked beside it. In the first tick where they part, the first writer
// whose draws, events or writes differ is the cause, since up to there both had the same state.
// The playing and tracing themselves are in internal/playback.
//
//   - fixture.go, run.go, verify.go: *.replay.json files, and their verdicts
//   - checksums.go, checksumdiff.go: the [Checksums] beside a fixture
//   - check*.go: [Fixture.Check], which looks for hidden state
//   - recorder.go, recording.go, verifyrecording.go: writing, seeking and verifying *.mrec files
//   - referee.go: [Recording.Referee], which trusts only the commands
//   - comparison.go, blame.go: walking two runs to the cause
//   - compare.go: [Compare], for two recordings
//   - desync.go: explaining the report of two peers that disagree
//   - report.go, text.go, json.go: what is printed
package replay
