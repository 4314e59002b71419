// Package replay runs a command log again, and says whether the result is the
// recorded one and, if not, where it first differs and who made it so.
//
// It works on a [Build] function, so a game written only in Go needs no scene.
//
//   - fixture.go, run.go, verify.go: *.replay.json files, and their verdicts
//   - checksums.go, digester.go, checksumdiff.go: the [Checksums] beside a fixture
//   - check.go: [Fixture.Check], which looks for hidden state
//   - recorder.go, meter.go: writing *.mrec recordings and traces
//   - recording.go, player.go, playback.go: reading, seeking and verifying them
//   - referee.go: [Recording.Referee], which believes only the commands
//   - source.go, mirror.go, compare.go, blame.go, events.go: walking two runs to the cause
//   - contrast.go: [Compare], for two recordings
//   - desync.go, desynctext.go: judging the report of two peers that disagree
//   - report.go, text.go, checksumtext.go, json.go: what is printed
package replay
