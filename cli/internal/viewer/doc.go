// Package viewer is the server behind molen view. The page drives time, and asks for one frame
// after another. Each run is a timeline of internal/playback, which does all the seeking,
// stepping and finding of writers; this package turns that into answers for the page.
//
//   - viewer.go, source.go: opening one run or two; difference.go: where and how two differ
//   - cause.go, excerpt.go: why a run fails, and its lines of source; recheck.go: judging it again
//   - desync.go: the report of a match, as a run for each peer
//   - frame.go: one frame, with the picked entity; plot.go: a field over time
//   - play.go: keys, taking over and hot reload
//   - overview.go: the timeline's counts, and the list of entities; events.go: finding events
//   - save.go: writing a fixture or a recording
//   - takes.go: play that was not saved, and getting it back; autosave.go, shelf.go: keeping it on disk
//   - passed.go: going forward by several ticks; status.go: lasting problems, tabs and stopping
//   - server.go: the routes, and whom they answer
package viewer
