// Package gameplay holds the systems that every scene has. Give [Plugin] to
// kernel.New before any other plugin.
//
// By task:
//
//   - Emit an event later: [After], [Every], [CancelTimer], [Timers].
//   - Move a number over time: [StartTween], [CancelTween], [Tweens].
//   - Change state on events: [Machines], [StateChanges].
//   - Attach one entity to another: [SetParent], [Unparent], [Parents].
//   - Destroy an entity later: [Lifetimes], [Expiries].
//
// All of their state is in components, so saves and snapshots need nothing more.
// They use only the public API, so a game's plugin can do whatever they do.
package gameplay
