// Package version names this release.
package version

// Number is the release's version.
const Number = "0.2.0"

// Engine is what the files that molen writes give as their "engine".
const Engine = "molen-go/" + Number
