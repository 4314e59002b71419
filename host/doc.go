// Package host paces a world in real time. Pacing never affects state: a host
// decides only when a tick runs, and which tick a live command reaches.
//
// [Host.Run] is a loop of its own, for a server. [Host.Advance] is called from a
// frame loop instead.
//
//   - host.go: a [Host], its [Options], commands, and access to its world
//   - pace.go: the [Clock], and when ticks run; pause, single step and speed
//   - frame.go: what a renderer draws, from package feed or as two whole states
//   - updates.go: keyframes, deltas and events, for mirrors
//   - player.go, visibility.go: the mirror of one player, who may not see everything
//   - view.go, pick.go: what a pointer meets, for package input
package host
