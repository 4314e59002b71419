// Package viewer is the server behind molen view. The page drives time, and asks
// for one frame after another.
//
//   - viewer.go: opening one run or two; difference.go: where and how two differ
//   - run.go: a run's timeline, and the index that makes seeking cheap
//   - simulation.go, trace.go: the two ways to get from one tick to the next
//   - source.go, recording.go: from a scene, a fixture or a recording to a run
//   - frame.go: one frame; play.go: keys, takeover and hot reload
//   - writers.go: who wrote an entity's components; plot.go: a field over time
//   - overview.go: the timeline's counts, and the list of entities
//   - save.go: writing a fixture or a recording
//   - server.go: the routes, and whom they answer
package viewer
