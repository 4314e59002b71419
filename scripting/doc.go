// Package scripting runs a game's JavaScript inside a world.
//
// [Compile] the scripts once, and give [Program.Plugin] to each world. A script
// sees the verbs as the global molen; docs/reference/scripting.md lists them. Verbs of
// other plugins are bound by name, so this package imports no subsystem but the seats that setup modules use.
//
// The plugin gives each world a host (host.go), which runs every script's top level and
// then calls the handlers that those registered (handlers.go). It keeps each script's
// molen.state as part of the world's state (state.go), and can replace a script while the
// world runs (reload.go). A migration is a script that runs on a save, with no world
// (migration.go). All scripts of a world draw on one budget of steps, filled in each tick.
//
// The variables of a script with a checkpoint are state too. Snapshots copy them in the engine
// (variables.go), and saves hold them as JSON (variables_save.go, variables_load.go), with the
// handlers registered since loading (subscriptions.go) and the views held (variables_views.go).
//
// A payload or a thrown value that passes between the two engines has a twin in each (crossing.go).
// What scripts have written into the world is counted now and then (memory.go).
//
// A setup module runs as a first script with other globals (setup.go, setup_world.go, setup_register.go).
//
// Go code can take a script's place (ports.go), through package port.
//
// A bot is a script outside the world, which reads it and returns commands (bot.go, botverbs.go).
//
// Tools follow the calls of verbs and handlers (watch.go), and can have a line report its
// variables (watchline.go, peek.go).
//
// The verbs (verbs.go, entities.go, query.go, events.go, console.go) check their arguments,
// charge steps and call the world. They are generic over the type of a script's values, and
// know nothing of how code is run. The packages under internal have the rest:
//
//   - engine: the interface between the verbs and an engine, the budget and the limits.
//   - source: parsing, imports, rewriting, and the limits on source.
//   - packages: what a setup module may import by name, in JavaScript.
//   - scopes: which variable each name means.
//   - sandbox: the engine that runs scripts on goja, and its guards. It is the reference.
//   - compiled: the fast engine. engines.go gives it every script that it can take.
//   - variables: the saved form of variables, which is the same for every engine.
//   - gojafields: the private fields of goja that the sandbox needs.
package scripting
