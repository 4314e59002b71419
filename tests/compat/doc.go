// Package compat holds every release to its promises, which
// docs/reference/versions.md states. It has only tests.
//
// testdata has a folder for each release, and in it:
//
//   - *.txt: the listings, with a line for each fact that the release added to the
//     interface. listing_test.go compares them with what goapi_test.go,
//     commands_test.go, typings_test.go and relay_test.go find today.
//   - files: what that release stored and sent, and SHA256SUMS. files_test.go and
//     wire_test.go open them, and freeze_test.go makes them from testdata/source.
//   - corrections.json, if a later release mended a result that those files pin.
//
// newer_test.go looks the other way: at files from a release that is yet to come.
package compat
