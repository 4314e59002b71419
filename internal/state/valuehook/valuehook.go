// Package valuehook hands packages packed and shape the insides of package value, which are kept out of its API.
package valuehook

// Internals is set by package value as it starts. Each of the two lists the methods that it uses.
var Internals any
