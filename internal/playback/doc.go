// Package playback plays runs: fixtures, recordings, and scenes, which are fixtures with no
// end. Package replay, the commands and the viewer all play through it, so they agree on the
// state at a tick and on who wrote it.
//
// A run is a starting world and an [Input] for each step. Input.Prepare and Input.Step are the
// one order in which inputs reach a world: hot reloads that precede a reset, the reset (a state
// loaded from outside), other messages, then the step with its commands. The state "at" a tick
// is the one after Prepare and before Step. A recording may load an earlier state, so its
// ticks can repeat; where that matters, steps are counted instead.
//
// There are two ways to move. A [Player] goes forward only, and streams its recording, so its
// memory does not grow with the run. A [Timeline] holds all [Inputs] in memory, plays them once
// while it keeps snapshots, and can then go to any step, be cut short and be played on.
//
// A [Tracer] observes a world and turns each step into the tick that a recording holds. With
// tracing on, that includes every write, with the system or script that made it; nothing else
// attributes writes. A [Mirror] adds such writes up to a state without running any code, and
// a history lists them.
//
//   - input.go: the step order, and a run's inputs in memory
//   - fixture.go, recording.go, seek.go: the two kinds of [Run]
//   - player.go: playing forward
//   - tracer.go, lines.go, mirror.go, history.go: who wrote what, and at which line
//   - timeline.go, simulation.go, traceengine.go, writerindex.go: going to any step
package playback
