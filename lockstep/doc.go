// Package lockstep lets peers play one match by sending only their commands.
//
// Each peer has a [Session], which owns its world. One [Room] puts the commands in
// order and compares checksums, without running the game. Neither opens a socket
// or reads a clock: packets and the time are arguments. Packages relay and client
// carry them over WebSockets, and a [Link] over datagrams.
//
//   - terms.go: what every peer plays by
//   - session.go: a Session and its Options; handshake.go: what it hears from the room
//   - input.go: its own commands; pace.go: when ticks run
//   - timeline.go: predicting, confirming and rolling back; moments.go: its snapshots
//   - events.go: what the host is told of a tick that may be run again
//   - past.go: earlier states, had without touching the live world; heal.go: taking another's
//   - evidence.go: exchanging states, and reports; parcel.go: a state as it travels
//   - room*.go: a Room; link*.go: a Link
package lockstep
