// Package malformed gives molen's readers input that is nearly right. It has only
// fuzz targets, most of them seeded from the files of tests/compat.
//
//   - spoil_fuzz_test.go: changes to a JSON value, which keep it JSON
//   - game_fuzz_test.go: the game that the seeds belong to, and what must hold of any world
//   - text_, document_, content_, save_, contentsave_, script_ and binary_fuzz_test.go: the targets
//
// docs/internals/testing.md says how to run one.
package malformed
