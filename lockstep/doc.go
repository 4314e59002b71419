// Package lockstep lets peers play one match by sending only their commands.
//
// Each peer has a [Session], which owns its world. One [Room] puts the commands in
// order and compares checksums, without running the game. Neither opens a socket
// or reads a clock: packets and the time are arguments. Packages relay and client
// carry them over WebSockets, and a [Link] over datagrams.
//
// # A session
//
// A session sends a Hello, and the room answers with the match's [Terms]. The session
// builds its world and describes it; if that is the room's game, it is welcomed at
// some tick. From then on it sends one input for each tick, Delay ticks ahead. The
// room sends back a frame for each tick: everyone's commands, in their final order.
// A tick that has been run with its frame is confirmed.
//
// A player may run up to Window ticks past the last frame, predicting that nobody
// else gives a command. When a frame differs from the prediction, the session
// restores a snapshot and runs those ticks again. The host is told of an event of
// such a tick as predicted, and later as confirmed or withdrawn.
//
// # A room
//
// The room seals a tick, and sends its frame, once every player's input covers it. A
// player who keeps the others waiting uses up a budget of time. Then it is lagging:
// nobody waits for it, and its commands go into whichever tick is open.
//
// Sessions send the checksums of confirmed ticks. The authority's, or else that of
// most players, is the verdict. A peer that differs is healed: the room fetches the
// state from a peer that agrees, and passes it on. A late joiner starts from a state
// in the same way. With no verdict the match is disputed, and comparing stops.
//
// The room tells each peer two ticks. Up to agreed, its checksums are known to be
// right. Up to settled, everyone's are, so that older snapshots can be dropped.
//
// # Several seats
//
// A session may hold several seats. It still has one world, one connection and one input
// a tick, so the room waits for it, lets it lag and counts its checksum as one peer.
//
// # A save
//
// Terms may name a save by its digest. The room gets it from the first peer that has
// loaded it, and sends it to those who come without. Wherever a new game goes back to a
// world as built at tick 0, such a match goes back to the save at its tick.
//
// # Files
//
//   - terms.go: what every peer plays by; grant.go: what one connection may do
//   - save.go: starting from a save, and making one; presence.go: who has left
//   - session.go: a Session and its Options; receive.go: the room's messages
//   - input.go: its own commands; pace.go: when ticks run
//   - timeline.go: predicting, confirming and rolling back; snapshots.go: which are kept
//   - events.go: what the host is told of a tick that may be run again
//   - past.go: earlier states, without touching the live world; heal.go: loading another peer's
//   - transfer.go: sending and receiving states; report.go: recordings of desyncs and faults
//   - room*.go: a Room; link.go: a Link
package lockstep
