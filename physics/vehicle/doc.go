// Package vehicle drives cars and flies aircraft, with the same bits on every
// platform. docs/systems/vehicles.md and docs/systems/aircraft.md have the fields and their tuning.
//
// A vehicle's nose is +Z and its roof +Y, so its right is -X. A steer of 1 turns right.
//
//   - plugin.go: [Plugin], [Check] and the verbs
//   - car.go, car_definition.go: what a car's entity can have
//   - car_system.go: a tick of every car; car_rigid.go, car_track.go and car_host.go:
//     the three ways to move one; surface.go: the grip of the ground
//   - plane*.go: aircraft; gravity.go: what pulls on both
//   - snapshot.go, reset.go: [Hash], [Snapshot], [Restore] and [Reset] of one vehicle
//
// The mechanics are in internal/road and internal/flight.
package vehicle
