// Package relay serves the rooms of package lockstep over WebSockets. It orders
// inputs, compares checksums and records matches, without running the game.
// docs/guides/relay.md is the operator's manual.
//
//   - To serve: [New] gives an http.Handler, and [Server.Shutdown] ends it.
//   - To admit a player who must not hold the token: [Ticket.Sign].
//
// Each room has its own lock, under which nothing waits for a client or a
// recording: packets and recorded bytes go into bounded queues, each emptied by
// its own goroutine.
package relay
