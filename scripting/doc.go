// Package scripting runs a game's JavaScript inside a world, on goja.
//
// [Compile] the scripts once, and give [Program.Plugin] to each world. A script
// sees the verbs as the global molen; docs/reference/scripting.md lists them. Verbs of
// other plugins are bound by name, so this package imports no subsystem.
//
// The files, in the order a script meets them:
//
//   - program, source, rewrite, growth, walk: compiling, with the counters and ** put in.
//   - imports, link, modules: finding what a script imports, reading it, and running it.
//   - realm, builtins, freeze, math: one world's runtime and its globals.
//   - intercept, guard_*: what stands between a script and each built-in.
//   - load, script, handlers: running top levels, and calling back into scripts.
//   - reload: replacing a script in a running world.
//   - migration: running a script on a save, with no world.
//   - verbs, entities, query, state, audio, console: what scripts call.
//   - view, components, payload, tojs, fromjs, shapes: values crossing between Go and JavaScript.
//   - shortcuts, layout: quicker ways through goja for what hot loops do.
//   - errors, limits: how a script fails.
//   - identity, probe: digests of the scripts, and known answers for vetting a machine.
package scripting
