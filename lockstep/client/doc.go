// Package client connects a [lockstep.Session] to a relay, and gives it the time.
//
// [Client.Run] is a loop of its own, for a bot or a server. [Client.Advance] is
// called from a frame loop instead. In a browser the package uses the browser's
// WebSocket, and links no HTTP or TLS code.
//
//   - client.go: a [Client], and what it does when a connection ends
//   - dial.go: [Options], the room's URL, and trying again
//   - errors.go: what can go wrong
//   - socket.go, transport.go: one connection; socket_js.go: the same in a browser
package client
