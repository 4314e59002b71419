// Package valuehook hands package packed the insides of package value, which are kept out of its API.
package valuehook

// Internals is set by package value as it starts. Package packed lists its methods.
var Internals any
